package intercept

import (
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
)

// This file routes keys while the shell is on screen. They join the queue, unless the
// command is reading and they are meant for it.

// A burst of typing is over after a pause this long.
const pause = time.Second

func (r *Router) decideInBlock(k keys.Key, action keymap.Action, s Scene) Verdict {
	b := s.Block
	signals := k.Chord == "ctrl+z" || (k.Chord == "ctrl+c" && s.Panel.Idle)
	switch {
	case b.Phase == Handshake && (signals || b.Granted || action == keymap.Switch):
		return Wait
	case action == keymap.Switch && b.Phase == Running:
		return ToggleGrant
	case action == keymap.Switch:
		return SwitchView
	case r.meantForCommand(k.At, s.Panel, b):
		return ToProgram
	case signals && b.Phase == Running:
		return SignalCommand
	case k.Chord == "ctrl+z":
		return SuspendLineup
	case s.Panel.Editing && b.Reads == Password && !s.Panel.Deliberate && r.savesEdit(k):
		return Drop // the password may have run on into the row
	}
	return ToPanel
}

func (r *Router) savesEdit(k keys.Key) bool {
	return k.Chord == "enter" || r.keymap.Action(keymap.InInput, k.Chord) == keymap.SendNow
}

// meantForCommand reports whether a key that is typed at t is for the command.
func (r *Router) meantForCommand(t time.Time, p Panel, b *Block) bool {
	stillTyping := t.Sub(r.panelKeyAt) < pause
	switch {
	case b.Granted:
		return true
	case b.Reads == Nothing, p.Deliberate, t.Before(b.Since):
		return false
	case b.Reads == Password:
		// A sentence does no harm as a password, but a password must not end up in a sentence.
		return p.Idle || !stillTyping
	}
	// Here the harm is the other way round: "you should…" would be read as yes.
	return !p.Composing && !stillTyping
}

// CommandHasKeyboard reports whether a key pressed now would go to the command.
func (r *Router) CommandHasKeyboard(p Panel, b Block) bool {
	if b.Reads != Nothing {
		r.clock.ElapsedOrWake(r.panelKeyAt, pause) // the answer may change then
	}
	return r.meantForCommand(r.clock.Now(), p, &b)
}

// ExpectQuestion notes that the line which the user has just submitted is running at once.
// What they type next may well be its answer.
func (r *Router) ExpectQuestion() { r.panelKeyAt = time.Time{} }

// followSecret notes whether the user is part-way through a password.
func (r *Router) followSecret(k keys.Key, verdict Verdict, b *Block) {
	toPassword := verdict == ToProgram && b.readsSecret()
	dropped := verdict == Drop && !r.secretKeyAt.IsZero()
	r.secretKeyAt = time.Time{}
	if (toPassword || dropped) && k.Chord != "enter" && k.Chord != "ctrl+c" {
		r.secretKeyAt = k.At
	}
}

// restOfSecret reports whether k continues a password that the command has stopped reading.
func (r *Router) restOfSecret(k keys.Key, b *Block) bool {
	if r.secretKeyAt.IsZero() || b.readsSecret() {
		return false
	}
	partOfLine := k.IsText() || k.Chord == "enter" || k.Chord == "backspace"
	return partOfLine && k.At.Sub(r.secretKeyAt) < pause
}
