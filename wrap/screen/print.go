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
	x, end := s.cur.X, min(s.cols-1, s.cur.X+len(text))
	if x >= end || s.cur.drawing[s.cur.shift] || s.modes.Insert || s.lastRune == zeroWidthJoiner {
		return 0
	}
	l, pen, last := s.touch(s.cur.Y), &s.cur.pen, s.lastRune
	cells, measured, width := l.reserve(x, end), rune(0), 0
	for n < len(text) && x < len(cells) {
		if text[n] < utf8.RuneSelf {
			run := fillASCII(cells[x:], text[n:], pen)
			x, n = x+run, n+run
			last = rune(text[n-1])
			continue
		}
		r, size := decode(text[n:])
		if r != measured { // rules repeat one character
			measured, width = r, glyph.RuneWidth(r)
		}
		if width == 0 || x+width > len(cells) || isSkinTone(r) {
			break
		}
		if cells[x].r, cells[x].pen = r, *pen; width == 2 {
			cells[x+1].r, cells[x+1].pen = wideTail, *pen
		}
		x, last, n = x+width, r, n+size
	}
	if n > 0 {
		l.commit(x)
	}
	s.cur.X, s.lastRune = x, last
	return n
}

func fillASCII(cells []cell, text []byte, pen *pen) int {
	text = text[:min(len(text), len(cells))]
	cells = cells[:len(text)]
	for i, b := range text {
		if b >= utf8.RuneSelf {
			return i
		}
		cells[i].r, cells[i].pen = rune(b), *pen
	}
	return len(text)
}

// decode is utf8.DecodeRune with a short cut for U+1000 to U+CFFF, where the box
// drawing and most of CJK are.
func decode(p []byte) (rune, int) {
	if len(p) > 2 && p[0] > 0xe0 && p[0] < 0xed && p[1]&0xc0 == 0x80 && p[2]&0xc0 == 0x80 {
		return rune(p[0]&0x0f)<<12 | rune(p[1]&0x3f)<<6 | rune(p[2]&0x3f), 3
	}
	return utf8.DecodeRune(p)
}

func isSkinTone(r rune) bool { return r >= '🏻' && r <= '🏿' }

func (s *Screen) printRune(r rune) {
	if s.cur.drawing[s.cur.shift] && r >= '`' && r <= '~' {
		r = lineDrawing[r-'`']
	}
	width, previous := glyph.RuneWidth(r), s.lastRune
	s.lastRune = r
	if width == 0 || previous == zeroWidthJoiner && width == 2 || isSkinTone(r) && previous > 0x2600 {
		s.combine(r)
		return
	}
	if width > s.cols {
		return
	}
	if s.cur.wrapNext || s.cur.X+width > s.cols {
		if s.modes.On(Autowrap) {
			s.cellsOf(s.buf.lines[s.cur.Y]).wrapped = true
			s.cur.X = 0
			s.index()
		} else {
			s.cur.X = s.cols - width
		}
	}
	l := s.touch(s.cur.Y)
	if s.modes.Insert {
		l.insert(s.cur.X, width, s.cols)
	}
	l.span(s.cur.X, s.cur.X+width)[0] = cell{r, s.cur.pen}
	if width == 2 {
		l.cells[s.cur.X+1] = cell{wideTail, s.cur.pen}
	}
	s.advance(width)
}

func (s *Screen) advance(width int) {
	s.cur.wrapNext = s.cur.X+width >= s.cols && s.modes.On(Autowrap)
	s.cur.X = min(s.cur.X+width, s.cols-1)
}

// combine adds r to the character last printed.
func (s *Screen) combine(r rune) {
	l := s.buf.lines[s.cur.Y]
	x, ok := s.lastCell()
	if !ok || r < 0xa0 {
		return
	}
	var buf [maxClusterBytes + utf8.UTFMax]byte
	cluster := utf8.AppendRune(s.appendChar(buf[:0], l.cells[x].r), r)
	if len(cluster) > maxClusterBytes {
		return
	}
	if n := s.clusters.number(cluster); n != 0 {
		l.cells[x].r = firstCluster + rune(n)
	}
	if x == s.cur.X-1 && !s.cur.wrapNext && glyph.Widens(r) {
		l.span(x+1, x+2)[0] = cell{wideTail, l.cells[x].pen}
		s.advance(1)
	}
}

// lastCell returns the column of the character before the cursor.
func (s *Screen) lastCell() (x int, ok bool) {
	cells := s.cellsOf(s.buf.lines[s.cur.Y]).cells
	if x = s.cur.X - 1; s.cur.wrapNext {
		x++
	}
	if x < 0 || x >= len(cells) {
		return 0, false
	}
	if cells[x].r == wideTail {
		x--
	}
	return x, true
}

func (s *Screen) appendChar(out []byte, r rune) []byte {
	switch {
	case r == wideTail:
		return out
	case r == blank:
		return append(out, ' ')
	case r >= firstCluster:
		return append(out, s.clusters.get(uint16(r-firstCluster))...)
	}
	return utf8.AppendRune(out, r)
}

// Text returns row y without its trailing spaces. A row off the screen is empty.
func (s *Screen) Text(y int) string { return s.text(y, 0, s.cols, 0) }

// Span is Text for the columns from from up to to.
func (s *Screen) Span(y, from, to int) string { return s.text(y, from, to, 0) }

// SolidSpan is Span with dim characters, such as a placeholder's, left out.
func (s *Screen) SolidSpan(y, from, to int) string { return s.text(y, from, to, dim) }

// Wrapped reports whether row y runs on into the next.
func (s *Screen) Wrapped(y int) bool { return y >= 0 && y < s.rows && s.buf.lines[y].flowsOn(s.cols) }

// Title returns the window title that the child has set.
func (s *Screen) Title() string { return s.title }

func (s *Screen) text(y, from, to int, without attrs) string {
	if y < 0 || y >= s.rows {
		return ""
	}
	out, cells := make([]byte, 0, 512), s.cellsOf(s.buf.lines[y]).cells
	for x := max(from, 0); x < min(to, len(cells)); x++ {
		if cells[x].pen.attrs&without == 0 {
			out = s.appendChar(out, cells[x].r)
		}
	}
	return string(bytes.TrimRight(out, " "))
}
