package intercept

import (
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
)

const (
	// A command that leaves a line unfinished for this long is asking.
	quietWait = 250 * time.Millisecond
	// The shell changes the terminal's mode too, just after it marks a command's
	// end. A change is the command's only if no such mark follows.
	modeWait = 30 * time.Millisecond
	// A sentence, or a password, is over after a pause this long.
	pause = time.Second
)

// A Block describes the shell and the command in it.
type Block struct {
	Running   bool
	Handshake bool // the shell must get no keys just now
	Hidden    bool // keys are not echoed
	Raw       bool // keys are read as they come
	Blind     bool // it is on another machine, where neither can be seen
	Alternate bool
	MidLine   bool
	OutputAt  time.Time
}

// command is the running command's claim on the keyboard.
type command struct {
	granted     bool // the user gave it the keyboard
	askingSince time.Time
	answering   bool      // the user is part-way through a line to it
	secretAt    time.Time // when that last got a key, if it is not echoed
}

// Watch takes the state of the shell after every event, on screen or not.
func (r *Router) Watch(b Block) {
	c := &r.command
	c.granted = c.granted && (b.Running || b.Handshake)
	c.answering = c.answering && b.Running && b.MidLine
	switch {
	case b.Running && (b.Hidden || b.Raw || b.Alternate || c.answering):
		if c.askingSince.IsZero() {
			c.askingSince = r.clock.Now()
		}
	case b.Running && b.MidLine && r.clock.Over(b.OutputAt, quietWait):
		c.askingSince = b.OutputAt
	default:
		c.askingSince = time.Time{}
	}
}

// Asking reports whether the command wants keys.
func (r *Router) Asking() bool {
	return !r.command.askingSince.IsZero() && r.clock.Over(r.command.askingSince, modeWait)
}

// Grant gives the running command the keyboard.
func (r *Router) Grant() { r.command.granted = true }

// CommandHasKeyboard reports whether a key pressed now would go to the command,
// if the shell is on screen.
func (r *Router) CommandHasKeyboard(p Panel) bool {
	return r.command.granted || r.Asking() && !p.Deliberate && (p.Idle || r.clock.Over(r.panelKeyAt, pause))
}

func (r *Router) routeBlock(k keys.Key, action keymap.Action, s Scene) Verdict {
	b, c := s.Block, &r.command
	midSentence := !s.Panel.Idle && k.At.Sub(r.panelKeyAt) < pause
	mayAsk := b.Running && !midSentence && !s.Panel.Deliberate
	switch signal := k.Chord == "ctrl+c" && s.Panel.Idle || k.Chord == "ctrl+z"; {
	case b.Handshake && (signal || c.granted || action == keymap.Switch):
		return Wait
	case action == keymap.Switch && b.Running:
		c.granted = !c.granted
		return Drop
	case action == keymap.Switch:
		return SwitchView
	case c.granted, mayAsk && r.Asking() && !k.At.Before(c.askingSince):
		c.answer(k, b)
		return ToProgram
	case signal && b.Running:
		return SignalBlock
	case k.Chord == "ctrl+z":
		return SuspendLineup
	case mayAsk && !r.Asking() && (!c.askingSince.IsZero() || b.MidLine && !k.At.Before(b.OutputAt)):
		return Wait // it may be about to count as asking
	}
	return ToPanel
}

// answer notes a key that goes to the command.
func (c *command) answer(k keys.Key, b *Block) {
	mayBeSecret := b.Hidden && !b.Raw || b.Blind && !b.Alternate && !c.granted
	if c.answering, c.secretAt = k.Chord != "enter", (time.Time{}); mayBeSecret && c.answering && k.Chord != "ctrl+c" {
		c.secretAt = k.At
	}
}

// endOfSecret reports whether k is the rest of a password that the command has
// stopped waiting for.
func (r *Router) endOfSecret(k keys.Key, b *Block) bool {
	c := &r.command
	if c.secretAt.IsZero() || b != nil && b.Running && (b.Hidden || b.Blind && c.answering) {
		return false
	}
	if k.At.Sub(c.secretAt) >= pause || !k.IsText() && k.Chord != "enter" && k.Chord != "backspace" {
		c.secretAt = time.Time{}
		return false
	}
	if c.secretAt = k.At; k.Chord == "enter" {
		c.secretAt = time.Time{}
	}
	return true
}
