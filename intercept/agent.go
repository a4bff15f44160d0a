package intercept

import (
	"slices"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

// This file routes keys while the agent is on screen and the panel is closed.

const (
	// Text typed in a dialog's first dialogGrace is the user's next line, if they submitted
	// one within justSubmitted of its appearing.
	dialogGrace   = 500 * time.Millisecond
	justSubmitted = 3 * time.Second
	// A line this long that arrives in one piece is sent as a prompt is, since agents would
	// take it for a paste of someone else's words.
	longLine = 400
)

func (r *Router) decideAtAgent(backlog []keys.Key, s Scene) Verdict {
	verdict := r.decideKey(backlog, s)
	if verdict == ToProgram && r.aside {
		return Aside
	}
	return verdict
}

func (r *Router) decideKey(backlog []keys.Key, s Scene) Verdict {
	k := backlog[0]
	emptyEditor := s.Agent.Editor == queue.Empty && !s.Agent.hasDialog()
	switch {
	case s.Agent.redrawing() && dependsOnEditor(k, s):
		return Wait
	case k.IsText():
		return r.decideText(backlog, s)
	case s.Agent.Delivering:
		return Wait
	case k.Chord == "enter":
		return r.decideEnter(k, s)
	case k.Chord == "tab" && startsOwnWord(s):
		return decideTab(s.Agent)
	case k.Chord == "up" && s.Queue.HasRows && emptyEditor:
		return OpenRows
	}
	return ToProgram
}

// dependsOnEditor reports whether k is the agent's or lineup's according to what the editor
// holds. Enter, and text that would be queued, have their own rules for that.
func dependsOnEditor(k keys.Key, s Scene) bool {
	switch {
	case s.BringsImages, k.Chord == "tab":
		return true
	case k.Chord == "up":
		return s.Queue.HasRows
	case k.Text == " ":
		return s.Queue.Syntax.IsWord(s.Agent.Draft())
	}
	return false
}

func (r *Router) decideText(backlog []keys.Key, s Scene) Verdict {
	k := backlog[0]
	a := s.Agent
	hasDraft := a.Typing || (a.Editor == queue.Draft && !a.Delivering)
	switch {
	case a.Editor == queue.Unreadable:
		return ToProgram
	case hasDraft:
		return decideInDraft(k, s)
	case a.hasDialog() && !a.Blank:
		if r.typedBlind(k, a) {
			return ToPanel
		}
		return ToProgram
	}
	forLineup := s.Queue.Captures || opensInput(backlog, s.Queue.Syntax)
	noDraftCanShow := a.Editor == queue.Empty || a.Delivering || a.Blank
	switch {
	case forLineup && a.Editor == queue.Empty && !a.Delivering && opensMenu(backlog, s.Queue.Syntax):
		return ToProgram
	case forLineup && a.Delivering && opensMenu(backlog, s.Queue.Syntax):
		return Wait
	case forLineup && noDraftCanShow:
		return ToPanel
	case forLineup, a.Delivering:
		return Wait
	}
	return ToProgram
}

// opensMenu reports whether the text that backlog starts with is one of the agent's slash
// commands. That is typed in its own editor, busy or not, so that its menu works.
func opensMenu(backlog []keys.Key, syntax row.Syntax) bool {
	text := backlog[0].Text
	word, _, _ := strings.Cut(text, " ")
	isCommand := strings.LastIndexByte(word, '/') == 0 // a pasted path has more slashes
	isOneShortLine := len(text) <= longLine && !strings.ContainsAny(text, "\r\n")
	return isCommand && isOneShortLine && !opensInput(backlog, syntax)
}

// decideInPanel leaves every key to the open panel, except a slash command that is started in
// an input that the user did not ask for, and has typed nothing in.
func decideInPanel(backlog []keys.Key, s Scene) Verdict {
	unused := s.Panel.Idle && !s.Panel.Deliberate
	switch {
	case !unused || s.OwnShell || !opensMenu(backlog, s.Queue.Syntax):
		return ToPanel
	case s.Agent.redrawing():
		return Wait
	case s.Agent.Editor == queue.Empty && !s.Agent.hasDialog():
		return CloseInput
	}
	return ToPanel
}

// startsOwnWord reports whether the agent's editor holds the start of one of lineup's words.
func startsOwnWord(s Scene) bool {
	if hasDraft := s.Agent.Typing || s.Agent.Editor == queue.Draft; !hasDraft {
		return false
	}
	draft := s.Agent.Draft()
	startsSo := func(word string) bool { return strings.HasPrefix(word, draft) }
	return len(draft) > len("/") && slices.ContainsFunc(s.Queue.Syntax.Words(), startsSo)
}

// decideTab lets lineup complete its word, unless the agent has something to offer.
func decideTab(a Agent) Verdict {
	switch {
	case a.Typing, a.Command() == Undecided:
		return Wait
	case a.MenuShows():
		return ToProgram
	}
	return TakeWord
}

// decideInDraft leaves the user's draft to the agent, until it turns out to be one of
// lineup's words.
func decideInDraft(k keys.Key, s Scene) Verdict {
	switch {
	case k.Text != " " || !s.Queue.Syntax.IsWord(s.Agent.Draft()):
		return ToProgram
	case s.Agent.Typing:
		return Wait
	}
	return TakeWord
}

// typedBlind reports whether text was typed without the user seeing the dialog.
func (r *Router) typedBlind(k keys.Key, a Agent) bool {
	if k.At.Before(a.DialogSince) {
		return true
	}
	dialogIsNew := k.At.Sub(a.DialogSince) < dialogGrace
	wasTypingLines := a.DialogSince.Sub(r.submittedAt).Abs() < justSubmitted
	return a.Blocked && dialogIsNew && wasTypingLines
}

// opensInput reports whether the text that backlog starts with is lineup's even when
// nothing is busy.
func opensInput(backlog []keys.Key, syntax row.Syntax) bool {
	if first := backlog[0]; first.Kind == keys.Paste || first.Text == row.Bang {
		return syntax.Claims(first.Text)
	}
	var line strings.Builder
	for _, k := range backlog {
		if k.Kind != keys.Text {
			return k.Chord == "enter" && syntax.IsWord(line.String())
		}
		line.WriteString(k.Text)
		if line.Len() > longLine || (k.Text == " " && syntax.StartsWithWord(line.String())) {
			return true
		}
	}
	return false
}

func (r *Router) decideEnter(k keys.Key, s Scene) Verdict {
	a := s.Agent
	switch {
	case a.Editor == queue.Unreadable:
		return ToProgram
	case a.Typing, a.Editor == queue.Unsettled && !a.Blocked, a.Editor == queue.Draft && !a.TakesEnter:
		return Wait
	case a.Editor != queue.Draft && k.At.Before(a.DialogSince):
		return Drop
	case a.Editor != queue.Draft, r.aside: // an immediate command's dialog may look like the editor
		return ToProgram
	}
	draft := a.Draft()
	makesNewline := strings.HasSuffix(draft, `\`)
	switch {
	case makesNewline:
		return ToProgram
	case s.Queue.Syntax.StartsWithWord(draft):
		return TakeDraft
	case !s.Queue.Busy:
		return ToProgram
	}
	switch command := a.Command(); {
	case command == Undecided:
		return Wait
	case command == Immediate:
		return Aside
	case !s.Queue.Captures:
		return ToProgram
	case command == Unmatched:
		return Wait
	case command == Partial && !k.At.Equal(r.completedAt):
		return CompleteCommand
	}
	return TakeDraft
}
