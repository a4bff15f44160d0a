package screen

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"lineup/internal/glyph"
	"lineup/wrap/vt"
)

// Run applies the commonest output straight from its bytes: text, new lines, colours,
// erasing in a row and moving within the screen. None of it can reach below the last
// row, or needs anyone else to see it. Run returns how many bytes of p that was.
func (s *Screen) Run(p []byte) (n int) {
	if s.top > 0 || s.bottom < s.rows-1 {
		return 0
	}
	for t := &s.token; n < len(p); {
		switch b := p[n]; b {
		case '\r', '\n', '\t':
			s.control(b)
			n++
		case 0x1b:
			switch size := t.ReadSimple(p[n:]); {
			case size > 0 && t.Final == 'm':
				s.cur.pen.apply(t.Params)
				n += size
			case size > 0 && t.Final == 'K':
				s.eraseInLine(t.Param(0, 0))
				n += size
			case size > 0 && t.Final == 'H' && t.Param(0, 1) <= s.rows:
				s.address(t.Param(1, 1)-1, t.Param(0, 1)-1)
				n += size
			default:
				return n
			}
		default:
			size := vt.TextLength(p[n:])
			if size == 0 || n+size == len(p) { // it may end in half a character
				return n
			}
			if text := p[n : n+size]; p[n+size] != '\r' || !s.putOff(text) {
				s.print(text)
			}
			n += size
		}
	}
	return n
}

// putOff keeps a whole row as its bytes, if it is certain to fit. In a flood, most
// scroll away before anyone looks at them. A carriage return must follow.
func (s *Screen) putOff(text []byte) bool {
	l := s.buf.lines[s.cur.Y]
	if s.cur.X > 0 || !l.blank() || s.cur.drawing[s.cur.shift] || s.lastRune == zeroWidthJoiner || mostCells(text) >= s.cols {
		return false
	}
	if first, _ := decode(text); glyph.RuneWidth(first) == 0 {
		return false
	}
	s.unsettle(s.cur.Y)
	l.text, l.pen = append(l.text, text...), s.cur.pen
	s.lastRune, _ = utf8.DecodeLastRune(text)
	return true
}

// mostCells bounds the width of text: a cell for each byte, less one for each
// character of three bytes or more, if it is valid.
func mostCells(text []byte) int {
	n := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		n -= bits.OnesCount64(word & (word << 1) & (word << 2) & 0x8080808080808080)
	}
	return n
}

// cellsOf returns l, once any text that was put off is in its cells.
func (s *Screen) cellsOf(l *line) *line {
	if len(l.text) > 0 {
		text, own := l.text, buffer{lines: []*line{l}}
		l.text = text[:0]
		cur, buf, last, modes, history := s.cur, s.buf, s.lastRune, s.modes, s.history
		s.cur, s.buf, s.lastRune, s.modes = Cursor{pen: l.pen}, &own, 0, Modes{}
		s.modes.Set(Autowrap, false) // text that is not valid may be wider than it seemed
		s.print(text)
		s.cur, s.buf, s.lastRune, s.modes, s.history = cur, buf, last, modes, history
	}
	return l
}
