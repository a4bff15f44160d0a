package session

import (
	"slices"
	"time"

	"lineup/queue"
)

// typingPause is how long after a key to the agent the view stays as it is.
const typingPause = 2 * time.Second

// view says which child should be on screen.
type view struct {
	shell      bool      // the agent's shell, and not the agent
	blockDue   bool      // a command has fired, and its block is yet to be shown
	typedAt    time.Time // when the user last typed into the agent's editor
	lastStatus int       // of the block on screen
	unasked    bool      // the input is open only because of that, and has had no key
	suspended  bool
	turn       int     // which conversation is next for a shared shell
	unflushed  []*pane // with finished rows that are not yet in the scrollback
}

// viewed returns the child that has the keyboard when the panel does not.
func (s *Session) viewed() *pane {
	switch {
	case s.editor != nil:
		return s.editor
	case s.view.shell:
		return s.conv.shell.pane
	}
	return s.conv.pane
}

func (s *Session) chooseView() {
	v, c := &s.view, s.conv
	if v.blockDue && s.editor == nil && s.clock.Over(v.typedAt, typingPause) {
		v.shell, v.blockDue, v.lastStatus, s.changed = true, false, 0, true
	}
	if v.shell && s.tooSmall() && c.shell.owner == nil && !c.shell.connecting {
		s.leaveShell()
	}
	switch {
	case v.shell:
		v.unasked = v.unasked || !c.panel.IsOpen()
		c.panel.Open()
	case s.keyboard.keptOpen && c.seen.Editor != queue.Unsettled && c.agent.DialogSince().IsZero():
		s.keyboard.keptOpen = false
		s.closeIdlePanel()
	}
	if s.commandHasKeyboard() {
		c.panel.Yield()
	}
	if s.display.Busy() || v.suspended {
		return
	}
	if !v.blockDue && s.editor == nil {
		s.flush()
	}
	if viewed := s.viewed(); viewed.screen != s.display.Shown() {
		s.display.Show(viewed.screen)
		s.changed = true
	}
}

// release declares the rows above a pane's cursor finished. They are bound for the
// terminal's scrollback, even if the pane is off screen.
func (s *Session) release(p *pane) {
	if p.screen.Settle(); s.display.Shown() != p.screen && !slices.Contains(s.view.unflushed, p) {
		s.view.unflushed = append(s.view.unflushed, p)
	}
}

// retire releases a pane that will not be used again.
func (s *Session) retire(p *pane) {
	s.release(p)
	s.dropPane(p)
}

// flush shows each pane that has released rows, which leaves them with the terminal.
func (s *Session) flush() {
	for _, p := range s.view.unflushed {
		if cols, rows := s.ChildSize(); p.screen != s.display.Shown() {
			p.screen.Resize(cols, rows) // a retired one has missed any change
		}
		s.display.Show(p.screen)
	}
	s.view.unflushed = nil
}

func (s *Session) leaveShell() {
	s.view.shell, s.view.blockDue = false, false
	s.closeIdlePanel()
}

func (s *Session) closeIdlePanel() {
	if p := s.conv.panel; (p.Idle() || s.view.unasked) && !p.Deliberate() {
		p.Close()
		s.changed = true
	}
	s.view.unasked = false
}

// show brings a conversation on screen.
func (s *Session) show(c *conversation) {
	s.conv.panel.Close()
	s.conv, s.changed, s.keyboard.keptOpen = c, true, false
	s.view.shell, s.view.blockDue, s.view.typedAt = !c.home && c.shell.owner == c, false, time.Time{}
}

// switchView goes between an agent and its shell or, in a wrapped shell, round the
// conversations.
func (s *Session) switchView() {
	switch c := s.conv; {
	case c.shell.connecting:
	case s.wrapsShell() && (s.view.shell || c.home || c.shell.owner != c):
		s.show(s.convs[(slices.Index(s.convs, c)+1)%len(s.convs)])
	case s.view.shell:
		c.panel.Close()
		s.leaveShell()
	case c.shell.pane == nil:
		c.panel.Tell("there is no shell yet: start a line with ! to run a command")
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
		s.report(unreported)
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
