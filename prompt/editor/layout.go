package editor

import (
	"bytes"
	"strings"

	"lineup/internal/lib/glyph"
)

// block is the unit in which a long text is laid out. Only the blocks around
// the caret are, so that a key costs the same in a megabyte as in a page.
const block = 4096

const tabWidth = 4

// A View is the part of the text around the caret, wrapped into rows.
type View struct {
	Rows           []string
	CaretX, CaretY int
}

// A row is the bytes of the text that fit on one row of the screen.
type row struct{ from, to int }

// View wraps the text to width cells and returns at most height rows of it,
// free of control characters. A caret at the end of a row may be at width.
func (b *Buffer) View(width, height int) View {
	rows, y := b.layout(width)
	first := max(0, min(y-height/2, len(rows)-height))
	end := min(first+height, len(rows))
	v := View{CaretX: min(b.caretColumn(rows[y]), width), CaretY: y - first}
	for _, r := range rows[first:end] {
		v.Rows = append(v.Rows, show(b.text[r.from:r.to]))
	}
	return v
}

func (b *Buffer) caretColumn(r row) int { return glyph.Width(show(b.text[r.from:b.caret])) }

func show(text []byte) string {
	return glyph.Inert(strings.ReplaceAll(string(text), "\t", strings.Repeat(" ", tabWidth)))
}

// MoveRow moves the caret one row down, or up if step is -1, and reports whether
// there was such a row.
func (b *Buffer) MoveRow(step, width int) bool {
	rows, y := b.layout(width)
	next := y + step
	if next < 0 || next >= len(rows) {
		return false
	}
	target := rows[next]
	wraps := next+1 < len(rows) && rows[next+1].from == target.to
	toGo := b.caretColumn(rows[y])

	b.caret = target.from
	b.last = other
	for c := range glyph.Clusters(string(b.text[target.from:target.to])) {
		toGo -= cells(c)
		reachesNextRow := wraps && b.caret+len(c) == target.to
		if toGo < 0 || reachesNextRow {
			break
		}
		b.caret += len(c)
	}
	labelStart, labelEnd := b.labelAround(b.caret)
	b.caret = labelEnd
	if step < 0 {
		b.caret = labelStart
	}
	return true
}

func cells(cluster string) int {
	if cluster == "\t" {
		return tabWidth
	}
	return glyph.ClusterWidth(cluster)
}

// layout wraps the text near the caret, at spaces where it can, and returns the
// rows and which of them holds the caret.
func (b *Buffer) layout(width int) (rows []row, caretRow int) {
	from, to := b.nearCaret()
	w := wrapper{width: width, at: from, row: span{from: from}}
	for c := range glyph.Clusters(string(b.text[from:to])) {
		w.add(c)
	}
	rows = append(w.rows, row{w.row.from, to})
	for caretRow+1 < len(rows) && rows[caretRow+1].from <= b.caret {
		caretRow++
	}
	return rows, caretRow
}

// nearCaret returns the part of the text to lay out. It starts on a block's edge, or at
// the next line, so that rows do not shift with every key.
func (b *Buffer) nearCaret() (from, to int) {
	from = b.runeStart((b.caret/block - 1) * block)
	to = b.runeStart(b.caret + block)
	if from == 0 {
		return from, to
	}
	farFromCaret := b.text[from:max(from, b.caret-block)]
	if i := bytes.IndexByte(farFromCaret, '\n'); i >= 0 {
		from += i + 1
	}
	return from, to
}

// A wrapper breaks text into rows, one character at a time.
type wrapper struct {
	width int
	rows  []row // the finished ones
	at    int   // the offset of the next character
	row   span  // the row being filled
	word  span  // the last word of that row
}

// A span is the text from an offset up to the wrapper's next character.
type span struct{ from, cells int }

func (w *wrapper) add(character string) {
	if character == "\n" {
		w.rows = append(w.rows, row{w.row.from, w.at})
		w.at++
		w.row = span{from: w.at}
		w.word = w.row
		return
	}

	size := cells(character)
	fits := w.row.cells+size <= w.width
	hangs := character == " " && w.row.cells <= w.width // one space may stick out
	if !fits && !hangs && w.at > w.row.from {
		w.breakRow(size)
	}
	w.at += len(character)
	w.row.cells += size
	w.word.cells += size
	if character == " " {
		w.word = span{from: w.at}
	}
}

// breakRow ends the row before its last word, to make room for size more cells. A word
// that is too long for any row is split instead.
func (w *wrapper) breakRow(size int) {
	if w.word.from <= w.row.from || w.word.cells+size > w.width {
		w.word = span{from: w.at}
	}
	w.rows = append(w.rows, row{w.row.from, w.word.from})
	w.row = w.word
}
