package screen

import "slices"

// Most terminals reflow when their width changes: they join the rows of each line that had
// wrapped, and wrap it again. The shadow must do the same to keep count of their rows.
//
// Lines below the cursor are only cut. They are a program's live rows, which it draws again
// and expects to stay as many.

// Quirks are the ways in which a terminal's reflow differs from most.
type Quirks struct {
	// CutsCursorLine means that the cursor's own line is not reflowed.
	CutsCursorLine bool
	// WrapsShading means that a coloured background after a row's text counts as text.
	WrapsShading bool
}

// length returns how many of a row's cells the terminal wraps.
func (q Quirks) length(l *line) int {
	n := len(l.cells)
	if q.WrapsShading && n > 0 && l.cells[n-1].pen.bg != 0 {
		return n
	}
	return l.length()
}

// Reflow is Resize for a terminal that reflows.
func (s *Screen) Reflow(cols, rows int, quirks Quirks) {
	if cols != s.cols {
		s.rewrapMain(cols, quirks)
	}
	s.Resize(cols, rows)
}

// rewrapMain may leave the main buffer with any number of rows.
func (s *Screen) rewrapMain(cols int, quirks Quirks) {
	cur := s.mainCursor()
	h := &s.history
	old := s.main.lines
	var lines []*line
	var moved []int // the new place of each old row

	for first := 0; first < len(old); {
		end := s.endOfLine(first)
		rows := old[first:end]
		hasCursor := first <= cur.Y && cur.Y < end
		reflows := end <= cur.Y || (hasCursor && !quirks.CutsCursorLine)
		fits := len(rows) == 1 && quirks.length(rows[0]) <= cols
		endsAtCursor := hasCursor && (cur.wrapNext || cur.X == cols) // at the old edge, or the new
		rewraps := reflows && (!fits || endsAtCursor)
		if rewraps {
			rows = wrapCells(joinCells(rows, quirks), cols)
			rows[0].headless = old[first].headless
		}

		for y := first; y < end; y++ {
			moved = append(moved, len(lines)+min(y-first, len(rows)-1))
		}
		if hasCursor && rewraps {
			after := cur.atCell(cur.cellsBefore(old[first:cur.Y]), rows, cols)
			cur.X = after.X
			cur.wrapNext = after.wrapNext
			moved[cur.Y] = len(lines) + after.Y
		}
		lines = append(lines, rows...)
		first = end
	}

	s.main.lines = lines
	cur.Y = moved[cur.Y]
	s.main.saved.Y = moved[min(s.main.saved.Y, len(moved)-1)]
	h.settled = moved[h.settled]
	h.given = min(moved[h.given], h.settled)

	// The terminal has joined such rows to their start, which the shadow no longer has.
	if h.view == visible && lines[h.given].headless {
		s.giveHeadless(cur.Y)
	}
}

// giveHeadless leaves the first line that is not yet given with the terminal, if it ends
// above the cursor's row.
func (s *Screen) giveHeadless(cursorRow int) {
	h := &s.history
	end := h.given + 1
	for end <= cursorRow && s.main.lines[end-1].wrapped {
		end++
	}
	if end <= cursorRow {
		s.give(end)
		h.settled = max(h.settled, end)
	}
}

// endOfLine returns the row after the line of the main buffer that starts in row y.
func (s *Screen) endOfLine(y int) int {
	for ; y < len(s.main.lines)-1; y++ {
		l := s.cellsOf(s.main.lines[y])
		isFull := len(l.cells) >= s.cols-1 // a wide character may have wrapped early
		if !l.wrapped || !isFull {
			return y + 1
		}
	}
	s.cellsOf(s.main.lines[y])
	return y + 1
}

// joinCells returns the cells of a line.
func joinCells(rows []*line, quirks Quirks) (cells []cell) {
	last := rows[len(rows)-1]
	for _, l := range rows[:len(rows)-1] {
		cells = append(cells, l.cells...)
	}
	return append(cells, last.cells[:quirks.length(last)]...)
}

// wrapCells returns the rows, one at least, that a line takes.
func wrapCells(cells []cell, cols int) (rows []*line) {
	for len(cells) > cols {
		n := cols
		if cells[n].r == wideTail && n > 1 {
			n--
		}
		rows = append(rows, &line{cells: slices.Clone(cells[:n]), wrapped: true})
		cells = cells[n:]
	}
	return append(rows, &line{cells: slices.Clone(cells)})
}

// cellsBefore returns how far into its line the cursor is, given the line's rows above it.
func (c Cursor) cellsBefore(above []*line) int {
	n := c.X
	if c.wrapNext {
		n++
	}
	for _, l := range above {
		n += len(l.cells)
	}
	return n
}

// atCell returns the cursor moved to cell n of a line, with Y counted from the line's start.
func (c Cursor) atCell(n int, rows []*line, cols int) Cursor {
	row := 0
	for row < len(rows)-1 && n >= len(rows[row].cells) {
		n -= len(rows[row].cells)
		row++
	}
	c.X = min(n, cols-1)
	c.wrapNext = n == cols && len(rows[row].cells) == cols
	c.Y = row
	return c
}

// cursorInLine returns the first row of the cursor's line, and how far into it the cursor is.
func (s *Screen) cursorInLine() (first, offset int) {
	first = s.cur.Y
	for s.Wrapped(first - 1) {
		first--
	}
	return first, (s.cur.Y-first)*s.cols + s.cur.X
}

// ColumnAfterReflow returns where the cursor's character goes when the width changes to cols.
func (s *Screen) ColumnAfterReflow(cols int) int {
	_, offset := s.cursorInLine()
	return offset % cols
}

// RowsAddedBelowCursor returns how many rows a terminal that reflows adds below the
// cursor when its width changes to cols. That is negative if it joins rows.
func (s *Screen) RowsAddedBelowCursor(cols int) int {
	first, cursorOffset := s.cursorInLine()
	rowsToCursor := cursorOffset/cols + 1

	rows := 0
	length := 0 // of a line, which may take several rows
	for y := first; y < s.rows; y++ {
		length += s.cellsOf(s.buf.lines[y]).length()
		if s.Wrapped(y) && y < s.rows-1 {
			continue
		}
		rows = max(rows+1, rows+(length+cols-1)/cols, rowsToCursor)
		length = 0
	}
	before := s.rows - 1 - s.cur.Y
	return rows - rowsToCursor - before
}
