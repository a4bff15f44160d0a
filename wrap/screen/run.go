package screen

import (
	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/vt"
)

// Run applies the commonest output straight from its bytes: text, new lines, colours,
// erasing in a row and moving within the screen. None of it can reach below the last
// row, or needs anyone else to see it. Run returns how many bytes of p that was.
func (s *Screen) Run(p []byte) int {
	if hasRegion := s.top > 0 || s.bottom < s.rows-1; hasRegion {
		return 0
	}
	return s.run(p)
}

func (s *Screen) run(p []byte) (n int) {
	// A hidden screen's rows are all wanted, for the backlog, and so is a filler's.
	mayDefer := s.history.view == visible && s.owner == nil
	t := &s.token
	for n < len(p) {
		switch b := p[n]; b {
		case '\r', '\n', '\t':
			s.control(b)
			n++
			if b == '\n' && mayDefer {
				n += s.deferRows(p[n:])
			}
		case ansi.ESC:
			size := t.ReadSimple(p[n:])
			switch {
			case size == 0:
				return n
			case vt.Function(t.Final) == vt.SGR:
				s.cur.pen.apply(t.Params)
			case vt.Function(t.Final) == vt.EL:
				s.eraseInLine(t.Param(0, EraseAfter))
			case s.isAddress(t):
				s.address(t.Param(1, 1)-1, t.Param(0, 1)-1)
				if mayDefer {
					size += s.deferRows(p[n+size:])
				}
			default:
				return n
			}
			n += size
		default:
			size := vt.TextLength(p[n:])
			if size == 0 || n+size == len(p) { // the last text may end in half a character
				return n
			}
			s.print(p[n : n+size])
			n += size
		}
	}
	return n
}

// isAddress reports whether t, from ReadSimple, moves the cursor to a row of the screen.
func (s *Screen) isAddress(t *vt.Token) bool {
	return vt.Function(t.Final) == vt.CUP && t.Param(0, 1) <= s.rows
}
