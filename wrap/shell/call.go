package shell

import (
	"strings"

	"lineup/shellhooks"
)

// This file holds the shell's requests to start an agent.

func (s *Shell) takeCall() {
	switch call := s.runner.Call(); {
	case call == nil:
	case s.State() == Connecting:
		s.options.Hooks.Report = false
		s.options.Dir = call.Dir
		s.runner.Return(0)
		s.EndBlock()
		s.emit(Connected{Dir: call.Dir, Env: call.Env})
	default:
		s.emit(Called{call})
	}
	if unread := s.runner.Unread(); unread != "" {
		s.emit(KeysReturned{Keys: unread, TypedAt: s.user.keyAt})
	}
}

// Decline has the shell run the program of a call itself.
func (s *Shell) Decline() { s.runner.Decline() }

// Accept takes a call. If the agent is all of its command line, the shell goes back to its
// prompt. Otherwise Accept reports that the shell waits, until Return.
func (s *Shell) Accept(call *shellhooks.Call) (waits bool) {
	waits = s.job != nil || !call.Whole(s.lastRows())
	if waits {
		s.runner.Block()
	} else {
		s.runner.Return(0)
	}
	s.EndBlock()
	return waits
}

// Return gives a waiting shell the agent's exit status.
func (s *Shell) Return(status int) {
	if s.runner != nil {
		s.runner.Return(status)
	}
}

// HoldsKeys reports whether the shell may still hand back keys that were typed ahead of a call.
func (s *Shell) HoldsKeys() bool { return s.runner != nil && s.runner.Answering() }

// lastRows returns the text just above the cursor.
func (s *Shell) lastRows() string {
	const enough = 10
	shadow := s.pane.Screen
	var text strings.Builder
	for y := shadow.Cursor().Y - enough; y < shadow.Cursor().Y; y++ {
		text.WriteString(shadow.Text(y))
	}
	return text.String()
}
