package shell

import (
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/shellhooks"
)

// This file follows the user's own use of a wrapped shell.

type user struct {
	watching bool // the shell's prompt is on screen
	running  bool // the shell is running something of theirs
	lastKey  keys.Chord
	keyAt    time.Time
	line     ownLine
}

// An ownLine is what the user has typed at the prompt.
//
// The shell can set a line aside for a command. But a user who has only paused would then
// type the rest of it into something else, so that happens only off screen.
type ownLine struct {
	begun      bool   // a key has been pressed at this prompt
	barePrompt string // the cursor's row before that
	end        string // the last of the text typed, perhaps ahead of the prompt
}

func (l *ownLine) forgetPrompt() { l.begun = false }

// SetWatched says whether the user is looking at the shell's own prompt.
func (s *Shell) SetWatched(watching bool) { s.user.watching = watching }

// TypedAt returns when the user last typed at the shell.
func (s *Shell) TypedAt() time.Time { return s.user.keyAt }

// Type gives a key to the user's prompt, or to a command of their own.
func (s *Shell) Type(k keys.Key) {
	pressed := k.IsText() || k.Kind == keys.Press
	if pressed && s.runner != nil {
		s.runner.Typed(endsLine(k.Chord))
		s.followLine(k)
		s.user.lastKey = k.Chord
		s.user.keyAt = k.At
	}
	s.pane.Press(k)
}

func endsLine(chord keys.Chord) bool {
	return chord == "enter" || chord == "ctrl+j" || chord == "ctrl+c" || chord == "ctrl+z"
}

func (s *Shell) followLine(k keys.Key) {
	const enough = 16
	line := &s.user.line
	if !line.begun && s.runner.Stage() == shellhooks.Idle {
		line.begun = true
		line.barePrompt = s.pane.Screen.Text(s.pane.Screen.Cursor().Y)
	}
	if !k.IsText() {
		line.end = ""
		return
	}
	line.end += k.Text
	line.end = line.end[max(0, len(line.end)-enough):]
}

// HalfTyped reports whether the user is looking at a prompt with a line of theirs on it,
// or at a search of the history.
func (s *Shell) HalfTyped() bool {
	if !s.user.watching || s.runner == nil || s.runner.Stage() != shellhooks.Idle {
		return false
	}
	line := s.user.line
	shadow := s.pane.Screen
	cursor := shadow.Cursor()
	if line.begun && !strings.HasPrefix(line.barePrompt+" ", shadow.Text(cursor.Y)+" ") {
		return true
	}
	typed := strings.TrimSpace(line.end)
	return typed != "" && strings.HasSuffix(strings.TrimSpace(shadow.Span(cursor.Y, 0, cursor.X)), typed)
}

// followUser notices how a command of the user's own ends.
func (s *Shell) followUser() {
	u := &s.user
	running := s.runner.Stage() == shellhooks.Engaged
	ended := u.running && !running && s.job == nil
	u.running = running
	if ended && (u.lastKey == "ctrl+c" || u.lastKey == "ctrl+z") {
		s.emit(UserInterrupted{Suspended: u.lastKey == "ctrl+z"})
	}
}
