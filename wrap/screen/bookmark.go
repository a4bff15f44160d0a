package screen

import (
	"bytes"
	"slices"

	"lineup/wrap/vt"
)

const (
	// bookmarkRows is how many bytes of painted rows a bookmark keeps.
	bookmarkRows = 8 << 10
	// bookmarkText is how many bytes of their text are looked for. It is enough to be unique,
	// and little enough to be within an agent's last screenful.
	bookmarkText = 200
)

// A bookmark is the end of what the terminal has been given of a child's output. If the
// child prints all that again while hidden, the bookmark tells where the rest begins.
type bookmark struct {
	inUse  bool
	rows   []byte // painted
	redraw redraw
}

// A redraw says whether, and how, a hidden child has started its screen again.
type redraw uint8

const (
	noRedraw       redraw = iota
	relativeRedraw        // it has addressed the first row, and no other since
	absoluteRedraw
)

// KeepBookmark starts keeping a bookmark, which costs a copy of each row that scrolls away.
func (s *Screen) KeepBookmark() { s.history.bookmark.inUse = true }

// advance moves the bookmark past some more painted rows.
func (b *bookmark) advance(rows []byte) {
	b.rows = append(b.rows, lastBytes(rows, bookmarkRows)...)
	b.trim()
}

// advanceBookmark moves the bookmark past some rows of the screen.
func (s *Screen) advanceBookmark(lines []*line) {
	b := &s.history.bookmark
	for i, l := range lines {
		if len(l.deferred) > 0 { // these bytes paint it too, and need no cells
			b.rows = append(b.rows, l.deferred...)
			b.rows = append(b.rows, newLine...)
		} else {
			b.rows = s.appendLines(b.rows, lines[i:i+1])
		}
	}
	b.trim()
}

func (b *bookmark) trim() {
	if len(b.rows) > 2*bookmarkRows {
		b.rows = append(b.rows[:0], lastBytes(b.rows, bookmarkRows)...)
	}
}

func lastBytes(p []byte, n int) []byte { return p[max(0, len(p)-n):] }

// Redrawn reports whether a child with a bookmark has started its screen again while hidden.
func (s *Screen) Redrawn() bool { return s.history.bookmark.redraw != noRedraw }

// noteAddress notes that the child has given the number of row y of the main buffer.
func (h *history) noteAddress(y int) {
	h.absolute = true
	if h.view == visible || !h.bookmark.inUse {
		return
	}
	switch b := &h.bookmark; {
	case b.redraw == noRedraw && y == 0:
		b.redraw = relativeRedraw
	case b.redraw == relativeRedraw && y > 0:
		b.redraw = absoluteRedraw
	}
}

// skipToBookmark gives up the rows, in the backlog and on the screen, that the terminal
// already has. If it cannot find the bookmark, the terminal will have them twice.
func (s *Screen) skipToBookmark() {
	h := &s.history
	if h.bookmark.redraw == relativeRedraw && s.mainCursor().Y > 0 {
		h.absolute = false // it went to the first row only to begin
	}
	h.bookmark.redraw = noRedraw

	rows := slices.Collect(bytes.Lines(h.backlog))
	inBacklog := len(rows)
	for _, l := range s.main.lines[:s.mainCursor().Y] {
		rows = append(rows, s.appendLine(nil, l))
	}

	known := h.bookmark.find(rows)
	if known == 0 {
		// The backlog may hold scraps of earlier redraws.
		onScreen := h.bookmark.find(rows[inBacklog:])
		if onScreen == 0 {
			return
		}
		known = inBacklog + onScreen
	}
	h.view = hidden // whatever was cut from the backlog came before the bookmark
	h.backlog = bytes.Join(rows[min(known, inBacklog):inBacklog], nil)
	h.given = max(h.given, known-inBacklog)
	h.settled = max(h.settled, h.given)
}

// find returns how many of some painted rows come before the bookmark, or zero if it is not
// among them. Spaces do not count, so the rows may have been wrapped to another width.
func (b *bookmark) find(rows [][]byte) (known int) {
	var wanted []byte
	blankRows := 0 // at the end
	for row := range bytes.Lines(b.rows) {
		letters := lettersOf(row)
		wanted = append(wanted, letters...)
		blankRows++
		if len(letters) > 0 {
			blankRows = 0
		}
	}
	wanted = lastBytes(wanted, bookmarkText)

	var text []byte
	var rowEnds []int
	for _, row := range rows {
		text = append(text, lettersOf(row)...)
		rowEnds = append(rowEnds, len(text))
	}
	end := endOfMatch(text, wanted, rowEnds)
	if end == 0 {
		return 0
	}
	lastRow, _ := slices.BinarySearch(rowEnds, end)
	nextText, _ := slices.BinarySearch(rowEnds, end+1)
	return min(lastRow+1+blankRows, nextText)
}

// endOfMatch returns where wanted ends in text, or zero. An agent that prints only its last
// screenful may have begun part-way through wanted.
func endOfMatch(text, wanted []byte, rowEnds []int) int {
	if start := bytes.Index(text, wanted); start >= 0 {
		return start + len(wanted)
	}
	for _, end := range slices.Backward(rowEnds) {
		if bytes.HasSuffix(wanted, text[:end]) {
			return end
		}
	}
	return 0
}

// lettersOf returns a painted row without its sequences and spaces.
func lettersOf(row []byte) (letters []byte) {
	var scanner vt.Scanner
	scanner.Feed(row)
	for t := scanner.Next(); t != nil; t = scanner.Next() {
		if t.Kind == vt.Text {
			letters = append(letters, bytes.ReplaceAll(t.Raw, []byte(" "), nil)...)
		}
	}
	return letters
}
