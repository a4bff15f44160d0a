package session

import (
	"fmt"

	"lineup/queue"
)

// This file writes the debug log. Nothing that a user typed or a program printed
// goes into it: only states, numbers and lineup's own words.

func (s *Session) trace(topic, text string) {
	if s.options.Trace {
		s.act(Trace(fmt.Sprintf("%s %-7s %s\n", s.clock.Now().Format("15:04:05.000"), topic, text)))
	}
}

func describe(e queue.Event) string {
	switch e := e.(type) {
	case queue.Observe:
		return fmt.Sprintf("agent %s, editor %s, input free: %t", e.Agent, e.Editor, e.InputFree)
	case queue.TurnEnded:
		return "turn ended: " + e.String()
	case queue.CommandEnded:
		return "command ended: " + e.String()
	case queue.Delivered:
		return fmt.Sprintf("took prompt %d", e)
	case queue.Undelivered:
		return fmt.Sprintf("did not take the prompt; retracted: %t", e.Retracted)
	case queue.Typed:
		return "the user submitted a prompt"
	}
	return fmt.Sprintf("%T", e)
}
