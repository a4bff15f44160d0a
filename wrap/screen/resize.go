package screen

import "slices"

// Resize changes the size as a terminal without reflow would: rows that no
// longer fit leave at the top, but never the cursor's. Text that no longer fits in a row
// comes back if the screen is widened before that row is written to.
func (s *Screen) Resize(cols, rows int) {
	for _, l := range slices.Concat(s.main.lines, s.alt.lines) {
		s.cellsOf(l) // a deferred row was written for the old width
	}
	s.cols = cols
	s.fit(&s.main, s.mainCursor(), rows)
	if s.Alternate() {
		s.fit(&s.alt, &s.cur, rows)
	} else {
		s.alt.lines = blankLines(rows)
	}
	s.rows = rows
	s.history.settled = min(s.history.settled, rows-1)
	s.history.given = min(s.history.given, rows-1)
	s.resetRegion()
	s.resizeTabs()
}

// fit cuts or pads a buffer to the screen's width and to rows.
func (s *Screen) fit(b *buffer, cur *Cursor, rows int) {
	used := s.lastNeededRow(b, cur.Y) + 1
	excess := clamp(used-rows, 0, cur.Y)
	if b == &s.main {
		s.leaveTop(excess)
	}
	b.lines = slices.Concat(b.lines[excess:], blankLines(rows))[:rows]
	for _, l := range b.lines {
		l.setWidth(s.cols)
	}
	cur.Y -= excess
	b.saved.Y = max(0, b.saved.Y-excess)
	if cur.X != s.cols-1 {
		cur.X = min(cur.X, s.cols-1)
		cur.wrapNext = false
	}
}
