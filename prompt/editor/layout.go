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
	v := View{CaretX: glyph.Width(show(b.text[rows[y].from:b.caret])), CaretY: y - first}
	for _, r := range rows[first:min(first+height, len(rows))] {
		v.Rows = append(v.Rows, show(b.text[r.from:r.to]))
	}
	v.CaretX = min(v.CaretX, width)
	return v
}

func show(text []byte) string {
	return glyph.Inert(strings.ReplaceAll(string(text), "\t", strings.Repeat(" ", tabWidth)))
}

// MoveRow moves the caret one row down, or up if step is -1, and reports whether
// there was such a row.
func (b *Buffer) MoveRow(step, width int) bool {
	rows, y := b.layout(width)
	if y+step < 0 || y+step >= len(rows) {
		return false
	}
	x, target := glyph.Width(show(b.text[rows[y].from:b.caret])), rows[y+step]
	wraps := y+step+1 < len(rows) && rows[y+step+1].from == target.to
	b.caret, b.last = target.from, other
	for c := range glyph.Clusters(string(b.text[target.from:target.to])) {
		if x -= cells(c); x < 0 || wraps && b.caret+len(c) == target.to {
			break
		}
		b.caret += len(c)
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
	from, end := b.runeStart((b.caret/block-1)*block), b.runeStart(b.caret+block)
	if i := bytes.IndexByte(b.text[from:max(from, b.caret-block)], '\n'); from > 0 && i >= 0 {
		from += i + 1
	}
	at, used := from, 0
	var word struct{ from, width int } // the word that at is in
	for c := range glyph.Clusters(string(b.text[from:end])) {
		switch w := cells(c); {
		case c == "\n":
			rows, from, used, word.width = append(rows, row{from, at}), at+1, 0, 0
		case used+w > width && at > from && (c != " " || used > width):
			if word.from <= from || word.width+w > width {
				word.from, word.width = at, 0
			}
			rows, from, used = append(rows, row{from, word.from}), word.from, word.width
			fallthrough
		default:
			used, word.width = used+w, word.width+w
		}
		if at += len(c); c == " " {
			word.from, word.width = at, 0
		}
	}
	rows = append(rows, row{from, end})
	for caretRow+1 < len(rows) && rows[caretRow+1].from <= b.caret {
		caretRow++
	}
	return rows, caretRow
}
