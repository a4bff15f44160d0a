package screen

import "slices"

// This file scrolls and erases rows.

// The parameter of ED and EL: which part of the screen or the row to erase.
const (
	EraseAfter  = 0 // from the cursor on
	EraseBefore = 1 // up to and including the cursor
	EraseAll    = 2

	EraseScrollback = 3 // for ED only
)

func (s *Screen) scrollUp(n int) {
	n = min(n, s.bottom-s.top+1)
	if s.top > 0 || s.Alternate() {
		s.unsettle(s.top)
	} else {
		s.leaveTop(n) // the settled rows move up, and stay settled
	}
	s.rotateUp(s.buf.lines[s.top:s.bottom+1], n)
}

func (s *Screen) cursorInRegion() bool { return s.cur.Y >= s.top && s.cur.Y <= s.bottom }

func (s *Screen) insertLines(n int) {
	if !s.cursorInRegion() {
		return
	}
	s.shiftDown(s.cur.Y, n)
	s.moveTo(0, s.cur.Y)
}

func (s *Screen) deleteLines(n int) {
	if !s.cursorInRegion() {
		return
	}
	s.unsettle(s.cur.Y)
	s.rotateUp(s.buf.lines[s.cur.Y:s.bottom+1], n)
	s.moveTo(0, s.cur.Y)
}

// shiftDown moves the rows between from and the region's bottom down by n, and blanks
// those that come in.
func (s *Screen) shiftDown(from, n int) {
	s.unsettle(from)
	lines := s.buf.lines[from : s.bottom+1]
	slices.Reverse(lines)
	s.rotateUp(lines, n)
	slices.Reverse(lines)
}

// rotateUp moves the first n lines to the end, and blanks them.
func (s *Screen) rotateUp(lines []*line, n int) {
	for range min(n, len(lines)) {
		first := lines[0]
		copy(lines, lines[1:])
		lines[len(lines)-1] = first
		first.clear()
		if s.cur.pen.bg != 0 {
			first.erase(0, s.cols, s.cur.pen.bg)
		}
	}
}

func (s *Screen) eraseInLine(part int) {
	l := s.touch(s.cur.Y)
	bg := s.cur.pen.bg
	switch part {
	case EraseAfter:
		l.erase(s.cur.X, s.cols, bg)
	case EraseBefore:
		l.erase(0, s.cur.X+1, bg)
	case EraseAll:
		l.erase(0, s.cols, bg)
	}
}

func (s *Screen) eraseInDisplay(part int) {
	switch part {
	case EraseAfter:
		s.eraseInLine(part)
		s.eraseRows(s.cur.Y+1, s.rows)
	case EraseBefore:
		s.eraseRows(0, s.cur.Y)
		s.eraseInLine(part)
	case EraseAll:
		s.eraseRows(0, s.rows)
	case EraseScrollback:
		s.history.eraseScrollback()
	}
}

func (s *Screen) eraseRows(from, to int) {
	for y := from; y < to; y++ {
		l := s.touch(y)
		l.erase(0, s.cols, s.cur.pen.bg)
		l.entered = false
	}
}
