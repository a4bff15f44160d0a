// Package screen keeps a shadow of one child's terminal by reading along with
// its output. lineup looks at the shadow to find an agent's editor, and paints
// it back after another child has had the terminal.
//
// The shadow holds no images. No input makes it panic, or
// costs more than a screenful of work per token.
package screen

import (
	"lineup/wrap/vt"
)

// A Screen is the shadow of one terminal.
type Screen struct {
	cols, rows  int
	main, alt   buffer
	buf         *buffer // the one in use
	cur         Cursor
	mainCur     Cursor // the main buffer's cursor, while alt is in use
	top, bottom int    // the scroll region, inclusive
	tabs        []bool
	modes       Modes
	title       string
	lastRune    rune // zero after a control or an address: nothing joins or repeats across those
	history     history

	clusters *table // characters of several runes
	links    *table // the bodies of OSC 8 sequences

	token, lookahead vt.Token // scratch space for Run
	filler           *Screen  // a screen of one row, on which deferred rows get their cells
	owner            *Screen  // of a filler: the screen that it works for
}

// A buffer is the main or the alternate screen.
type buffer struct {
	lines []*line
	saved Cursor
	kitty keyboardStack
}

// New returns a blank screen.
func New(cols, rows int) *Screen {
	s := &Screen{cols: cols, rows: rows}
	s.reset()
	return s
}

func (s *Screen) reset() {
	*s = Screen{
		cols:     s.cols,
		rows:     s.rows,
		main:     buffer{lines: blankLines(s.rows)},
		alt:      buffer{lines: blankLines(s.rows)},
		bottom:   s.rows - 1,
		title:    s.title,
		history:  s.history,
		clusters: &table{},
		links:    &table{},
	}
	s.buf = &s.main
	s.history.takeBack(0)
	s.resizeTabs()
}

func blankLines(n int) []*line {
	lines := make([]*line, n)
	for i := range lines {
		lines[i] = &line{}
	}
	return lines
}

// Size returns the screen's width and height.
func (s *Screen) Size() (cols, rows int) { return s.cols, s.rows }

// Cursor returns the cursor of the buffer in use.
func (s *Screen) Cursor() Cursor { return s.cur }

// Region returns the first and last row that scroll.
func (s *Screen) Region() (top, bottom int) { return s.top, s.bottom }

// Alternate reports whether the alternate screen is in use.
func (s *Screen) Alternate() bool { return s.buf == &s.alt }

// Modes returns the modes that the child has set.
func (s *Screen) Modes() Modes { return s.modes }

// Title returns the window title that the child has set.
func (s *Screen) Title() string { return s.title }

// RowsBelowCursor returns how far below the cursor the last used row is.
func (s *Screen) RowsBelowCursor() int { return s.lastUsedRow(s.buf, s.cur.Y) - s.cur.Y }

// RowsNeededBelowCursor returns how many rows the child takes for granted below its cursor.
func (s *Screen) RowsNeededBelowCursor() int { return s.lastNeededRow(s.buf, s.cur.Y) - s.cur.Y }

// lastNeededRow includes a blank row after the last used one, if the child has been there.
// Agents end a frame with a new line, go up to their editor, and later count on moving as
// far down again.
func (s *Screen) lastNeededRow(b *buffer, atLeast int) int {
	y := s.lastUsedRow(b, atLeast)
	if b == &s.main && y+1 < len(b.lines) && b.lines[y+1].entered {
		return y + 1
	}
	return y
}

func (s *Screen) lastUsedRow(b *buffer, atLeast int) int {
	y := len(b.lines) - 1
	for y > atLeast && s.blank(b.lines[y]) {
		y--
	}
	return y
}

func (s *Screen) resetRegion() {
	s.top = 0
	s.bottom = s.rows - 1
}

func (s *Screen) mainCursor() *Cursor {
	if s.Alternate() {
		return &s.mainCur
	}
	return &s.cur
}

func (s *Screen) resizeTabs() {
	for x := len(s.tabs); x < s.cols; x++ {
		s.tabs = append(s.tabs, x%8 == 0)
	}
}

func clamp(n, low, high int) int { return min(max(n, low), high) }
