package screen

// A Foreground is the colour of a cell's text, for comparing with another's. Zero is the
// terminal's own.
type Foreground color

// Foreground returns that of a cell.
func (s *Screen) Foreground(y, x int) Foreground {
	if y < 0 || y >= s.rows {
		return 0
	}
	cells := s.cellsOf(s.buf.lines[y]).cells
	if x < 0 || x >= len(cells) {
		return 0
	}
	return Foreground(cells[x].pen.fg)
}
