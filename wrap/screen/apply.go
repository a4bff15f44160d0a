package screen

import (
	"bytes"
	"slices"

	"lineup/wrap/vt"
)

// Apply does to the shadow what t does to a terminal.
func (s *Screen) Apply(t *vt.Token) {
	switch t.Kind {
	case vt.Text:
		s.print(t.Raw)
	case vt.Control:
		s.control(t.Final)
	case vt.Escape:
		s.modes.Apply(t)
		s.escape(t)
	case vt.CSI:
		s.csi(t)
	case vt.OSC:
		s.osc(t)
	case vt.String, vt.Fragment:
	}
}

func (s *Screen) control(b byte) {
	switch s.lastRune = 0; b {
	case '\b':
		s.moveTo(s.cur.X-1, s.cur.Y)
	case '\t':
		s.tab(1)
	case '\n', '\v', '\f':
		s.index()
	case '\r':
		s.cur.X, s.cur.wrapNext = 0, false
	case 0x0e: // shift out
		s.cur.shift = 1
	case 0x0f: // shift in
		s.cur.shift = 0
	}
}

func (s *Screen) escape(t *vt.Token) {
	if t.Intermediate == '(' || t.Intermediate == ')' {
		s.cur.drawing[t.Intermediate-'('] = t.Final == '0'
	}
	if t.Intermediate != 0 {
		return
	}
	switch t.Final {
	case '7':
		s.buf.saved = s.cur
	case '8':
		s.restore(s.buf.saved)
	case 'D':
		s.index()
	case 'E':
		s.cur.X = 0
		s.index()
	case 'H':
		s.tabs[s.cur.X] = true
	case 'M':
		s.reverseIndex()
	case 'c':
		s.reset()
	}
}

func (s *Screen) csi(t *vt.Token) {
	if f := t.Function(); f == vt.SGR {
		s.cur.pen.apply(t.Params)
	} else if !s.move(f, t) && !s.edit(f, t) {
		s.configure(f, t)
	}
}

func (s *Screen) move(f vt.Function, t *vt.Token) bool {
	n, x, y := t.Param(0, 1), s.cur.X, s.cur.Y
	switch f {
	case vt.CUU:
		s.moveWithin(x, y-n)
	case vt.CUD:
		s.moveWithin(x, y+n)
	case vt.CPL:
		s.moveWithin(0, y-n)
	case vt.CNL:
		s.moveWithin(0, y+n)
	case vt.CUF, vt.HPR:
		s.moveTo(x+n, y)
	case vt.CUB:
		s.moveTo(x-n, y)
	case vt.CHA, vt.HPA:
		s.moveTo(n-1, y)
	case vt.VPR:
		s.moveTo(x, y+n)
	case vt.VPA:
		s.address(x, n-1)
	case vt.CUP, vt.HVP:
		s.address(t.Param(1, 1)-1, n-1)
	case vt.CHT:
		s.tab(n)
	case vt.CBT:
		s.tab(-n)
	case vt.SCOSC:
		s.buf.saved = s.cur
	case vt.SCORC:
		s.restore(s.buf.saved)
	default:
		return false
	}
	return true
}

func (s *Screen) edit(f vt.Function, t *vt.Token) bool {
	n, x, y := t.Param(0, 1), s.cur.X, s.cur.Y
	switch f {
	case vt.EL, vt.DECSEL:
		s.eraseInLine(t.Param(0, 0))
	case vt.ED, vt.DECSED:
		s.eraseInDisplay(t.Param(0, 0))
	case vt.ECH:
		s.touch(y).erase(x, min(x+n, s.cols), s.cur.pen.bg)
	case vt.ICH:
		s.touch(y).insert(x, n, s.cols)
	case vt.DCH:
		s.touch(y).remove(x, n)
	case vt.IL:
		s.shiftLines(-n)
	case vt.DL:
		s.shiftLines(n)
	case vt.SU:
		s.scrollUp(n)
	case vt.SD:
		s.rotate(s.top, -n)
	case vt.REP:
		for i := min(n, s.cols*s.rows); i > 0 && s.lastRune != 0; i-- {
			s.printRune(s.lastRune)
		}
	default:
		return false
	}
	return true
}

