package session

import (
	"slices"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/shellhooks"
)

// A user who has left a line half typed for awayWait is told that it holds up a queue.
const awayWait = 30 * time.Second

// An ownLine follows what the user types at the wrapped shell's prompt.
//
// The shell can set a line aside for a command. But a user who has only paused would
// then type the rest of it into something else, so that happens only off screen.
type ownLine struct {
	begun bool   // a key has been pressed at this prompt
	bare  string // the cursor's row before that
	last  string // the end of the text typed, perhaps ahead of the prompt
}

func (sh *shell) typedOwn(k keys.Key) {
	const enough = 16
	l := &sh.line
	if !l.begun && sh.runner.Stage() == shellhooks.Idle {
		l.begun, l.bare = true, sh.screen.Text(sh.screen.Cursor().Y)
	}
	if l.last += k.Text; !k.IsText() {
		l.last = ""
	}
	l.last = l.last[max(0, len(l.last)-enough):]
}

// halfTyped reports whether the user is looking at a prompt with a line of theirs on it,
// or at a search of the history.
func (s *Session) halfTyped(sh *shell) bool {
	if !s.conv.home || s.conv.shell != sh || sh.runner == nil || sh.runner.Stage() != shellhooks.Idle {
		return false
	}
	l, cursor := sh.line, sh.screen.Cursor()
	last := strings.TrimSpace(l.last)
	return l.begun && !strings.HasPrefix(l.bare+" ", sh.screen.Text(cursor.Y)+" ") ||
		last != "" && strings.HasSuffix(strings.TrimSpace(sh.screen.Span(cursor.Y, 0, cursor.X)), last)
}

func (s *Session) waitsForOwnLine(c *conversation) bool {
	return len(c.queue.Rows()) > 0 && c.queue.Wait() == queue.ForShell && s.halfTyped(c.shell)
}

// heldUpByOwnLine reports whether c waits for such a line or, if it is the shell's own
// conversation, whether any does.
func (s *Session) heldUpByOwnLine(c *conversation) bool {
	return s.waitsForOwnLine(c) || c.home && slices.ContainsFunc(s.convs, s.waitsForOwnLine)
}
