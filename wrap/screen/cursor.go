package screen

// A Cursor is the position and the state that DECSC saves with it.
type Cursor struct {
	X, Y     int
	pen      pen
	wrapNext bool    // the last column has been written, and the next character wraps
	origin   bool    // DECOM
	drawing  [2]bool // whether G0 and G1 hold the line-drawing set
	shift    uint8   // which of G0 and G1 is in use
}

// Origin reports whether rows are counted from the top of the scroll region.
func (c Cursor) Origin() bool { return c.origin }

// Shaded reports whether the cursor's pen has a background.
func (c Cursor) Shaded() bool { return c.pen.bg != 0 }

// Address returns the cursor's position as CUP and CPR write it.
func (s *Screen) Address() (row, col int) {
	if s.cur.origin {
		return max(1, s.cur.Y-s.top+1), s.cur.X + 1
	}
	return s.cur.Y + 1, s.cur.X + 1
}

// drawsLines reports whether the line-drawing set is in use.
func (s *Screen) drawsLines() bool { return s.cur.drawing[s.cur.shift] }

func (s *Screen) moveTo(x, y int) {
	s.cur.X = clamp(x, 0, s.cols-1)
	s.cur.Y = clamp(y, 0, s.rows-1)
	s.cur.wrapNext = false
}

// moveWithin moves without crossing the scroll region's edges from inside.
func (s *Screen) moveWithin(x, y int) {
	if s.cur.Y >= s.top {
		y = max(y, s.top)
	}
	if s.cur.Y <= s.bottom {
		y = min(y, s.bottom)
	}
	s.moveTo(x, y)
}

// address moves to a row that the child has given by number.
func (s *Screen) address(x, y int) {
	if !s.Alternate() {
		s.history.noteAddress(y)
	}
	s.lastRune = 0
	if s.cur.origin {
		y = min(s.top+y, s.bottom)
	}
	s.moveTo(x, y)
}

func (s *Screen) home() {
	s.moveTo(0, 0)
	if s.cur.origin {
		s.cur.Y = s.top
	}
}

func (s *Screen) saveCursor() { s.buf.saved = s.cur }

func (s *Screen) restoreCursor(saved Cursor) {
	saved.pen.link = s.cur.pen.link // terminals do not save the link
	s.cur = saved
	s.moveTo(saved.X, saved.Y)
}

// tab moves over n tab stops. direction is 1 for right and -1 for left.
func (s *Screen) tab(n, direction int) {
	x := s.cur.X
	for n > 0 && x+direction >= 0 && x+direction < s.cols {
		x += direction
		if s.tabs[x] {
			n--
		}
	}
	if x != s.cur.X {
		s.moveTo(x, s.cur.Y)
	}
}

// index moves down a row, and scrolls at the bottom of the region.
func (s *Screen) index() {
	s.cur.wrapNext = false
	if s.cur.Y == s.bottom {
		s.scrollUp(1)
	} else if s.cur.Y < s.rows-1 {
		s.cur.Y++
	}
	s.buf.lines[s.cur.Y].entered = true
}

// reverseIndex moves up a row, and scrolls at the top of the region.
func (s *Screen) reverseIndex() {
	s.cur.wrapNext = false
	if s.cur.Y == s.top {
		s.shiftDown(s.top, 1)
	} else {
		s.moveTo(s.cur.X, s.cur.Y-1)
	}
}
