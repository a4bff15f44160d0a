package screen

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"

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
	s.lastRune = 0
	switch b {
	case '\b':
		s.moveTo(s.cur.X-1, s.cur.Y)
	case '\t':
		s.tab(1, 1)
	case '\n', '\v', '\f':
		s.index()
	case '\r':
		s.cur.X = 0
		s.cur.wrapNext = false
	case ansi.SO:
		s.cur.shift = 1
	case ansi.SI:
		s.cur.shift = 0
	}
}

func (s *Screen) escape(t *vt.Token) {
	if t.Intermediate == '(' || t.Intermediate == ')' { // SCS, for G0 or G1
		s.cur.drawing[t.Intermediate-'('] = t.Final == '0'
	}
	if t.Intermediate != 0 {
		return
	}
	switch t.Final {
	case '7': // DECSC
		s.saveCursor()
	case '8': // DECRC
		s.restoreCursor(s.buf.saved)
	case 'D': // IND
		s.index()
	case 'E': // NEL
		s.cur.X = 0
		s.index()
	case 'H': // HTS
		s.tabs[s.cur.X] = true
	case 'M': // RI
		s.reverseIndex()
	case 'c': // RIS
		s.reset()
	}
}

func (s *Screen) csi(t *vt.Token) {
	function := t.Function()
	if function == vt.SGR {
		s.cur.pen.apply(t.Params)
		return
	}

	n := t.Param(0, 1)
	x := s.cur.X
	y := s.cur.Y
	switch function {
	// Moving the cursor.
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
		s.tab(n, 1)
	case vt.CBT:
		s.tab(n, -1)
	case vt.SCOSC:
		s.saveCursor()
	case vt.SCORC:
		s.restoreCursor(s.buf.saved)

	// Changing the text.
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
		s.insertLines(n)
	case vt.DL:
		s.deleteLines(n)
	case vt.SU:
		s.scrollUp(n)
	case vt.SD:
		s.shiftDown(s.top, n)
	case vt.REP:
		s.print(s.Repetition(n))

	default:
		s.configure(t)
	}
}

// configure applies a CSI that changes a setting.
func (s *Screen) configure(t *vt.Token) {
	s.modes.Apply(t)
	s.buf.kitty.apply(t)
	switch function := t.Function(); function {
	case vt.DECSTBM:
		s.setRegion(t.Param(0, 1)-1, min(t.Param(1, s.rows), s.rows)-1)
	case vt.TBC:
		const allTabs = 3
		if t.Param(0, 0) == allTabs {
			clear(s.tabs)
		}
		s.tabs[s.cur.X] = false
	case vt.DECSTR:
		s.resetRegion()
		s.cur = Cursor{X: s.cur.X, Y: s.cur.Y}
		s.buf.saved = Cursor{}
	case vt.DECSET, vt.DECRST:
		for _, p := range t.Params {
			s.setMode(Mode(p.Value), function == vt.DECSET)
		}
	default:
	}
}

func (s *Screen) setRegion(top, bottom int) {
	if top >= bottom {
		return
	}
	s.top = top
	s.bottom = bottom
	s.home()
}

// setMode applies the private modes that act on the cursor or the buffers.
func (s *Screen) setMode(mode Mode, on bool) {
	switch {
	case mode == origin:
		s.cur.origin = on
		s.home()
	case mode == SavedCursor && on:
		s.saveCursor()
	case mode == SavedCursor:
		s.restoreCursor(s.buf.saved)
	case IsAlternateMode(int(mode)) && on:
		s.enterAlternate(mode)
	case IsAlternateMode(int(mode)):
		s.leaveAlternate(mode)
	}
}

func (s *Screen) enterAlternate(mode Mode) {
	if s.Alternate() {
		return
	}
	if mode == alternateSavingCursor {
		s.saveCursor()
	}
	s.mainCur = s.cur
	s.buf = &s.alt
	s.eraseInDisplay(EraseAll)
}

func (s *Screen) leaveAlternate(mode Mode) {
	if !s.Alternate() {
		return
	}
	s.buf = &s.main
	if mode == alternateSavingCursor {
		s.restoreCursor(s.mainCur)
	}
}

func (s *Screen) osc(t *vt.Token) {
	switch number, rest := t.Command(); number {
	case "0", "2":
		s.title = string(rest)
	case "8":
		s.setLink(rest)
	}
}

// setLink takes the "params;uri" of an OSC 8. An empty URI ends the link.
func (s *Screen) setLink(body []byte) {
	s.cur.pen.link = 0
	if _, uri, _ := bytes.Cut(body, []byte{';'}); len(uri) > 0 {
		s.cur.pen.link = s.links.intern(body, s.linksInUse)
	}
}
