package agent

import (
	"strings"
	"time"
	"unicode/utf8"

	"lineup/intercept/keys"
	"lineup/prompt/editor"
	"lineup/queue"
)

const (
	// Keys have had their effect once the screen shows it; failing that, this
	// long after them if the agent has drawn since, or else after echoWait.
	drawnWait, echoWait = 250 * time.Millisecond, 2 * time.Second
	// Keys closer together than this look like a paste to some agents.
	burstInterval = 15 * time.Millisecond
)

// typing mirrors what the user types into the agent's editor. The screen lags
// behind the keys and cannot tell a newline from a wrap; the mirror can.
type typing struct {
	text     editor.Buffer
	lost     bool      // a key was pressed whose effect is not known
	unechoed bool      // the screen may not show the last key yet
	certain  bool      // that key should change the screen
	entered  bool      // that key was Enter
	stayed   bool      // and the draft was still there afterwards
	drawn    bool      // the agent has drawn since
	before   Editor    // what the screen showed then
	at       time.Time // when that was
	burst    bool      // the text came faster than anyone types
	echoedAt time.Time
}

// Typed notes a key of the user's that is being sent to the agent.
func (a *Agent) Typed(k keys.Key) {
	if a.screen.Alternate() && (k.Pointer.Action == keys.WheelUp || k.Chord == "pgup") {
		a.turn.scrolled = true
	}
	if !k.IsText() && k.Kind != keys.Press {
		return
	}
	a.abandonDelivery()
	t, now := &a.typing, a.clock.Now()
	if !a.profile.Known() {
		t.lost, t.entered = t.lost || !a.records.blocked(), k.Chord == "enter"
		return
	}
	cancels := k.Chord == "esc" || k.Chord == "ctrl+c"
	editing := a.editor.Showing || a.DialogSince().IsZero()
	t.burst = k.Kind == keys.Text && now.Sub(t.at) < burstInterval || t.burst && k.Kind == keys.Text && t.unechoed
	switch {
	case !editing:
		t.text.Reset("")
		t.lost = true
		a.turn.declined = cancels && a.turn.asked
	case k.Chord == "enter":
		a.entered()
		return
	case k.IsText():
		t.text.Insert(k.Text)
	case cancels:
		a.turn.cancelled, t.lost = now, true
	case !mirrored(k.Chord) || !t.text.Press(k.Chord):
		t.lost = true
	}
	a.awaitEcho(editing && k.IsText())
}

// mirrored reports whether every agent's editor does with chord what ours does.
func mirrored(chord keys.Chord) bool {
	switch chord {
	case "backspace", "delete", "left", "right", "ctrl+a", "ctrl+e", "ctrl+j", "shift+enter":
		return true
	}
	return false
}

func (a *Agent) entered() {
	if a.editor.empty() && a.typing.text.Len() == 0 {
		return
	}
	text, exact := a.Draft()
	a.submitted(text)
	if !exact {
		text = ""
	}
	a.events = append(a.events, queue.Entered(text))
	a.awaitEmpty()
	a.typing.entered = true
}

func (a *Agent) awaitEcho(certain bool) {
	t := &a.typing
	t.unechoed, t.certain, t.entered, t.stayed, t.drawn = true, certain, false, false, false
	t.before, t.at = a.editor, a.clock.Now()
}

func (a *Agent) awaitEmpty() {
	a.typing.text.Reset("")
	a.typing.lost = false
	a.awaitEcho(true)
}

func (a *Agent) advanceTyping() {
	t := &a.typing
	if t.unechoed && a.echoed() {
		t.unechoed, t.echoedAt = false, a.clock.Now()
		t.stayed = t.entered && !a.editor.empty()
	}
	if a.Editor() == queue.Empty {
		t.text.Reset("")
		t.lost = false
	}
}

func (a *Agent) echoed() bool {
	t := &a.typing
	switch {
	case t.lost && !a.editor.same(t.before):
		return true
	case !t.lost && t.drawn && a.editor.shows(t.text.String()):
		return true
	case t.certain && (!t.drawn || t.entered && a.editor.same(t.before)),
		a.Typing() && (a.editor.empty() || a.editor.showsPartOf(t.text.String())): // it is drawing, but is behind
		return a.clock.Over(t.at, echoWait)
	}
	return a.clock.Over(t.at, drawnWait)
}

// Typing reports whether the user has typed text into the editor that the
// screen may not show yet. It then holds a draft, whatever Editor says.
func (a *Agent) Typing() bool { return a.typing.unechoed && !a.typing.lost && a.typing.text.Len() > 0 }

// TakesEnter reports whether Enter would now submit the draft, as far as timing
// goes: the agent has caught up, and will not take it for part of a paste.
func (a *Agent) TakesEnter() bool {
	t := &a.typing
	return !t.unechoed && (!t.burst || a.clock.Over(t.echoedAt, a.profile.burstGap))
}

// Draft returns the text in the agent's editor, and whether that is exactly
// what the agent would submit.
func (a *Agent) Draft() (text string, exact bool) {
	e, typed := a.editor, a.typing.text.String()
	if a.Typing() {
		return typed, true
	}
	shown := strings.Join(e.Lines, "\n")
	switch {
	case e.Shell || strings.Contains(shown, "[Image"):
		return shown, false
	case typed != "" && e.shows(typed) && (!a.typing.lost || len(e.Lines) > 1 && len(e.parts()) == 1 && !e.Scrolled):
		return typed, true
	}
	return shown, len(e.Lines) == 1 && len(e.parts()) == 1 && !e.Scrolled
}

// Erase deletes the draft, wherever its caret is. Keys that clear a draft at
// once also cancel a turn, so it goes a character at a time.
func (a *Agent) Erase(draft string) {
	n := utf8.RuneCountInString(draft) + 3*strings.Count(draft, "\t")
	if !a.editor.Scrolled && !a.Typing() {
		cols, _ := a.screen.Size()
		n = min(n, cols*len(a.editor.Lines)) // a long paste goes as one character
	}
	n++ // a space after the last word does not show
	a.keys = append(a.keys, strings.Repeat("\x7f", n)+strings.Repeat("\x1b[3~", n)...)
	a.awaitEmpty()
}
