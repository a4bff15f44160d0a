package session

import (
	"time"

	"lineup/queue"
)

// replyWait bounds the wait for the answer to a query of lineup's own, which
// would otherwise be typed into whatever runs next.
const replyWait = 200 * time.Millisecond

type ending struct {
	since  time.Time
	status int
}

func (e ending) begun() bool { return !e.since.IsZero() }

// finish leaves the terminal as the agent left it, with every block above.
func (s *Session) finish(status int) {
	if s.end.begun() {
		return
	}
	s.end = ending{s.clock.Now(), status}
	if s.shell.busy {
		s.forgetShell()
	}
	if s.shell.unflushed {
		s.flushBlocks()
	}
	s.display.Show(s.conv.screen)
	s.display.Close()
}

func (s *Session) awaitEnd() {
	if !s.display.AwaitsReply() || s.clock.Over(s.end.since, replyWait) {
		s.act(Exit{s.end.status})
	}
}

// Unsent returns every line that has not gone out, as it would be typed.
func (s *Session) Unsent() (lines []string) {
	c := s.conv
	add := func(row queue.Row) { lines = append(lines, row.Line()) }
	if c.agent.Delivering() && !c.agent.Entered() {
		add(c.sending)
	}
	if head, lent := c.queue.Lent(); lent {
		add(head)
	}
	for _, row := range c.queue.Rows() {
		add(row)
	}
	if draft := c.panel.Draft(); draft != "" {
		lines = append(lines, draft)
	}
	return lines
}
