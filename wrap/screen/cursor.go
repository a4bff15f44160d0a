package screen

func (s *Screen) moveTo(x, y int) {
	s.cur.X, s.cur.Y, s.cur.wrapNext = min(max(x, 0), s.cols-1), min(max(y, 0), s.rows-1), false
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

func (s *Screen) address(x, y int) {
	s.history.absolute, s.lastRune = s.history.absolute || !s.Alternate(), 0
	if s.cur.origin {
		y = min(s.top+y, s.bottom)
	}
	s.moveTo(x, y)
}

func (s *Screen) home() {
	if s.moveTo(0, 0); s.cur.origin {
		s.cur.Y = s.top
	}
}

func (s *Screen) restore(c Cursor) {
	c.pen.link = s.cur.pen.link
	s.cur = c
	s.moveTo(c.X, c.Y)
}

func (s *Screen) tab(n int) {
	x, step := s.cur.X, 1
	if n < 0 {
		n, step = -n, -1
	}
	for n > 0 && x+step >= 0 && x+step < s.cols {
		if x += step; s.tabs[x] {
			n--
		}
	}
	if x != s.cur.X {
		s.moveTo(x, s.cur.Y)
	}
}

func (s *Screen) index() {
	s.cur.wrapNext = false
	if s.cur.Y == s.bottom {
		s.scrollUp(1)
	} else if s.cur.Y < s.rows-1 {
		s.cur.Y++
	}
}

func (s *Screen) reverseIndex() {
	if s.cur.Y == s.top {
		s.rotate(s.top, -1)
	} else {
		s.moveTo(s.cur.X, s.cur.Y-1)
	}
}
