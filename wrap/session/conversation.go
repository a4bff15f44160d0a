package session

import (
	"fmt"
	"time"

	"lineup/prompt"
	"lineup/queue"
	"lineup/wrap/agent"
	"lineup/wrap/vt"
)

// countdown is how long the user has, after interrupting a command, to stop the
// rest of the queue too.
const countdown = 3 * time.Second

// A conversation is one running agent with its queue.
type conversation struct {
	*pane
	agent *agent.Agent
	queue *queue.Queue
	panel *prompt.Panel

	seen          queue.Observe
	sending       queue.Row // the prompt that fired last
	interruptedAt time.Time
}

func (s *Session) newConversation(p *pane) *conversation {
	q := queue.New(s.options.Queue)
	return &conversation{
		pane:  p,
		agent: agent.New(s.options.Profile, p.screen, &s.clock),
		queue: q,
		panel: prompt.New(q, s.options.Keymap, s.options.Theme, &s.clock),
	}
}

// step gives the queue an event, and shows why if it is refused.
func (c *conversation) step(e queue.Event) error {
	err := c.queue.Step(e)
	if err != nil {
		c.panel.Warn(err.Error())
	}
	return err
}

// note gives the queue an event that it cannot refuse.
func (c *conversation) note(e queue.Event) { _ = c.step(e) }

func (s *Session) agentToken(t *vt.Token) (shows bool) {
	c := s.conv
	if t.Kind != vt.OSC {
		c.agent.Drawing()
		return true
	}
	switch number, body := t.Command(); {
	case number == agent.StatusCommand && string(body) == "?":
		s.send(c.id, agent.ProbeAnswer)
		return false // the terminal's answer too would land in the agent's editor
	case number == agent.StatusCommand:
		s.trace("report", agent.Redact(body))
		c.agent.Report(body)
	case number == "0" || number == "2":
		return !s.options.HideTitle
	}
	return true
}

// advanceConversation reports whether anything happened.
func (s *Session) advanceConversation() bool {
	c := s.conv
	events, keys := c.agent.Advance()
	s.send(c.id, string(keys))
	for _, e := range events {
		if typed, ok := e.(queue.Typed); ok {
			c.panel.Remember(queue.Row{Text: string(typed)})
		}
		s.trace("agent", describe(e))
		c.note(e)
	}
	seen := queue.Observe{
		Agent: c.agent.State(), Editor: c.agent.Editor(),
		InputFree: c.panel.InputEmpty() && s.editor == nil && !s.tooSmall(),
	}
	if seen != c.seen {
		s.changed, c.seen = true, seen
		s.trace("seen", describe(seen))
	}
	c.note(seen)
	if c.queue.CountingDown() && s.clock.Over(c.interruptedAt, countdown) {
		c.note(queue.CountdownOver{})
	}
	fired := c.queue.Fired()
	for _, row := range fired {
		s.fire(row)
	}
	return len(events)+len(fired) > 0
}

func (s *Session) fire(row queue.Row) {
	c := s.conv
	s.trace("fire", fmt.Sprintf("%s %d, %d bytes", row.Kind, row.ID, len(row.Text)))
	if row.Pace == queue.Forced {
		c.agent.GoOn()
	}
	if row.Kind == queue.Command {
		s.run(row.Text)
		return
	}
	c.sending = row
	c.agent.Deliver(row)
	s.view.blockDue = false
	if s.view.shell && !s.commandHasKeyboard() {
		s.leaveShell()
	}
}

// delivering reports whether lineup is typing into the agent, or is about to.
func (c *conversation) delivering() bool {
	rows := c.queue.Rows()
	urgent := len(rows) > 0 && rows[0].Pace != queue.InTurn && rows[0].Kind == queue.Prompt
	return c.agent.Delivering() || urgent && c.queue.Wait() == queue.ForScreen
}
