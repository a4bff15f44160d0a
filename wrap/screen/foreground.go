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

// IsRed reports whether the colour is the palette's red, or a true colour that is mostly red.
func (f Foreground) IsRed() bool {
	c := color(f)
	value := c & colorValue
	switch c &^ colorValue {
	case basic:
		return value == 31 || value == 91
	case indexed:
		return value == 1 || value == 9
	case rgb:
		red := value >> 16
		others := max(value>>8&0xff, value&0xff)
		return 2*red > 3*others
	default:
		return false
	}
}
