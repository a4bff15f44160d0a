package screen

import (
	"bytes"
	"slices"
)

// maxBacklog bounds what a hidden child's scrolled-off rows may take.
const maxBacklog = 512 << 10

// history tracks how the main buffer shares the real terminal's scrollback.
type history struct {
	// Rows above settled belong to the terminal: they were there before the
	// child, or are a finished block. They are never painted again.
	settled int
	// absolute is set once the child addresses rows by number, after which its
	// rows cannot be moved.
	absolute bool
	view     view
	backlog  []byte // painted rows that left the top while hidden
}

// A view says whether the terminal shows the screen and, if not, what it has missed.
type view uint8

const (
	visible       view = iota
	hidden             // the backlog has every row that has left the top
	hiddenTooLong      // the backlog has lost its beginning
)

// Settle declares the rows above the cursor finished.
func (s *Screen) Settle() {
	s.history.settled = s.mainCursor().Y
	s.history.absolute = false
}

// SettleAbove declares the rows above y finished, if the rest can be moved below whatever
// is printed after them.
func (s *Screen) SettleAbove(y int) {
	if s.Movable() && !s.Alternate() {
		s.history.settled = max(s.history.settled, min(y, s.cur.Y))
	}
}

// Movable reports whether the main buffer's rows may be shown further down than
// they were drawn.
func (s *Screen) Movable() bool { return !s.history.absolute && !s.mainCursor().origin }

// RowsSinceSettled returns how far the main buffer's cursor is below the
// settled rows. It is negative if the cursor is among them.
func (s *Screen) RowsSinceSettled() int { return s.mainCursor().Y - s.history.settled }

// Hide gives the settled rows up to the terminal, and from now on keeps rows
// that leave the top for TakeBacklog.
func (s *Screen) Hide() {
	settled := s.history.settled
	for _, l := range s.main.lines[:settled] {
		l.clear()
	}
	if !s.history.absolute {
		s.Shift(-min(settled, s.mainCursor().Y))
	}
	s.history.settled = 0
	if s.history.view == visible {
		s.history.view = hidden
	}
}

// TakeBacklog ends hiding. It returns the rows that left the top meanwhile,
// ready to print, and whether there were more than could be kept.
func (s *Screen) TakeBacklog() (rows []byte, cut bool) {
	rows = s.history.backlog
	cut = s.history.view == hiddenTooLong
	s.history.backlog = nil
	s.history.view = visible
	return rows, cut
}

// Shift moves the main buffer down by n rows, or up if n is negative, to agree
// with the real terminal. Rows that come in at the top are settled.
func (s *Screen) Shift(n int) {
	cur := s.mainCursor()
	n = clamp(n, -cur.Y, s.rows-1-cur.Y)
	if n >= 0 {
		s.main.lines = slices.Concat(blankLines(n), s.main.lines[:s.rows-n])
	} else {
		s.main.lines = slices.Concat(s.main.lines[-n:], blankLines(-n))
	}
	cur.Y += n
	s.main.saved.Y = max(0, s.main.saved.Y+n)
	s.history.settled = clamp(s.history.settled+n, 0, s.rows-1)
}

// leaveTop notes that the first n rows of the main buffer are scrolling away.
func (s *Screen) leaveTop(n int) {
	s.history.settled = max(0, s.history.settled-n)
	if s.history.view != visible {
		s.addToBacklog(s.main.lines[:n])
	}
}

func (s *Screen) addToBacklog(lines []*line) {
	const small = maxBacklog / 16
	h := &s.history
	if cap(h.backlog) > small && cap(h.backlog) < maxBacklog {
		// Growing by steps would leave as much again behind as garbage.
		h.backlog = append(make([]byte, 0, maxBacklog+small), h.backlog...)
	}
	for _, l := range lines {
		h.backlog = s.appendLine(h.backlog, l)
		if !l.flowsOn(s.cols) {
			h.backlog = append(h.backlog, newLine...)
		}
	}
	if len(h.backlog) > maxBacklog {
		_, newerHalf, _ := bytes.Cut(h.backlog[maxBacklog/2:], []byte{'\n'})
		h.backlog = append(h.backlog[:0], newerHalf...)
		h.view = hiddenTooLong
	}
}

// touch returns row y for writing, which takes it back from the settled rows.
func (s *Screen) touch(y int) *line {
	s.unsettle(y)
	l := s.buf.lines[y]
	l.uncut = nil
	return s.cellsOf(l)
}

func (s *Screen) unsettle(y int) {
	if y < s.history.settled && !s.Alternate() {
		s.history.settled = y
	}
}
