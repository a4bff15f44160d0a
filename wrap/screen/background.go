package screen

// A Background is a cell's background colour, for comparing with another's. Zero is the
// terminal's own.
type Background color

// Background returns that of a cell.
func (s *Screen) Background(y, x int) Background {
	if y < 0 || y >= s.rows {
		return 0
	}
	cells := s.cellsOf(s.buf.lines[y]).cells
	if x < 0 || x >= len(cells) {
		return 0
	}
	return Background(cells[x].pen.bg)
}
