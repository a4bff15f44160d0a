package agent

import (
	"strings"
	"unicode/utf8"

	"lineup/queue"
)

const (
	backspaceKey = "\x7f"
	deleteKey    = "\x1b[3~"
)

// Draft returns the text in the agent's editor, and whether that is exactly what the
// agent would submit. It is never exact while it holds the prompt of a row that is
// still queued, so that it cannot become a second row.
func (a *Agent) Draft() (text string, exact bool) {
	shown := a.sight.editor
	typed := a.typing.mirror.String()
	switch {
	case a.Typing():
		return typed, true
	case shown.Shell || strings.Contains(shown.Text(), "[Image") || a.holdsUndelivered():
		return shown.Text(), false
	case a.mirrorsDraft():
		return typed, true
	default:
		// The screen cannot tell a newline from a wrap.
		return shown.Text(), len(shown.Lines) == 1 && shown.Complete()
	}
}

// MayHoldDraft reports whether the editor has a draft, or had one before the frame that is
// being drawn.
func (a *Agent) MayHoldDraft() bool {
	if editor := a.Editor(); editor != queue.Unsettled {
		return editor == queue.Draft
	}
	return a.sight.editor.Text() != "" || a.typing.mirror.Len() > 0
}

// mirrorsDraft reports whether the screen confirms what the user is known to have typed.
func (a *Agent) mirrorsDraft() bool {
	shown := a.sight.editor
	typed := a.typing.mirror.String()
	if typed == "" || !shown.ShowsTyped(typed) {
		return false
	}
	// After an unknown key, the mirror is needed only to tell where the lines end.
	return !a.typing.inexact || (len(shown.Lines) > 1 && shown.Complete())
}

// Erase deletes the draft, wherever its caret is. Keys that clear a draft at
// once also cancel a turn, so it goes a character at a time.
func (a *Agent) Erase(draft string) {
	count := utf8.RuneCountInString(draft) + 3*strings.Count(draft, "\t") // a tab may be four spaces
	if !a.sight.editor.Scrolled && !a.Typing() {
		width, _ := a.screen.Size()
		count = min(count, width*len(a.sight.editor.Lines)) // a long paste goes as one character
	}
	count++ // a space after the last word does not show

	a.send(strings.Repeat(backspaceKey, count))
	a.send(strings.Repeat(deleteKey, count))
	a.awaitEmpty(awaitingErase)
}
