package session

import (
	"fmt"

	"lineup/queue"
)

// This file writes the debug log. Nothing that a user typed or a program printed
// goes into it: only states, numbers and lineup's own words.

func (s *Session) trace(topic string, text func() string) {
	if s.options.Trace {
		s.act(Trace(fmt.Sprintf("%s %-7s %s\n", s.clock.Now().Format("15:04:05.000"), topic, text())))
	}
}

func (s *Session) traceEvent(c *conversation, e queue.Event) {
	s.trace("event", func() string { return fmt.Sprintf("%d: %s", c.number, describe(e)) })
}

func describe(e queue.Event) string {
	switch e := e.(type) {
	case queue.Observe:
		return fmt.Sprintf("agent %s, editor %s, input free: %t", e.Agent, e.Editor, e.InputFree)
	case queue.TurnEnded:
		return "turn ended: " + e.String()
	case queue.CommandEnded:
		return fmt.Sprintf("command ended: %s, status %d", e.How, e.Status)
	case queue.Delivered:
		return fmt.Sprintf("took prompt %d", e)
	case queue.Undelivered:
		return fmt.Sprintf("did not take the prompt; retracted: %t", e.Retracted)
	case queue.Entered:
		return "the user submitted a prompt"
	}
	return fmt.Sprintf("%T", e)
}
