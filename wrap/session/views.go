package session

import (
	"time"

	"lineup/queue"
)

// typingPause is how long after a key to the agent the view stays as it is.
const typingPause = 2 * time.Second

// view says which child should be on screen.
type view struct {
	shell      bool
	blockDue   bool      // a command has fired, and its block is yet to be shown
	typedAt    time.Time // when the user last typed into the agent's editor
	lastStatus int       // of the block on screen
	suspended  bool
}

// viewed returns the child that has the keyboard when the panel does not.
func (s *Session) viewed() *pane {
	switch {
	case s.editor != nil:
		return s.editor
	case s.view.shell:
		return s.shell.pane
	}
	return s.conv.pane
}

func (s *Session) chooseView() {
	v, c := &s.view, s.conv
	if v.blockDue && s.editor == nil && s.clock.Over(v.typedAt, typingPause) {
		v.shell, v.blockDue, v.lastStatus, s.changed = true, false, 0, true
	}
	if v.shell && s.tooSmall() && !s.shell.busy {
		s.leaveShell()
	}
	if v.shell {
		c.panel.Open()
	} else if s.keyboard.keptOpen && c.seen.Editor != queue.Unsettled && c.agent.DialogSince().IsZero() {
		s.keyboard.keptOpen = false
		s.closeIdlePanel()
	}
	if s.display.Busy() || v.suspended {
		return
	}
	if s.shell.unflushed && !v.blockDue && s.editor == nil {
		s.flushBlocks()
	}
	if viewed := s.viewed(); viewed.screen != s.display.Shown() {
		s.display.Show(viewed.screen)
		s.changed = true
	}
}

// flushBlocks shows the shell, from where its blocks go to the scrollback.
func (s *Session) flushBlocks() {
	s.display.Show(s.shell.screen)
	s.shell.unflushed = false
}

func (s *Session) leaveShell() {
	s.view.shell, s.view.blockDue = false, false
	s.closeIdlePanel()
}

func (s *Session) closeIdlePanel() {
	if p := s.conv.panel; p.Idle() && !p.Deliberate() {
		p.Close()
		s.changed = true
	}
}

func (s *Session) switchView() {
	switch {
	case s.view.shell:
		s.conv.panel.Close()
		s.leaveShell()
	case s.shell.pane == nil:
		s.conv.panel.Tell("there is no shell yet: start a line with ! to run a command")
	default:
		s.view.shell, s.view.blockDue = true, false
	}
}

// Suspend gives the terminal back, as Ctrl-Z does.
func (s *Session) Suspend() {
	s.changed = true
	if !s.options.JobControl {
		s.conv.panel.Tell("lineup cannot be suspended here: no shell would bring it back")
		return
	}
	if !s.view.suspended && !s.end.begun() {
		s.view.suspended = true
		s.display.Suspend()
		s.act(Suspend{})
	}
}

// Continued takes the terminal again after a Suspend.
func (s *Session) Continued(cols, rows int) {
	l := &s.layout
	s.view.suspended, s.changed = false, true
	l.window, l.drawn, l.height = size{cols, rows}, size{cols, rows}, s.leastHeight(rows)
	s.display.Resume(cols, rows, l.height)
	s.resizeChildren()
	s.display.Show(s.viewed().screen)
}
