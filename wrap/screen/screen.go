// Package screen keeps a shadow of one child's terminal by reading along with
// its output. lineup looks at the shadow to find an agent's editor, and paints
// it back after another child has had the terminal.
//
// The shadow does not reflow and holds no images. No input makes it panic, or
// costs more than a screenful of work per token.
package screen

import (
	"slices"

	"lineup/wrap/vt"
)

// A Screen is the shadow of one terminal.
type Screen struct {
	cols, rows   int
	main, alt    buffer
	buf          *buffer // the one in use
	cur          Cursor
	mainCur      Cursor // the main buffer's cursor, while alt is in use
	top, bottom  int    // the scroll region, inclusive
	tabs         []bool
	modes        Modes
	title        string
	clusters     table
	links        table
	lastRune     rune // zero after a control or an address: nothing joins or repeats across those
	history      history
	token, ahead vt.Token // for Run
	filler       *Screen  // of one row, which gives their cells to rows that were put off
}

// A buffer is the main or the alternate screen.
type buffer struct {
	lines []*line
	saved Cursor
	kitty keyboardStack
}

// A Cursor is the position and the state that DECSC saves with it.
type Cursor struct {
	X, Y     int
	pen      pen
	wrapNext bool
	origin   bool
	drawing  [2]bool // G0 and G1 hold the line-drawing set
	shift    uint8   // which of them is in use
}

// New returns a blank screen.
func New(cols, rows int) *Screen {
	s := &Screen{cols: cols, rows: rows}
	s.reset()
	return s
}

func (s *Screen) reset() {
	*s = Screen{cols: s.cols, rows: s.rows, bottom: s.rows - 1, title: s.title, history: s.history}
	s.main.lines, s.alt.lines, s.buf = blankLines(s.rows), blankLines(s.rows), &s.main
	s.history.settled = 0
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

// RowsBelowCursor returns how far below the cursor the last used row is.
func (s *Screen) RowsBelowCursor() int { return s.lastRow(s.buf, s.cur.Y) - s.cur.Y }

func (s *Screen) lastRow(b *buffer, atLeast int) int {
	y := len(b.lines) - 1
	for y > atLeast && s.blank(b.lines[y]) {
		y--
	}
	return y
}

// Resize changes the size as a terminal without reflow would: rows that no
// longer fit leave at the top, but never the cursor's.
func (s *Screen) Resize(cols, rows int) {
	for _, l := range slices.Concat(s.main.lines, s.alt.lines) {
		s.cellsOf(l)
	}
	s.cols = cols
	s.fit(&s.main, s.mainCursor(), rows)
	if s.Alternate() {
		s.fit(&s.alt, &s.cur, rows)
	} else {
		s.alt.lines = blankLines(rows)
	}
	s.rows, s.top, s.bottom = rows, 0, rows-1
	s.resizeTabs()
}

func (s *Screen) fit(b *buffer, cur *Cursor, rows int) {
	excess := min(max(0, s.lastRow(b, cur.Y)+1-rows), cur.Y)
	if b == &s.main {
		s.leaveTop(excess)
	}
	b.lines = slices.Concat(b.lines[excess:], blankLines(rows))[:rows]
	for _, l := range b.lines {
		l.cut(s.cols)
	}
	cur.Y -= excess
	b.saved.Y = max(0, b.saved.Y-excess)
	if cur.X != s.cols-1 {
		cur.X, cur.wrapNext = min(cur.X, s.cols-1), false
	}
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

// A table numbers the rare strings that cells refer to. Zero means none.
type table struct {
	strings []string
	numbers map[string]uint16
	bytes   int
}

const (
	maxTableEntries = 4096
	maxTableBytes   = 512 << 10
)

// number returns zero once the table is full: the text then loses a link or
// its accents when it is painted again, and memory stays bounded.
func (t *table) number(text []byte) uint16 {
	if n, ok := t.numbers[string(text)]; ok || len(t.strings) == maxTableEntries || t.bytes+len(text) > maxTableBytes {
		return n
	}
	if t.numbers == nil {
		t.numbers = map[string]uint16{}
	}
	s := string(text)
	t.strings, t.bytes = append(t.strings, s), t.bytes+len(s)
	t.numbers[s] = uint16(len(t.strings))
	return t.numbers[s]
}

func (t *table) get(n uint16) string { return t.strings[n-1] }
