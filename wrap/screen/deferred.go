package screen

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/vt"
)

// In a flood, most rows scroll away or are drawn again before anyone looks at them. So
// Run defers a row: it keeps the row's bytes, and makes cells of them only when they are
// wanted. A row can be deferred if all of these hold:
//   - It starts in the first column, and has only text and colours.
//   - It is certain to fit.
//   - It leaves nothing of what was there: the row was blank, or it ends in EL.
//   - A CR or a CUP follows, as the cursor's column is unknown until the row has cells.

// deferRows takes such rows from the start of p, with the moves between them, and
// returns how many bytes that was.
func (s *Screen) deferRows(p []byte, limit Limit) (n int) {
	for s.cur.X == 0 && !s.drawsLines() {
		l := s.buf.lines[s.cur.Y]
		rest := p[n:]
		row := vt.ReadStretch(rest)
		size := row.Length

		mayOverflow := row.Text >= s.cols && row.Text-spareBytes(rest[:size]) >= s.cols
		if l.wrapped || mayOverflow {
			break
		}
		if hasPrefix(rest[size:], ansi.EraseLineRight) {
			size += len(ansi.EraseLineRight)
		} else if len(l.cells)+len(l.deferred) > 0 {
			break
		}
		addressSize := 0
		if !hasPrefix(rest[size:], "\r") {
			addressSize = s.lookahead.ReadSimple(rest[size:])
			if addressSize == 0 || !s.mayAddress(&s.lookahead, limit) {
				break
			}
		}

		s.unsettle(s.cur.Y)
		l.clear()
		l.deferred = append(l.deferred, rest[:size]...)
		l.deferredPen = s.cur.pen
		if row.Plain > 0 {
			s.applyColours(rest[:row.Plain])
		}
		n += size

		switch {
		case addressSize > 0:
			s.address(s.lookahead.Param(1, 1)-1, s.lookahead.Param(0, 1)-1)
			n += addressSize
		case hasPrefix(rest[size:], newLine) && s.mayFeedLine(limit):
			s.index()
			n += len(newLine)
		default:
			return n
		}
	}
	return n
}

// hasPrefix is bytes.HasPrefix without the call that would take most of its time.
func hasPrefix(p []byte, prefix string) bool {
	return len(p) >= len(prefix) && string(p[:len(prefix)]) == prefix
}

// applyColours leaves the pen as printing a deferred row would. Only the sequences
// after the row's last reset matter.
func (s *Screen) applyColours(row []byte) {
	if end := lastResetEnd(row); end > 0 {
		s.cur.pen = pen{link: s.cur.pen.link}
		row = row[end:]
	}
	for {
		row = row[vt.TextLength(row):]
		if len(row) == 0 {
			return
		}
		size := s.token.ReadSimple(row)
		s.cur.pen.apply(s.token.Params)
		row = row[size:]
	}
}

// lastResetEnd returns where the last SGR 0 in row ends, or 0 if there is none.
func lastResetEnd(row []byte) int {
	const longReset = "\x1b[0m"
	for start := len(row); start > 0; {
		start = max(0, bytes.LastIndexByte(row[:start], ansi.ESC))
		switch {
		case hasPrefix(row[start:], ansi.ResetStyle):
			return start + len(ansi.ResetStyle)
		case hasPrefix(row[start:], longReset):
			return start + len(longReset)
		}
	}
	return 0
}

// spareBytes returns how many more bytes than cells text has, at the least. A character
// of two bytes takes one cell, and a longer one no more than two. So each has one spare
// byte, and one of four bytes has two.
func spareBytes(text []byte) (n int) {
	const highBits = 0x8080808080808080
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		leads := word & (word << 1) & highBits         // 11xxxxxx
		longLeads := leads & (word << 2) & (word << 3) // 1111xxxx
		n += bits.OnesCount64(leads | longLeads>>1)
	}
	return n
}

// cellsOf returns l, once any deferred bytes are in its cells.
func (s *Screen) cellsOf(l *line) *line {
	if len(l.deferred) > 0 {
		s.fill(l)
	}
	return l
}

// blank reports whether l has no cells.
func (s *Screen) blank(l *line) bool { return len(s.cellsOf(l).cells) == 0 }

// fill prints a deferred row. It does so on the filler, to leave the cursor alone.
func (s *Screen) fill(l *line) {
	if s.filler == nil {
		s.filler = s.newFiller()
	}
	f := s.filler
	f.cols = s.cols
	f.buf.lines[0] = l
	f.cur = Cursor{pen: l.deferredPen}
	f.lastRune = 0

	text := append(l.deferred, '\r') // run leaves text that may not have ended
	l.deferred = text[:0]
	f.run(text, NoLimit)
}

func (s *Screen) newFiller() *Screen {
	f := New(s.cols, 1)
	f.owner = s
	f.clusters = s.clusters
	f.modes.Set(Autowrap, false) // text that is not valid may be wider than it seemed
	return f
}
