package agent

import (
	"time"

	"lineup/intercept/keys"
	"lineup/prompt/editor"
	"lineup/queue"
	"lineup/wrap/agent/profile"
)

const (
	// A key has had its effect once the screen shows it. Failing that, it has had it
	// after drawnWait, or after echoWait if the agent seems to be behind.
	drawnWait = 250 * time.Millisecond
	echoWait  = 2 * time.Second
	// Keys closer together than this look like a paste to some agents.
	burstInterval = 15 * time.Millisecond
)

// typing mirrors what the user types into the agent's editor. The screen lags
// behind the keys and cannot tell a newline from a wrap; the mirror can.
type typing struct {
	mirror editor.Buffer
	// inexact is set once a key was pressed whose effect on the draft is not known.
	inexact bool
	// burst is set if the text came faster than anyone types.
	burst bool

	echo     echo
	lastKey  moment
	echoedAt time.Time

	// unread stands in for all the above with a program whose editor cannot be read.
	unread unreadEditor
}

// echo says whether the screen has caught up with the last key.
type echo uint8

const (
	echoed         echo = iota
	draftStayed         // the key was Enter, and the draft is still there
	awaitingKey         // the key may not change the screen at all
	awaitingChange      // the key changes the text
	awaitingSubmit      // the key was Enter
	awaitingErase       // the keys were lineup's, and leave the editor empty
)

// unreadEditor says what the user has done to an editor that cannot be read.
type unreadEditor uint8

const (
	untouched    unreadEditor = iota
	typedInto                 // it may hold a draft
	enterPressed              // it is empty again if a turn starts
)

// A moment is how things stood when keys were sent.
type moment struct {
	at     time.Time
	frames int
	editor profile.Editor
}

func (a *Agent) thisMoment() moment {
	return moment{at: a.clock.Now(), frames: a.sight.frames, editor: a.sight.editor}
}

func (a *Agent) drewSince(m moment) bool {
	return a.sight.frames > m.frames
}

func (a *Agent) editorChangedSince(m moment) bool {
	return !a.sight.editor.Same(m.editor)
}

func (t *typing) awaitsEcho() bool {
	return t.echo != echoed && t.echo != draftStayed
}

func (t *typing) nothingTyped() bool {
	return !t.inexact && t.mirror.Len() == 0
}

func (t *typing) caretAtEnd() bool {
	return !t.inexact && t.mirror.Caret() == t.mirror.Len()
}

func (t *typing) clearMirror() {
	t.mirror.Reset("")
	t.inexact = false
}

// Typed notes a key of the user's that is being sent to the agent.
func (a *Agent) Typed(k keys.Key) {
	scrollsBack := k.Pointer.Action == keys.WheelUp || k.Chord == "pgup"
	if scrollsBack && a.screen.Alternate() {
		a.turn.scrolled = true
	}
	if !k.IsText() && k.Kind != keys.Press {
		return
	}

	a.turn.touched = a.turn.phase != betweenTurns
	a.yieldToUser(k)
	switch {
	case !a.profile.Known():
		a.typedUnread(k)
	case !a.sight.editor.Showing && !a.DialogSince().IsZero():
		a.typedInDialog(k)
	case k.Chord == "enter":
		a.typedEnter()
	default:
		a.typedInEditor(k)
	}
}

func (a *Agent) typedUnread(k keys.Key) {
	t := &a.typing
	switch {
	case t.unread == untouched && a.records.blocked(): // the key answers a dialog
	case k.Chord == "enter":
		t.unread = enterPressed
	default:
		t.unread = typedInto
	}
}

func (a *Agent) typedInDialog(k keys.Key) {
	a.turn.keyInDialog(cancels(k))
	a.typing.mirror.Reset("")
	a.typing.inexact = true
	a.typing.burst = false
	a.awaitEcho(awaitingKey)
}

func (a *Agent) typedEnter() {
	a.typing.burst = false
	if a.sight.editor.Empty() && a.typing.mirror.Len() == 0 {
		return
	}
	text, exact := a.Draft()
	a.noteSubmitted(text)
	if !exact {
		text = ""
	}
	a.emit(queue.Entered(text))
	a.awaitEmpty(awaitingSubmit)
}

