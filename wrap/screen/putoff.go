package screen

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"lineup/internal/glyph"
	"lineup/wrap/vt"
)

// In a flood, most rows scroll away before anyone looks at them. So a whole row of
// text and colours that is certain to fit is kept as its bytes, and gets its cells
// only when they are wanted.

// putOff takes such a row from the start of p, with its carriage return, and returns
// its length, or 0.
func (s *Screen) putOff(p []byte) (n int) {
	l := s.buf.lines[s.cur.Y]
	if !l.blank() || s.cur.drawing[s.cur.shift] || s.lastRune == zeroWidthJoiner {
		return 0
	}
	var last []byte // its last text
	reset := 0      // where the colours start that still count at its end
	for room := s.cols; n < len(p) && p[n] != '\r'; {
		size := 0
		if p[n] == 0x1b {
			if size = sgrLength(p[n:]); size == len("\x1b[m") || size == len("\x1b[0m") && p[n+2] == '0' {
				reset = n
			}
		} else if size = vt.TextLength(p[n:]); last == nil && size > 0 && !startsCell(p[n:]) {
			return 0
		} else {
			last, room = p[n:n+size], room-mostCells(p[n:n+size])
		}
		if n += size; size == 0 || room <= 0 {
			return 0
		}
	}
	if n == len(p) || last == nil {
		return 0
	}
	s.unsettle(s.cur.Y)
	l.text, l.pen = append(l.text, p[:n+1]...), s.cur.pen
	s.lastRune, _ = utf8.DecodeLastRune(last)
	for rest := p[reset:n]; ; {
		i := bytes.IndexByte(rest, 0x1b)
		if i < 0 {
			return n + 1
		}
		rest = rest[i+s.token.ReadSimple(rest[i:]):]
		s.cur.pen.apply(s.token.Params)
	}
}

func startsCell(text []byte) bool {
	r, _ := decode(text)
	return glyph.RuneWidth(r) > 0
}

// sgrLength returns the length of a short and simple SGR at the start of p, or 0.
func sgrLength(p []byte) int {
	const longest = 64
	if len(p) < 3 || p[1] != '[' {
		return 0
	}
	const digitsAndSemicolon = 0x3ff<<'0' | 1<<';'
	n, end := 2, min(len(p), longest)-1
	for n < end && uint64(digitsAndSemicolon)>>p[n]&1 != 0 {
		n++
	}
	if p[n] != 'm' {
		return 0
	}
	return n + 1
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
		s.fill(l)
	}
	return l
}

func (s *Screen) fill(l *line) {
	row := Screen{cols: s.cols, rows: 1, buf: &buffer{lines: []*line{l}}, cur: Cursor{pen: l.pen}, clusters: s.clusters, token: s.spareToken}
	row.modes.Set(Autowrap, false) // text that is not valid may be wider than it seemed
	text := l.text
	l.text = text[:0]
	row.run(text, false)
	s.clusters, s.spareToken = row.clusters, row.token
}
