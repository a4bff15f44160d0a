package screen

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"lineup/internal/glyph"
	"lineup/wrap/vt"
)

// In a flood, most rows scroll away or are drawn again before anyone looks at them.
// So a whole row of text and colours that is certain to fit is kept as its bytes, and
// gets its cells only when they are wanted.

// maxPutOff is less than the longest sequence that the scanner reads.
const maxPutOff = 500

const eraseRest = "\x1b[K"

// putOff takes such a row from the start of p, and returns its length, or 0. The row
// must leave nothing of what was there, and what follows must set the column, which
// is not known until the row has its cells.
func (s *Screen) putOff(p []byte) int {
	l := s.buf.lines[s.cur.Y]
	if s.cur.X > 0 || l.wrapped || s.cur.drawing[s.cur.shift] || s.lastRune == zeroWidthJoiner {
		return 0
	}
	var row colouredRow
	n := row.read(p[:min(len(p), maxPutOff)])
	if row.textBytes >= s.cols && row.textBytes-longCharacters(p[:n]) >= s.cols {
		return 0
	}
	if bytes.HasPrefix(p[n:], []byte(eraseRest)) {
		n += len(eraseRest)
	} else if !l.blank() {
		return 0
	}
	if row.textBytes == 0 || !standsAlone(p[row.text.from:]) || !s.setsColumn(p[n:]) {
		return 0
	}
	s.unsettle(s.cur.Y)
	l.cells, l.text, l.pen = l.cells[:0], append(append(l.text[:0], p[:n]...), '\r'), s.cur.pen
	s.lastRune, _ = utf8.DecodeLastRune(p[:row.text.to])
	s.takeColours(p[row.colours.from:row.colours.to])
	return n
}

// A colouredRow says where things are in a stretch of text and SGR sequences.
type colouredRow struct {
	// From the first text to the last, and from the last reset to the last sequence.
	text, colours struct{ from, to int }
	textBytes     int
}

// read returns how much of p is such a stretch.
func (r *colouredRow) read(p []byte) (n int) {
	for {
		if size := vt.TextLength(p[n:]); size > 0 {
			if r.textBytes == 0 {
				r.text.from = n
			}
			n += size
			r.text.to, r.textBytes = n, r.textBytes+size
		}
		size := vt.ColourLength(p[n:])
		if size == 0 {
			return n
		}
		if size == 3 || size == 4 && p[n+2] == '0' {
			r.colours.from = n
		}
		n += size
		r.colours.to = n
	}
}

// standsAlone reports whether text starts with a character that joins no other.
func standsAlone(text []byte) bool {
	if text[0] < utf8.RuneSelf {
		return true
	}
	first, _ := decode(text)
	return glyph.RuneWidth(first) > 0 && !isSkinTone(first)
}

// setsColumn reports whether p starts with something that run takes, and that does so.
func (s *Screen) setsColumn(p []byte) bool {
	return len(p) > 0 && (p[0] == '\r' || p[0] == 0x1b && s.token.ReadSimple(p) > 0 && s.addresses(&s.token))
}

// takeColours gives the pen the colours of a row that ends in one.
func (s *Screen) takeColours(row []byte) {
	for len(row) > 0 {
		row = row[vt.TextLength(row):]
		row = row[s.token.ReadSimple(row):]
		s.cur.pen.apply(s.token.Params)
	}
}

// longCharacters counts those of three bytes or more, which take fewer cells than bytes.
func longCharacters(text []byte) (n int) {
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		n += bits.OnesCount64(word & (word << 1) & (word << 2) & 0x8080808080808080)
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
	if s.filler == nil {
		s.filler = New(s.cols, 1)
		s.filler.modes.Set(Autowrap, false) // text that is not valid may be wider than it seemed
	}
	f, text := s.filler, l.text
	f.cols, f.buf.lines[0], f.cur, f.lastRune, f.clusters = s.cols, l, Cursor{pen: l.pen}, 0, s.clusters
	l.text = text[:0]
	f.run(text, false)
	s.clusters = f.clusters
}
