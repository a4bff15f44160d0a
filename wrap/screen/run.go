package screen

import (
	"lineup/wrap/vt"
)

// Run applies the commonest output straight from its bytes: text, new lines, colours,
// erasing in a row and moving within the screen. None of it can reach below the last
// row, or needs anyone else to see it. Run returns how many bytes of p that was.
func (s *Screen) Run(p []byte) int {
	if s.top > 0 || s.bottom < s.rows-1 {
		return 0
	}
	return s.run(p, !s.history.hidden) // a hidden screen's rows are all wanted, for the backlog
}

func (s *Screen) run(p []byte, mayPutOff bool) (n int) {
	for t := &s.token; n < len(p); {
		switch b := p[n]; b {
		case '\r', '\n', '\t':
			s.control(b)
			if n++; b == '\n' && mayPutOff {
				n += s.putOff(p[n:])
			}
		case 0x1b:
			switch size := t.ReadSimple(p[n:]); {
			case size > 0 && t.Final == 'm':
				s.cur.pen.apply(t.Params)
				n += size
			case size > 0 && t.Final == 'K':
				s.eraseInLine(t.Param(0, 0))
				n += size
			case size > 0 && s.addresses(t):
				s.address(t.Param(1, 1)-1, t.Param(0, 1)-1)
				if n += size; mayPutOff {
					n += s.putOff(p[n:])
				}
			default:
				return n
			}
		default:
			size := vt.TextLength(p[n:])
			if size == 0 || n+size == len(p) { // it may end in half a character
				return n
			}
			s.print(p[n : n+size])
			n += size
		}
	}
	return n
}

// addresses reports whether t moves the cursor to a row of the screen.
func (s *Screen) addresses(t *vt.Token) bool { return t.Final == 'H' && t.Param(0, 1) <= s.rows }
