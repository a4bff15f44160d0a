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
	reason string
}

func (e ending) begun() bool { return !e.since.IsZero() }

// Quit ends the session with a status, whatever its children are doing.
func (s *Session) Quit(status int) { s.finish(status) }

// exitIfDone ends the session once its queue has come to rest, unless the user is there.
func (s *Session) exitIfDone(c *conversation) {
	if !c.attention.ran && !c.attention.stopped || c.panel.Draft() != "" || c.panel.Deliberate() || byUser(c.queue.Wait()) {
		return
	}
	switch over, well := s.describe(c).Outcome(); {
	case over && well:
		s.finish(0)
	case over:
		s.end.reason = s.statusOf(c).Text
		s.finish(1)
	}
}

// finish leaves the terminal as the agent or the wrapped shell left it, with every
// block above.
func (s *Session) finish(status int) {
	if s.end.begun() {
		return
	}
	s.end.since, s.end.status = s.clock.Now(), status
	s.reply()
	for _, c := range s.convs {
		if c.launched && c.id != 0 && c.screen.Title() != "" {
			s.display.Tell("\x1b]2;\a") // the agent will have no chance to
		}
		if s.close(c); c.shell.owner == c && !s.wraps(c.shell) {
			s.dropShell(c.shell)
		}
	}
	last := s.convs[0].pane
	if sh := s.convs[0].shell; sh.connecting {
		last = sh.pane
	}
	s.flush()
	s.display.Show(last.screen)
	s.report(unreported)
	s.display.Close()
}

// close leaves what a conversation has not finished with the store.
func (s *Session) close(c *conversation) {
	s.takeBack(c)
	c.note(queue.Observe{Agent: queue.Cut}) // which brings back what is in flight, marked
	s.logEnded(c, queue.Prompt, "cut short", nil)
	s.logEnded(c, queue.Command, "cut short", nil)
	c.record.job.End, s.changed = true, true
	s.saveConversation(c)
	s.dismiss(c)
}

func (s *Session) awaitEnd() {
	if !s.display.AwaitsReply() || s.clock.Over(s.end.since, replyWait) {
		s.act(Exit{s.end.status})
	}
}

// A Summary is what the user should be told once the session is over.
type Summary struct {
	// Stopped says why a queue that was to be waited for did not get to its end.
	Stopped string
	// Unsent holds every line that is not known to have gone out.
	Unsent []string
}

// Summary sums the session up.
func (s *Session) Summary() Summary {
	summary := Summary{Stopped: s.end.reason}
	for _, c := range s.convs {
		for _, row := range c.queue.Waiting() {
			summary.Unsent = append(summary.Unsent, row.Label())
		}
		if draft := c.panel.Draft(); draft != "" {
			summary.Unsent = append(summary.Unsent, draft)
		}
	}
	return summary
}

// Foreground returns the child that matters most, if lineup can no longer serve all.
func (s *Session) Foreground() ChildID {
	if c := s.conv; c.launched {
		return c.id
	}
	return s.conv.shell.id
}

// Salvage returns the actions that a panic has cut off, with the saving of whatever
// has changed since.
func (s *Session) Salvage() []Action {
	for _, c := range s.convs {
		s.close(c)
	}
	return s.actions
}
