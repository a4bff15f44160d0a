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
func (s *Screen) putOff(p []byte) int {
	l, end := s.buf.lines[s.cur.Y], bytes.IndexByte(p[:min(len(p), maxPutOff)], '\r')
	if end < 1 || !l.blank() || s.cur.drawing[s.cur.shift] || s.lastRune == zeroWidthJoiner {
		return 0
	}
	row := p[:end]
	text, colours := row, 0
	if vt.TextLength(row) < len(row) {
		if colours = colourBytes(row); colours < 0 {
			return 0
		}
		text = trimColours(row)
	}
	if first, _ := decode(text); len(text) == 0 || glyph.RuneWidth(first) == 0 || mostCells(row)-colours >= s.cols {
		return 0
	}
	s.unsettle(s.cur.Y)
	l.text, l.pen = append(l.text, p[:end+1]...), s.cur.pen
	if s.lastRune, _ = utf8.DecodeLastRune(text); colours > 0 {
		s.takeColours(row)
	}
	return end + 1
}

// maxPutOff is less than the longest sequence that the scanner reads.
const maxPutOff = 500

// The states of colourBytes. Each is where its successor lies in a byte's moves.
const inText, afterEscape, inColour, astray = 0, 8, 16, 24

var moves = func() (moves [256]uint32) {
	for b := range moves {
		text, escape, colour := astray, astray, astray
		switch {
		case b == 0x1b:
			text = afterEscape
		case b == '[':
			text, escape = inText, inColour
		case b == 'm':
			text, colour = inText, inText
		case b >= '0' && b <= '9' || b == ';':
			text, colour = inText, inColour
		case b >= ' ' && b != 0x7f:
			text = inText
		}
		moves[b] = uint32(text<<inText | escape<<afterEscape | colour<<inColour | astray<<astray)
	}
	return moves
}()

// colourBytes returns how much of row is SGR sequences, or -1 if it has any other
// control. It has no branch to mispredict, which is what short words cost.
func colourBytes(row []byte) int {
	var state, sum uint32
	for _, b := range row {
		state = moves[b] >> (state & 31) & 31
		sum += state
	}
	if state != inText {
		return -1
	}
	// Each ESC has added 8, and each byte from there to before the m, 16.
	return (int(sum) + 24*bytes.Count(row, []byte{0x1b})) / 16
}

// trimColours returns row from its first text to its last.
func trimColours(row []byte) []byte {
	for len(row) > 0 && row[0] == 0x1b {
		row = row[bytes.IndexByte(row, 'm')+1:]
	}
	for len(row) > 0 && row[len(row)-1] == 'm' {
		last := bytes.LastIndexByte(row, 0x1b)
		if last < 0 || last+bytes.IndexByte(row[last:], 'm') < len(row)-1 {
			break
		}
		row = row[:last]
	}
	return row
}

// takeColours gives the pen the colours that row ends in. Those before a reset do not count.
func (s *Screen) takeColours(row []byte) {
	last := bytes.LastIndexByte(row, 0x1b)
	if last < 0 {
		return
	}
	if sequence := row[last:]; !bytes.HasPrefix(sequence, []byte("\x1b[m")) && !bytes.HasPrefix(sequence, []byte(resetPen)) {
		s.takeColours(row[:last])
	}
	s.token.ReadSimple(row[last:])
	s.cur.pen.apply(s.token.Params)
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
