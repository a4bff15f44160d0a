package screen

import (
	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/vt"
)

// A Limit is a kind of output that Run must stop at.
type Limit uint8

// The limits.
const (
	NoLimit Limit = iota
	// NoScrolling stops at anything that may scroll the screen.
	NoScrolling
	// RowIndependent takes only what would do the same on any row of a taller screen. It
	// stops at a row's number, and at a line feed that would scroll a shaded row in.
	RowIndependent
)

// Run applies the commonest output straight from its bytes: text, new lines, colours,
// erasing in a row and moving within the screen. None of it can reach below the last
// row, or needs anyone else to see it. Run returns how many bytes of p that was.
func (s *Screen) Run(p []byte, limit Limit) int {
	if hasRegion := s.top > 0 || s.bottom < s.rows-1; hasRegion {
		return 0
	}
	return s.run(p, limit)
}

func (s *Screen) run(p []byte, limit Limit) (n int) {
	// A hidden screen's rows are all wanted, for the backlog, and so is a filler's.
	mayDefer := s.history.view == visible && s.owner == nil
	t := &s.token
	for n < len(p) {
		switch b := p[n]; b {
		case '\r', '\t':
			s.control(b)
			n++
		case '\n':
			if !s.mayFeedLine(limit) {
				return n
			}
			s.control(b)
			n++
			if mayDefer {
				n += s.deferRows(p[n:], limit)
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
			case s.mayAddress(t, limit):
				s.address(t.Param(1, 1)-1, t.Param(0, 1)-1)
				if mayDefer {
					size += s.deferRows(p[n+size:], limit)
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
			if limit == NoScrolling && s.TextMayScroll(size) {
				return n
			}
			s.print(p[n : n+size])
			n += size
		}
	}
	return n
}

// mayAddress reports whether t, from ReadSimple, moves the cursor to a row of the screen,
// and limit allows that.
func (s *Screen) mayAddress(t *vt.Token, limit Limit) bool {
	return vt.Function(t.Final) == vt.CUP && t.Param(0, 1) <= s.rows && limit != RowIndependent
}

// mayFeedLine reports whether limit allows a line feed where the cursor is.
func (s *Screen) mayFeedLine(limit Limit) bool {
	if limit == NoLimit || s.cur.Y < s.bottom {
		return true
	}
	return limit == RowIndependent && !s.cur.Shaded()
}

// TextMayScroll reports whether so many bytes of text could wrap past the last row.
func (s *Screen) TextMayScroll(bytes int) bool {
	mostCells := 2 * (s.cur.X + bytes) // at worst, every byte is two cells
	return mostCells >= (s.rows-s.cur.Y)*s.cols
}
