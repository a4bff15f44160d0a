package screen

import (
	"bytes"
	"unicode/utf8"

	"lineup/internal/lib/glyph"
)

const (
	zeroWidthJoiner = '\u200d'
	maxClusterBytes = 64
)

// lineDrawing is the DEC special graphics set, from 0x60.
var lineDrawing = []rune("◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

func (s *Screen) print(text []byte) {
	for len(text) > 0 {
		n := s.printSimply(text)
		if n == 0 {
			var r rune
			r, n = utf8.DecodeRune(text)
			s.printRune(r)
		}
		text = text[n:]
	}
}

// printSimply prints for as long as no character joins another or reaches the last
// column, and returns how many bytes that was. It is the common case, and the fast one.
func (s *Screen) printSimply(text []byte) (n int) {
	x := s.cur.X
	end := min(s.cols-1, x+len(text))
	if x >= end || s.drawsLines() || s.modes.Insert || s.lastRune == zeroWidthJoiner {
		return 0
	}
	l := s.touch(s.cur.Y)
	cells := l.reserve(x, end)
	pen := &s.cur.pen
	last := s.lastRune

	// A rule repeats one character, so the last width is remembered.
	var measured rune
	var width int
	for n < len(text) && x < len(cells) {
		if text[n] < utf8.RuneSelf {
			run := fillASCII(cells[x:], text[n:], pen)
			x += run
			n += run
			last = rune(text[n-1])
			continue
		}
		r, size := decodeRune(text[n:])
		if r != measured {
			measured = r
			width = glyph.RuneWidth(r)
		}
		if width == 0 || x+width > len(cells) || isSkinTone(r) {
			break
		}
		cells[x].set(r, pen)
		if width == 2 {
			cells[x+1].set(wideTail, pen)
		}
		x += width
		n += size
		last = r
	}
	if n > 0 {
		l.commit(x)
	}
	s.cur.X = x
	s.lastRune = last
	return n
}

// fillASCII copies the ASCII at the start of text into cells, and returns how much fitted.
func fillASCII(cells []cell, text []byte, pen *pen) int {
	text = text[:min(len(text), len(cells))]
	cells = cells[:len(text)]
	for i, b := range text {
		if b >= utf8.RuneSelf {
			return i
		}
		cells[i].r = rune(b)
		cells[i].pen = *pen
	}
	return len(text)
}

// decodeRune is utf8.DecodeRune with a short cut for U+1000 to U+CFFF, where the box
// drawing and most of CJK are.
func decodeRune(p []byte) (r rune, size int) {
	if len(p) > 2 && p[0] > 0xe0 && p[0] < 0xed {
		if !utf8.RuneStart(p[1]) && !utf8.RuneStart(p[2]) {
			return rune(p[0]&0x0f)<<12 | rune(p[1]&0x3f)<<6 | rune(p[2]&0x3f), 3
		}
	}
	return utf8.DecodeRune(p)
}

func isSkinTone(r rune) bool { return r >= '🏻' && r <= '🏿' }

// joins reports whether r, which takes width cells by itself, is part of the same
// character as the rune before it.
func joins(previous, r rune, width int) bool {
	const firstEmoji = 0x2600
	switch {
	case width == 0:
		return true
	case previous == zeroWidthJoiner && width == 2:
		return true
	}
	return isSkinTone(r) && previous > firstEmoji
}

func (s *Screen) printRune(r rune) {
	if s.drawsLines() && r >= '`' && r <= '~' {
		r = lineDrawing[r-'`']
	}
	width := glyph.RuneWidth(r)
	previous := s.lastRune
	s.lastRune = r
	if joins(previous, r, width) {
		s.combine(r)
		return
	}
	if width > s.cols {
		return
	}
	if s.cur.wrapNext || s.cur.X+width > s.cols {
		s.wrap(width)
	}

	l := s.touch(s.cur.Y)
	if s.modes.Insert {
		l.insert(s.cur.X, width, s.cols)
	}
	cells := l.span(s.cur.X, s.cur.X+width)
	cells[0].set(r, &s.cur.pen)
	if width == 2 {
		cells[1].set(wideTail, &s.cur.pen)
	}
	s.advance(width)
}

// wrap finds a place for a character that does not fit in the rest of the row.
func (s *Screen) wrap(width int) {
	if !s.modes.On(Autowrap) {
		s.cur.X = s.cols - width
		return
	}
	s.cellsOf(s.buf.lines[s.cur.Y]).wrapped = true
	s.cur.X = 0
	s.index()
}

func (s *Screen) advance(width int) {
	s.cur.wrapNext = s.cur.X+width >= s.cols && s.modes.On(Autowrap)
	s.cur.X = min(s.cur.X+width, s.cols-1)
}

// Repetition returns the text that REP with a count of n would print, up to a screenful.
func (s *Screen) Repetition(n int) []byte {
	if s.lastRune == 0 {
		return nil
	}
	return bytes.Repeat([]byte(string(s.lastRune)), min(n, s.cols*s.rows))
}

// combine adds r to the character last printed.
func (s *Screen) combine(r rune) {
	x, ok := s.lastCell()
	if isC1 := r < 0xa0; !ok || isC1 {
		return
	}
	l := s.buf.lines[s.cur.Y]
	l.uncut = nil
	var scratch [maxClusterBytes + utf8.UTFMax]byte
	cluster := s.appendChar(scratch[:0], l.cells[x].r)
	cluster = utf8.AppendRune(cluster, r)
	if len(cluster) > maxClusterBytes {
		return
	}
	number := s.clusters.intern(cluster, s.clustersInUse)
	if number != 0 {
		l.cells[x].r = firstCluster + rune(number)
	}

	narrow := x == s.cur.X-1 && !s.cur.wrapNext
	if narrow && glyph.Widens(r) {
		tail := l.span(x+1, x+2)
		tail[0].set(wideTail, &l.cells[x].pen)
		s.advance(1)
	}
}

// lastCell returns the column of the character before the cursor.
func (s *Screen) lastCell() (x int, ok bool) {
	cells := s.cellsOf(s.buf.lines[s.cur.Y]).cells
	x = s.cur.X - 1
	if s.cur.wrapNext {
		x = s.cur.X
	}
	if x < 0 || x >= len(cells) {
		return 0, false
	}
	if cells[x].r == wideTail {
		x--
	}
	return x, true
}
