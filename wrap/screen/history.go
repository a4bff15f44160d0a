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
	// given counts the settled rows that the terminal is known to have. It may show
	// something else in their place, such as a command's output.
	given int
	// absolute is set once the child addresses rows by number, after which its
	// rows cannot be moved.
	absolute bool
	// interleaved is set while the terminal has another child's output among these rows.
	interleaved bool
	view        view
	backlog     []byte // painted rows that left the top while hidden
	bookmark    bookmark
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

// SettleAbove declares the rows above y finished, so that another child's output can follow
// them. From then on the screen is Interleaved.
func (s *Screen) SettleAbove(y int) {
	h := &s.history
	y = min(y, s.cur.Y)
	if s.Alternate() || y <= h.settled {
		return
	}
	h.settled = y
	h.interleaved = true
}

// Interleaved reports whether the terminal has another child's output among this one's rows.
func (s *Screen) Interleaved() bool { return s.history.interleaved }

// Pin keeps the main buffer's rows where they are, for a child that is about to address them.
func (s *Screen) Pin() { s.history.absolute = true }

// GivenRows returns how many rows at the top are the terminal's, and are not to be painted.
func (s *Screen) GivenRows() int { return s.history.given }

// Movable reports whether the main buffer's rows may be shown further down than
// they were drawn.
func (s *Screen) Movable() bool { return !s.history.absolute && !s.mainCursor().origin }

// RowsSinceSettled returns how far the main buffer's cursor is below the
// settled rows. It is negative if the cursor is among them.
func (s *Screen) RowsSinceSettled() int { return s.mainCursor().Y - s.history.settled }

// Hide gives the settled rows up to the terminal, and from now on keeps rows
// that leave the top for TakeBacklog.
func (s *Screen) Hide() {
	s.give(s.history.settled)
	s.dropGivenRows()
	if s.history.view == visible {
		s.history.view = hidden
	}
}

// give notes that the terminal has the rows above end, and will keep them.
func (s *Screen) give(end int) {
	h := &s.history
	if end <= h.given {
		return
	}
	if h.bookmark.inUse {
		s.advanceBookmark(s.main.lines[h.given:end])
	}
	h.given = end
}

// dropGivenRows moves the other rows to the top, unless the child has addressed them.
func (s *Screen) dropGivenRows() {
	h := &s.history
	if h.absolute || h.given == 0 {
		return
	}
	for _, l := range s.main.lines[:h.given] {
		l.clear()
	}
	finished := h.settled - h.given
	s.Shift(-h.given)
	h.settled = finished
	h.given = 0
}

// TakeBacklog ends hiding. It returns the rows that left the top meanwhile,
// ready to print, and whether there were more than could be kept.
func (s *Screen) TakeBacklog() (rows []byte, cut bool) {
	h := &s.history
	if s.Redrawn() {
		s.skipToBookmark()
	}
	s.dropGivenRows()
	rows = h.backlog
	cut = h.view == hiddenTooLong
	if h.bookmark.inUse {
		h.bookmark.advance(rows)
	}
	h.backlog = nil
	h.view = visible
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
		s.give(-n)
		s.markHeadless(-n)
		s.main.lines = slices.Concat(s.main.lines[-n:], blankLines(-n))
	}
	cur.Y += n
	s.main.saved.Y = max(0, s.main.saved.Y+n)
	s.history.settled = clamp(s.history.settled+n, 0, s.rows-1)
	s.history.given = clamp(s.history.given+n, 0, s.rows-1)
}

// leaveTop notes that the first n rows of the main buffer are scrolling away.
func (s *Screen) leaveTop(n int) {
	h := &s.history
	switch {
	case h.view != visible:
		s.addToBacklog(s.main.lines[min(h.given, n):n])
	case h.bookmark.inUse:
		s.give(n)
	}
	s.markHeadless(n)
	h.settled = max(0, h.settled-n)
	h.given = max(0, h.given-n)
}

// markHeadless notes whether row y, which is about to be the first, is the rest of a line.
func (s *Screen) markHeadless(y int) {
	if lines := s.main.lines; y > 0 && y < len(lines) && lines[y-1].wrapped {
		lines[y].headless = true
	}
}

func (s *Screen) addToBacklog(lines []*line) {
	const small = maxBacklog / 16
	h := &s.history
	if cap(h.backlog) > small && cap(h.backlog) < maxBacklog {
		// Growing by steps would leave as much again behind as garbage.
		h.backlog = append(make([]byte, 0, maxBacklog+small), h.backlog...)
	}
	h.backlog = s.appendLines(h.backlog, lines)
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
		s.history.takeBack(y)
	}
}

// takeBack makes the rows from y down the child's again.
func (h *history) takeBack(y int) {
	if y < h.given && h.view == visible {
		h.bookmark.rows = nil // the terminal is losing rows that it was to keep
	}
	h.settled = y
	h.given = min(h.given, y)
}

// eraseScrollback takes ED 3, which a hidden child cannot do to the terminal.
func (h *history) eraseScrollback() {
	h.backlog = nil
	if h.view == visible {
		h.bookmark.rows = nil
		h.interleaved = false
	}
}
