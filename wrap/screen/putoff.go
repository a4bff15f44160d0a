package screen

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"lineup/wrap/vt"
)

// In a flood, most rows scroll away or are drawn again before anyone looks at them.
// So a whole row of text and colours that is certain to fit is kept as its bytes, and
// gets its cells only when they are wanted.

const eraseRest, newLine = "\x1b[K", "\r\n"

// putOff takes such rows from the start of p, with the moves between them, and returns
// how many bytes that was. A row must leave nothing of what was there, and what follows
// it must set the column, which is not known until the row has its cells.
func (s *Screen) putOff(p []byte) (n int) {
	for s.cur.X == 0 && !s.cur.drawing[s.cur.shift] {
		l, rest := s.buf.lines[s.cur.Y], p[n:]
		row := vt.ReadStretch(rest)
		size, address := row.Length, 0
		if l.wrapped || row.Text >= s.cols && row.Text-spareBytes(rest[:size]) >= s.cols {
			break
		}
		if begins(rest[size:], eraseRest) {
			size += len(eraseRest)
		} else if len(l.cells)+len(l.text) > 0 {
			break
		}
		if !begins(rest[size:], "\r") {
			if address = s.ahead.ReadSimple(rest[size:]); address == 0 || !s.addresses(&s.ahead) {
				break
			}
		}
		s.unsettle(s.cur.Y)
		l.cells, l.text, l.pen = l.cells[:0], append(l.text[:0], rest[:size]...), s.cur.pen
		if row.Plain > 0 {
			s.takeColours(rest[:row.Plain])
		}
		switch n += size; {
		case address > 0:
			s.address(s.ahead.Param(1, 1)-1, s.ahead.Param(0, 1)-1)
			n += address
		case begins(rest[size:], newLine):
			s.index()
			n += len(newLine)
		default:
			return n
		}
	}
	return n
}

// begins is bytes.HasPrefix without the call that would take most of its time.
func begins(p []byte, prefix string) bool {
	return len(p) >= len(prefix) && string(p[:len(prefix)]) == prefix
}

// takeColours gives the pen the colours of a row, which it reads from the last reset on.
func (s *Screen) takeColours(row []byte) {
	for from := len(row); from > 0; {
		from = max(0, bytes.LastIndexByte(row[:from], 0x1b))
		if last := row[from:]; begins(last, "\x1b[m") || begins(last, "\x1b[0m") {
			row, from, s.cur.pen = last[len("\x1b[m"):], 0, pen{link: s.cur.pen.link} // an m that is left reads as text
		}
	}
	for row = row[vt.TextLength(row):]; len(row) > 0; row = row[vt.TextLength(row):] {
		row = row[s.token.ReadSimple(row):]
		s.cur.pen.apply(s.token.Params)
	}
}

// spareBytes returns how many more bytes than cells text has, at the least. A character
// of two bytes takes one cell, and a longer one no more than two.
func spareBytes(text []byte) (n int) {
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		lead := word & (word << 1) & 0x8080808080808080
		n += bits.OnesCount64(lead | lead&(word<<2)&(word<<3)>>1)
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

// blank reports whether l has no cells.
func (s *Screen) blank(l *line) bool { return len(s.cellsOf(l).cells) == 0 }

func (s *Screen) fill(l *line) {
	if s.filler == nil {
		s.filler = New(s.cols, 1)
		s.filler.modes.Set(Autowrap, false) // text that is not valid may be wider than it seemed
	}
	f, text := s.filler, l.text
	f.cols, f.buf.lines[0], f.cur, f.lastRune, f.clusters = s.cols, l, Cursor{pen: l.pen}, 0, s.clusters
	l.text = text[:0]
	f.run(append(text, '\r'), false) // run leaves text that may not have ended
	s.clusters = f.clusters
}
