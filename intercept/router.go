// Package intercept decides who gets each key: the program on screen or lineup.
//
// The program gets every key unless a rule here says otherwise. Where the answer depends on
// something that is about to change, such as an editor that has not yet echoed the last
// key, the key waits, and so do all behind it. That is what makes typing far ahead the
// same as typing slowly.
package intercept

import (
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/queue"
)

//go:generate go tool stringer -type Verdict -linecomment -output verdict_string.go

// No key waits longer than patience.
const patience = 3 * time.Second

// A Verdict says what to do with a key.
type Verdict uint8

const (
	// Wait asks again after the next event.
	Wait Verdict = iota // wait
	// Drop gives the key to nobody.
	Drop // dropped
	// ToProgram gives it to the program on screen.
	ToProgram // to the program
	// ToPanel gives it to the panel, and opens the input if need be.
	ToPanel // to the panel
	// ToInput is ToPanel for the start of a sentence, which takes the keyboard off the rows.
	ToInput // to the input
	// Aside gives it to the agent, for an immediate command or its dialog. The turn goes on.
	Aside // to the agent, aside
	// CompleteCommand has the agent complete its slash command. The key is then routed again.
	CompleteCommand // command completed
	// CloseInput closes an empty input. The key is then routed again.
	CloseInput // input closed
	// TakeWord first moves lineup's slash word from the agent's editor to the input.
	TakeWord // word taken
	// TakeDraft queues the draft in the agent's editor.
	TakeDraft // draft taken
	// Open opens the input.
	Open // open
	// OpenRows opens the panel on the last row.
	OpenRows // rows opened
	// PassOpenKey closes the input, and gives the key to the program.
	PassOpenKey // open key passed
	// ToggleAuto switches auto-queue.
	ToggleAuto // auto-queue toggled
	// SwitchView shows the shell, the agent or the next conversation.
	SwitchView // view switched
	// ToggleGrant gives the running command the keyboard, or takes it back.
	ToggleGrant // keyboard given or taken back
	// HoldQueue ends a countdown in a hold.
	HoldQueue // queue held
	// SignalCommand sends the key to the command as the control character that it is.
	SignalCommand // command signalled
	// SuspendLineup does what Ctrl-Z does to any program.
	SuspendLineup // suspend
)

// A Router holds what earlier keys mean for later ones.
type Router struct {
	keymap *keymap.Map
	clock  *deadline.Clock

	waitingSince time.Time // of the key at hand, if it has had to wait
	submittedAt  time.Time // when the user last submitted a line
	panelKeyAt   time.Time // when the panel last got a key
	secretKeyAt  time.Time // when a password that is not finished last got a key
	completedAt  time.Time // of the last Enter for which a command was completed
	// aside is set from an immediate command until the agent's editor is seen empty again.
	aside bool
	// pasteGoes is where the last paste went.
	pasteGoes Verdict
}

// NewRouter returns a router that has seen no keys.
func NewRouter(m *keymap.Map, clock *deadline.Clock) *Router {
	return &Router{keymap: m, clock: clock}
}

// Route decides about the first of backlog, which is text, a paste or a press.
func (r *Router) Route(backlog []keys.Key, s Scene) Verdict {
	k := backlog[0]
	if k.Continues() { // a huge paste comes in parts, and the scene may change between them
		return r.pasteGoes
	}
	if s.Agent.Editor == queue.Empty || s.Agent.Blocked {
		r.aside = false
	}
	verdict := r.decide(backlog, s)
	if verdict == ToPanel && s.Panel.OnRows {
		verdict = r.decideOnRows(backlog)
	}
	if verdict == Wait {
		if r.waitingSince.IsZero() {
			r.waitingSince = r.clock.Now()
		}
		if !r.clock.ElapsedOrWake(r.waitingSince, patience) {
			return Wait
		}
		verdict = safestFor(k, s)
	}
	r.waitingSince = time.Time{}
	r.remember(k, verdict, s)
	return verdict
}

// safestFor returns where a key does the least harm, once it can wait no longer.
func safestFor(k keys.Key, s Scene) Verdict {
	if k.IsText() || k.Chord == "enter" || s.Block != nil || s.Panel.OnRows {
		return ToPanel
	}
	return ToProgram
}

func (r *Router) remember(k keys.Key, verdict Verdict, s Scene) {
	switch verdict {
	case ToPanel, ToInput, TakeWord:
		r.panelKeyAt = k.At
	case Aside:
		r.aside = true
	case CompleteCommand:
		r.completedAt = k.At
	default:
	}
	if k.Kind == keys.Paste {
		r.pasteGoes = forRestOfPaste(verdict)
	}
	answers := verdict == ToProgram && (s.Block != nil || s.Agent.hasDialog())
	if k.Chord == "enter" && !answers {
		r.submittedAt = r.clock.Now()
	}
	r.followSecret(k, verdict, s.Block)
}

// forRestOfPaste returns a verdict without what it does only once.
func forRestOfPaste(first Verdict) Verdict {
	if first == ToInput || first == TakeWord {
		return ToPanel
	}
	return first
}

func (r *Router) decide(backlog []keys.Key, s Scene) Verdict {
	k := backlog[0]
	action := r.keymap.Action(keymap.Anywhere, k.Chord)
	switches := action == keymap.Switch && !s.Alone
	switch {
	case s.Block != nil && !s.Block.Checked:
		return Wait
	case r.restOfSecret(k, s.Block):
		return Drop
	case s.Queue.CountingDown && (k.Chord == "ctrl+c" || k.Chord == "esc"):
		return HoldQueue
	case action == keymap.Open && s.Panel.Deliberate:
		return PassOpenKey
	case action == keymap.Open:
		return Open
	case s.OwnShell && !s.Panel.Open && !switches:
		return ToProgram
	case action == keymap.ToggleAuto:
		return ToggleAuto
	case s.Block != nil:
		return r.decideInBlock(k, action, s)
	case action == keymap.Switch:
		return SwitchView
	case k.Chord == "ctrl+z" && (s.Panel.Open || s.Agent.Suspends == Yes):
		return SuspendLineup
	case k.Chord == "ctrl+z" && s.Agent.Suspends == NotYetKnown:
		return Wait
	case s.Panel.Open:
		return decideInPanel(backlog, s)
	}
	return r.decideAtAgent(backlog, s)
}
