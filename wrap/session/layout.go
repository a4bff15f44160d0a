package session

import (
	"fmt"
	"time"

	"lineup/internal/lib/glyph"
	"lineup/wrap/display"
)

const (
	minCols, minRows = 24, 8
	// minChildRows is the least in which agents still draw their editor.
	minChildRows = 6
	// Each change of height makes the agent draw itself again, so the panel grows
	// in steps and shrinks late.
	heightStep  = 3
	shrinkDelay = 2 * time.Second
)

type size struct{ cols, rows int }

// layout is how the terminal is divided.
type layout struct {
	window     size
	drawn      size // the window, as the display last heard of it
	height     int  // of the panel
	roomySince time.Time
	mouse      bool // the panel has turned mouse reports on
}

// Resized takes the terminal's new size.
func (s *Session) Resized(cols, rows int) { s.layout.window, s.changed = size{cols, rows}, true }

// ChildSize returns the size of every child's terminal.
func (s *Session) ChildSize() (cols, rows int) {
	return s.layout.drawn.cols, s.layout.drawn.rows - s.layout.height
}

func (s *Session) tooSmall() bool {
	return s.layout.window.cols < minCols || s.layout.window.rows < minRows
}

// leastHeight is nothing for a wrapped shell, until there is something to say.
func (s *Session) leastHeight(rows int) int {
	if c := s.conv; c.home && len(s.convs) == 1 && !c.panel.InUse() && !c.queue.Stopped() && c.shell.owner == nil {
		return 0
	}
	return s.statusRows(rows)
}

func (s *Session) statusRows(rows int) int {
	if s.options.HidePanel || rows < 3 { // a scroll region takes two rows
		return 0
	}
	return 1
}

func (s *Session) draw() {
	if s.view.suspended {
		return
	}
	status := s.currentStatus()
	if s.changed = s.changed || status != s.status; !s.changed || s.display.Busy() {
		return
	}
	s.status, s.changed = status, false
	if s.conv.panel.SetTabs(nil); len(s.convs) > 1 {
		s.conv.panel.SetTabs(s.tabs())
	}
	l := &s.layout
	if height := s.panelHeight(); height != l.height || l.window != l.drawn {
		l.drawn, l.height = l.window, height
		s.display.Layout(l.drawn.cols, l.drawn.rows, height)
		s.resizeChildren()
	}
	frame := s.frame()
	l.mouse = frame.Mouse
	s.display.Draw(frame)
}

func (s *Session) resizeChildren() {
	for _, p := range s.panes {
		if p.screen != s.display.Shown() {
			p.screen.Resize(s.ChildSize())
		}
	}
	for _, c := range s.convs {
		c.agent.Resized()
	}
	s.act(Resize{})
}

func (s *Session) panelHeight() int {
	l, panel := &s.layout, s.conv.panel
	least := s.leastHeight(l.window.rows)
	if s.tooSmall() {
		return least
	}
	most := max(2, min(s.options.MaxHeight, l.window.rows/2, l.window.rows-minChildRows))
	want := panel.Height(s.status, l.window.cols)
	want = min(want+(heightStep-(want-1)%heightStep)%heightStep, most)
	if least == 0 && !panel.IsOpen() {
		want = least
	}
	if want >= l.height || l.height > most {
		l.roomySince = time.Time{}
		return want
	}
	if l.roomySince.IsZero() {
		l.roomySince = s.clock.Now()
	}
	if s.clock.Over(l.roomySince, shrinkDelay) && !panel.Dragging() {
		l.roomySince = time.Time{}
		return want
	}
	return l.height
}

func (s *Session) frame() display.Frame {
	l, panel := &s.layout, s.conv.panel
	switch {
	case l.height == 0:
		return display.Frame{}
	case s.tooSmall():
		message := fmt.Sprintf("too small: needs %dx%d", minCols, minRows)
		return display.Frame{Lines: []string{glyph.Cut(message, l.drawn.cols, "")}}
	}
	drawn := panel.Render(s.status, l.drawn.cols, l.height)
	frame := display.Frame{Lines: drawn.Lines, Keyboard: panel.IsOpen() && !s.status.Suspended, Mouse: drawn.Mouse}
	if drawn.Caret {
		frame.Caret = &display.Position{X: drawn.CaretX, Y: drawn.CaretY}
	}
	return frame
}