func (s *Screen) configure(f vt.Function, t *vt.Token) {
	s.modes.Apply(t)
	s.buf.kitty.apply(t)
	switch f {
	case vt.DECSTBM:
		if top, bottom := t.Param(0, 1)-1, min(t.Param(1, s.rows), s.rows)-1; top < bottom {
			s.top, s.bottom = top, bottom
			s.home()
		}
	case vt.TBC:
		if t.Param(0, 0) == 3 {
			clear(s.tabs)
		}
		s.tabs[s.cur.X] = false
	case vt.DECSTR:
		s.top, s.bottom = 0, s.rows-1
		s.cur, s.buf.saved = Cursor{X: s.cur.X, Y: s.cur.Y}, Cursor{}
	case vt.DECSET, vt.DECRST:
		for _, p := range t.Params {
			s.setMode(p.Value, f == vt.DECSET)
		}
	default:
	}
}

func (s *Screen) setMode(number int, on bool) {
	switch {
	case number == 6:
		s.cur.origin = on
		s.home()
	case number == 1048 && on:
		s.buf.saved = s.cur
	case number == 1048:
		s.restore(s.buf.saved)
	case !IsAlternateMode(number):
	case on && !s.Alternate():
		s.mainCur, s.buf = s.cur, &s.alt
		if number == 1049 {
			s.main.saved = s.cur
		}
		s.eraseInDisplay(2)
	case !on && s.Alternate():
		if s.buf = &s.main; number == 1049 {
			s.restore(s.mainCur)
		}
	}
}

// IsAlternateMode reports whether a private mode switches between the screens.
func IsAlternateMode(number int) bool { return number == 1049 || number == 1047 || number == 47 }

func (s *Screen) osc(t *vt.Token) {
	switch number, rest := t.Command(); number {
	case "0", "2":
		s.title = string(rest)
	case "8":
		s.cur.pen.link = 0
		if _, uri, _ := bytes.Cut(rest, []byte{';'}); len(uri) > 0 {
			s.cur.pen.link = s.links.number(rest)
		}
	}
}

func (s *Screen) scrollUp(n int) {
	n = min(n, s.bottom-s.top+1)
	if s.top > 0 || s.Alternate() {
		s.rotate(s.top, n)
		return
	}
	s.leaveTop(n)
	settled := s.history.settled
	s.rotate(0, n)
	s.history.settled = settled
}

func (s *Screen) shiftLines(n int) {
	if s.cur.Y >= s.top && s.cur.Y <= s.bottom {
		s.rotate(s.cur.Y, n)
		s.moveTo(0, s.cur.Y)
	}
}

// rotate moves the rows between from and the region's bottom up by n, or down
// if n is negative, and blanks those that come in.
func (s *Screen) rotate(from, n int) {
	s.unsettle(from)
	lines := s.buf.lines[from : s.bottom+1]
	if n < 0 {
		slices.Reverse(lines)
		defer slices.Reverse(lines)
	}
	for range min(max(n, -n), len(lines)) {
		l := lines[0]
		copy(lines, lines[1:])
		lines[len(lines)-1] = l
		if l.clear(); s.cur.pen.bg != 0 {
			l.erase(0, s.cols, s.cur.pen.bg)
		}
	}
}

func (s *Screen) eraseInLine(part int) {
	l, bg := s.touch(s.cur.Y), s.cur.pen.bg
	switch part {
	case 0:
		l.erase(s.cur.X, s.cols, bg)
	case 1:
		l.erase(0, s.cur.X+1, bg)
	case 2:
		l.erase(0, s.cols, bg)
	}
}

func (s *Screen) eraseInDisplay(part int) {
	from, to := 0, s.rows
	switch part {
	case 0:
		from = s.cur.Y + 1
	case 1:
		to = s.cur.Y
	case 2:
	default:
		s.history.backlog = nil
		return
	}
	s.eraseInLine(part)
	for y := from; y < to; y++ {
		s.touch(y).erase(0, s.cols, s.cur.pen.bg)
	}
}
