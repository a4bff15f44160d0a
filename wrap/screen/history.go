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
	hidden   bool
	backlog  []byte // painted rows that left the top while hidden
	cut      bool   // the backlog has lost its beginning
}

// Settle declares the rows above the cursor finished.
func (s *Screen) Settle() {
	s.history.settled, s.history.absolute = s.mainCursor().Y, false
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
	s.history.settled, s.history.hidden = 0, true
}

// TakeBacklog ends hiding. It returns the rows that left the top meanwhile,
// ready to print, and whether there were more than could be kept.
func (s *Screen) TakeBacklog() (rows []byte, cut bool) {
	h := &s.history
	rows, cut = h.backlog, h.cut
	h.backlog, h.cut, h.hidden = nil, false, false
	return rows, cut
}

// Shift moves the main buffer down by n rows, or up if n is negative, to agree
// with the real terminal. Rows that come in at the top are settled.
func (s *Screen) Shift(n int) {
	cur := s.mainCursor()
	n = min(max(n, -cur.Y), s.rows-1-cur.Y)
	s.main.lines = slices.Concat(blankLines(max(n, 0)), s.main.lines[max(-n, 0):], blankLines(max(-n, 0)))[:s.rows]
	cur.Y += n
	s.main.saved.Y = max(0, s.main.saved.Y+n)
	s.history.settled = min(max(0, s.history.settled+n), s.rows-1)
}

// leaveTop notes that the first n rows of the main buffer are scrolling away.
func (s *Screen) leaveTop(n int) {
	h := &s.history
	h.settled = max(0, h.settled-n)
	if !h.hidden {
		return
	}
	if cap(h.backlog) > maxBacklog/16 && cap(h.backlog) < maxBacklog {
		h.backlog = append(make([]byte, 0, maxBacklog+maxBacklog/16), h.backlog...) // growing by steps would leave as much again behind
	}
	for _, l := range s.main.lines[:n] {
		if h.backlog = s.appendLine(h.backlog, l); !l.flowsOn(s.cols) {
			h.backlog = append(h.backlog, "\r\n"...)
		}
	}
	if len(h.backlog) > maxBacklog {
		_, rest, _ := bytes.Cut(h.backlog[maxBacklog/2:], []byte{'\n'})
		h.backlog, h.cut = append(h.backlog[:0], rest...), true
	}
}

// touch returns row y for writing, which takes it back from the settled rows.
func (s *Screen) touch(y int) *line {
	s.unsettle(y)
	return s.cellsOf(s.buf.lines[y])
}

func (s *Screen) unsettle(y int) {
	if y < s.history.settled && !s.Alternate() {
		s.history.settled = y
	}
}