func (a *Agent) typedInEditor(k keys.Key) {
	t := &a.typing
	fast := a.clock.Now().Sub(t.lastKey.at) < burstInterval
	burstGoesOn := t.burst && t.awaitsEcho()
	t.burst = k.Kind == keys.Text && (fast || burstGoesOn)

	if k.IsText() {
		t.mirror.Insert(k.Text)
		a.awaitEcho(awaitingChange)
		return
	}
	if cancels(k) {
		a.turn.cancelledAt = a.clock.Now()
	}
	t.press(k.Chord)
	a.awaitEcho(awaitingKey)
}

// press applies a key to the mirror, if every agent's editor does the same with it.
func (t *typing) press(chord keys.Chord) {
	applied := false
	switch chord {
	case "backspace", "delete", "left", "right", "ctrl+a", "ctrl+e", "ctrl+j", "shift+enter":
		applied = t.mirror.Press(chord)
	}
	if !applied {
		t.inexact = true
	}
}

func cancels(k keys.Key) bool {
	return k.Chord == "esc" || k.Chord == "ctrl+c"
}

func (a *Agent) awaitEcho(e echo) {
	a.typing.echo = e
	a.typing.lastKey = a.thisMoment()
}

// awaitEmpty notes keys that should leave the editor empty.
func (a *Agent) awaitEmpty(e echo) {
	a.typing.clearMirror()
	a.awaitEcho(e)
}

func (a *Agent) advanceTyping() {
	t := &a.typing
	if t.awaitsEcho() && a.caughtUp() {
		t.echoedAt = a.clock.Now()
		if t.echo == awaitingSubmit && !a.sight.editor.Empty() {
			t.echo = draftStayed
		} else {
			t.echo = echoed
		}
	}
	if a.Editor() == queue.Empty {
		t.clearMirror()
	}
}

// caughtUp reports whether the screen shows the effect of the last key, or never will.
func (a *Agent) caughtUp() bool {
	switch {
	case a.showsLastKey():
		return true
	case a.seemsBehind():
		return a.clock.ElapsedOrWake(a.typing.lastKey.at, echoWait)
	default:
		return a.clock.ElapsedOrWake(a.typing.lastKey.at, drawnWait)
	}
}

func (a *Agent) showsLastKey() bool {
	t := &a.typing
	if t.inexact {
		return a.editorChangedSince(t.lastKey)
	}
	return a.drewSince(t.lastKey) && a.sight.editor.ShowsTyped(t.mirror.String())
}

// seemsBehind reports whether the agent has yet to draw something that it must.
func (a *Agent) seemsBehind() bool {
	t := &a.typing
	shown := a.sight.editor
	switch {
	case t.echo != awaitingKey && !a.drewSince(t.lastKey):
		return true
	case t.echo == awaitingSubmit && !a.editorChangedSince(t.lastKey):
		return true
	case t.echo == awaitingErase:
		return !shown.Empty()
	default:
		return a.Typing() && (shown.Empty() || shown.ShowsPartOf(t.mirror.String()))
	}
}

// Typing reports whether the user has typed text into the editor that the
// screen may not show yet. It then holds a draft, whatever Editor says.
func (a *Agent) Typing() bool {
	t := &a.typing
	return t.awaitsEcho() && !t.inexact && t.mirror.Len() > 0
}

// Editing reports whether the screen has yet to show the effect of a key other than Enter.
func (a *Agent) Editing() bool {
	return a.typing.echo == awaitingKey || a.typing.echo == awaitingChange
}

// HasKeysToRead reports whether keys are on their way that the screen does not show yet.
func (a *Agent) HasKeysToRead() bool { return a.typing.awaitsEcho() }

// TakesEnter reports whether Enter would now submit the draft, as far as timing
// goes: the agent has caught up, and will not take it for part of a paste.
func (a *Agent) TakesEnter() bool {
	t := &a.typing
	if t.awaitsEcho() {
		return false
	}
	return !t.burst || a.clock.ElapsedOrWake(t.echoedAt, a.profile.Input.BurstGap)
}
