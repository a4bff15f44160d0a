// Package intercept decides who gets each key: the program on screen or lineup.
//
// The program gets every key unless a rule here says otherwise. Where the answer
// depends on something that is about to change, such as an editor that has not
// yet echoed the last key, the key waits, and so do all behind it. That is what
// makes typing far ahead the same as typing slowly.
package intercept

import (
	"slices"
	"strings"
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/queue"
)

const (
	// Text typed in a dialog's first moments is the user's next line, if they
	// submitted one just before it appeared.
	dialogGrace, justSubmitted = 500 * time.Millisecond, 3 * time.Second
	// No key waits longer than this.
	patience = 3 * time.Second
	// A line this long that arrives in one piece is sent as a prompt is, since
	// agents would take it for a paste of someone else's words.
	longLine = 400
)

// A Verdict says what to do with a key.
type Verdict uint8

// The verdicts.
const (
	Wait Verdict = iota // ask again after the next event
	Drop
	ToProgram
	ToPanel
	Capture     // open the input, and give it the key
	TakeWord    // move the slash word from the agent's editor to the input, then give it the key
	TakeDraft   // queue the draft in the agent's editor
	Open        // open the input
	PassOpenKey // close the input, and give the key to the program
	ToggleAuto
	SwitchView
	HoldQueue
	SignalBlock // send the key to the command as the control character that it is
	SuspendLineup
)

func (v Verdict) String() string {
	return [...]string{
		"wait", "dropped", "to the program", "to the panel", "captured", "word taken", "draft taken", "open", "open key passed",
		"auto-queue toggled", "view switched", "queue held", "command signalled", "suspend",
	}[v]
}

// A Scene is what the router needs to know at the moment of a key.
type Scene struct {
	Panel Panel
	Queue Queue
	Agent Agent
	// Block is set while the shell is on screen.
	Block *Block
	// Prompt is set while the user has a wrapped shell to themselves, and Alone if
	// there is no conversation to switch to from there.
	Prompt, Alone bool
}

// Panel describes lineup's own part of the screen.
type Panel struct {
	Open       bool
	Deliberate bool // it was opened by its key
	Idle       bool // the keyboard is in the input, and that is empty
}

// Queue describes the queue.
type Queue struct {
	Words        []string
	CapturesText bool // auto-queue is on and the conversation is busy
	CapturesLine bool // a plain line would queue
	CountingDown bool
}

// Agent describes the agent on screen.
type Agent struct {
	Editor      queue.Editor
	Draft       func() string
	Typing      bool // the editor holds text that it has not echoed yet
	TakesEnter  bool
	Delivering  bool
	Blank       bool // it has not drawn anything yet
	Suspends    bool // Ctrl-Z should stop it
	DialogSince time.Time
	Blocked     bool
}

// A Router holds what earlier keys mean for later ones.
type Router struct {
	keymap *keymap.Map
	clock  *deadline.Clock

	waitingSince time.Time
	submittedAt  time.Time
	panelKeyAt   time.Time
	command      command
}

// NewRouter returns a router that has seen no keys.
func NewRouter(m *keymap.Map, clock *deadline.Clock) *Router { return &Router{keymap: m, clock: clock} }

// Route decides about the first of backlog, which is text, a paste or a press.
func (r *Router) Route(backlog []keys.Key, s Scene) Verdict {
	k := backlog[0]
	v := r.route(backlog, s)
	if v == Wait {
		if r.waitingSince.IsZero() {
			r.waitingSince = r.clock.Now()
		}
		if !r.clock.Over(r.waitingSince, patience) {
			return Wait
		}
		if v = ToProgram; k.IsText() || k.Chord == "enter" || s.Block != nil {
			v = Capture
		}
	}
	r.waitingSince = time.Time{}
	if v == ToPanel || v == Capture || v == TakeWord {
		r.panelKeyAt = k.At
	}
	if k.Chord == "enter" && (v != ToProgram || s.Block == nil && s.Agent.DialogSince.IsZero()) {
		r.submittedAt = r.clock.Now()
	}
	return v
}

