package screen

import (
	"bytes"
	"unicode/utf8"
)

// Text returns row y without its trailing spaces. A row off the screen is empty.
func (s *Screen) Text(y int) string { return s.text(y, 0, s.cols, 0) }

// Span is Text for the columns from from up to to.
func (s *Screen) Span(y, from, to int) string { return s.text(y, from, to, 0) }

// SolidSpan is Span with dim characters, such as a placeholder's, left out.
func (s *Screen) SolidSpan(y, from, to int) string { return s.text(y, from, to, dim) }

// Wrapped reports whether row y runs on into the next.
func (s *Screen) Wrapped(y int) bool { return y >= 0 && y < s.rows && s.buf.lines[y].flowsOn(s.cols) }

func (s *Screen) text(y, from, to int, without attrs) string {
	if y < 0 || y >= s.rows {
		return ""
	}
	cells := s.cellsOf(s.buf.lines[y]).cells
	out := make([]byte, 0, 512)
	for x := max(from, 0); x < min(to, len(cells)); x++ {
		if cells[x].pen.attrs&without == 0 {
			out = s.appendChar(out, cells[x].r)
		}
	}
	return string(bytes.TrimRight(out, " "))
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