func (r *Router) route(backlog []keys.Key, s Scene) Verdict {
	k := backlog[0]
	action := r.keymap.Action(keymap.Anywhere, k.Chord)
	switch {
	case r.endOfSecret(k, s.Block):
		return Drop
	case s.Queue.CountingDown && (k.Chord == "ctrl+c" || k.Chord == "esc"):
		return HoldQueue
	case action == keymap.Open && s.Panel.Deliberate:
		return PassOpenKey
	case action == keymap.Open:
		r.command.granted = false
		return Open
	case s.Prompt && !s.Panel.Open && (action != keymap.Switch || s.Alone):
		return ToProgram
	case action == keymap.ToggleAuto:
		return ToggleAuto
	case s.Block != nil:
		return r.routeBlock(k, action, s)
	case action == keymap.Switch:
		return SwitchView
	case k.Chord == "ctrl+z" && (s.Agent.Suspends || s.Panel.Open):
		return SuspendLineup
	case s.Panel.Open:
		return ToPanel
	case k.IsText():
		return r.routeText(backlog, s)
	case s.Agent.Delivering:
		return Wait
	case k.Chord == "enter":
		return routeEnter(k, s)
	}
	return ToProgram
}

func (r *Router) routeText(backlog []keys.Key, s Scene) Verdict {
	k, a := backlog[0], s.Agent
	switch {
	case a.Editor == queue.Unreadable:
		return ToProgram
	case a.Typing || a.Editor == queue.Draft && !a.Delivering:
		if k.Text != " " || !slices.Contains(s.Queue.Words, a.Draft()) {
			return ToProgram
		}
		if a.Typing {
			return Wait
		}
		return TakeWord
	case !a.DialogSince.IsZero() && !a.Blank:
		if r.meantForInput(k, a) {
			return Capture
		}
		return ToProgram
	}
	opens := s.Queue.CapturesText || opensInput(backlog, s.Queue.Words)
	switch {
	case opens && (a.Editor == queue.Empty || a.Delivering || a.Blank):
		return Capture
	case opens || a.Delivering:
		return Wait
	}
	return ToProgram
}

// meantForInput reports whether text was typed without the user seeing the dialog.
func (r *Router) meantForInput(k keys.Key, a Agent) bool {
	return k.At.Before(a.DialogSince) ||
		a.Blocked && k.At.Sub(a.DialogSince) < dialogGrace && a.DialogSince.Sub(r.submittedAt).Abs() < justSubmitted
}

// opensInput reports whether the text that backlog starts with is lineup's
// even when nothing is busy.
func opensInput(backlog []keys.Key, words []string) bool {
	if first := backlog[0]; first.Kind == keys.Paste || first.Text == "!" {
		return worded(first.Text, words) || strings.HasPrefix(first.Text, "!")
	}
	var line strings.Builder
	for _, k := range backlog {
		if k.Kind != keys.Text {
			return k.Chord == "enter" && slices.Contains(words, line.String())
		}
		line.WriteString(k.Text)
		if line.Len() > longLine || k.Text == " " && worded(line.String(), words) {
			return true
		}
	}
	return false
}

func worded(line string, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		_, ok := queue.CutWord(line, word)
		return ok
	})
}

func routeEnter(k keys.Key, s Scene) Verdict {
	a := s.Agent
	switch {
	case a.Editor == queue.Unreadable:
		return ToProgram
	case a.Typing, a.Editor == queue.Unsettled && !a.Blocked, a.Editor == queue.Draft && !a.TakesEnter:
		return Wait
	case a.Editor != queue.Draft && k.At.Before(a.DialogSince):
		return Drop
	case a.Editor != queue.Draft:
		return ToProgram
	}
	draft := a.Draft()
	if (worded(draft, s.Queue.Words) || s.Queue.CapturesLine) && !strings.HasSuffix(draft, `\`) { // which makes Enter a newline
		return TakeDraft
	}
	return ToProgram
}
