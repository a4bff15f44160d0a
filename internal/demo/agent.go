// Package demo is a scripted stand-in for a coding agent. It has no model and
// touches no file, but it draws an editor, takes turns and reports them by
// OSC 7501 as real agents do. Words in a prompt choose what happens:
//
//	[slow N]   the turn takes N seconds
//	[fail]     the turn ends in an error
//	[ask]      the turn ends by asking permission
//	/compact   a compaction
//	/menu      a menu, which is not reported
//
// An Agent has no I/O or clock of its own; Run gives it a terminal.
package demo

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/prompt/editor"
)

const defaultTurn = 4 * time.Second

type phase uint8

const (
	idle phase = iota
	working
	asking
	inMenu
	exited
)

// An Agent is the demo's state.
type Agent struct {
	// Prompts holds what has been submitted, and DialogKeys what dialogs have read.
	Prompts    []string
	DialogKeys string

	clock  *deadline.Clock
	reader keys.Reader
	editor editor.Buffer
	phase  phase
	prompt string
	since  time.Time
	length time.Duration
	canvas canvas
}

// New returns an agent that is about to greet the user.
func New(cols, rows int, clock *deadline.Clock) *Agent {
	a := &Agent{clock: clock, canvas: canvas{cols: cols, rows: rows}}
	a.canvas.write("\x1b[?2004h")
	a.canvas.say(bold, "lineup demo: a scripted agent. It has no model and changes nothing.")
	a.canvas.say(faint, "\nSend a prompt. While it works, type !ls and Enter, then another prompt.\n"+
		"In a prompt, [slow 20] takes longer, [fail] fails and [ask] asks permission.\n")
	a.enter(idle, "idle")
	return a
}

// Resize takes the terminal's new size.
func (a *Agent) Resize(cols, rows int) { a.canvas.cols, a.canvas.rows, a.canvas.shown = cols, rows, "" }

// Exited reports whether the user has quit.
func (a *Agent) Exited() bool { return a.phase == exited }

// Advance takes any keys, and returns what to write to the terminal.
func (a *Agent) Advance(input []byte) []byte {
	if len(input) > 0 {
		a.press(a.reader.Feed(input, a.clock.Now()))
	}
	a.press(a.reader.Expire(a.clock))
	if a.phase == working && a.clock.Over(a.since, a.length) {
		a.finish()
	}
	return a.draw()
}

func (a *Agent) enter(p phase, state string) {
	a.phase = p
	a.canvas.write("\x1b]7501;state=" + state + ":app=lineup-demo\a")
}

func (a *Agent) press(all []keys.Key) {
	for _, k := range all {
		switch {
		case a.phase == exited, !k.IsText() && k.Kind != keys.Press:
		case a.phase == asking || a.phase == inMenu:
			a.DialogKeys += k.Raw
			a.answer(k.Chord)
		case k.IsText():
			a.editor.Insert(k.Text)
		case k.Chord == "enter":
			a.submit(strings.TrimSpace(a.editor.String()))
		case a.phase == working && (k.Chord == "esc" || k.Chord == "ctrl+c"):
			a.canvas.say(faint, "  Cancelled.\n")
			a.enter(idle, "idle")
		case a.editor.Len() == 0 && (k.Chord == "ctrl+c" || k.Chord == "ctrl+d"):
			a.enter(exited, "clear")
		case k.Chord == "ctrl+c":
			a.editor.Reset("")
		default:
			a.editor.Press(k.Chord)
		}
	}
}

func (a *Agent) submit(prompt string) {
	if a.editor.Reset(""); prompt == "" {
		return
	}
	a.Prompts = append(a.Prompts, prompt)
	a.canvas.say(bold, "> "+prompt)
	switch {
	case prompt == "/exit" || prompt == "/quit":
		a.enter(exited, "clear")
	case a.phase == working:
		a.canvas.say(faint, "  Noted for the turn that is running.")
	case prompt == "/menu":
		a.phase = inMenu
	case prompt == "/clear":
		a.canvas.say(faint, "  Cleared.\n")
	default:
		a.prompt, a.since, a.length = prompt, a.clock.Now(), defaultTurn
		if m := regexp.MustCompile(`\[slow ([\d.]+)\]`).FindStringSubmatch(prompt); m != nil {
			seconds, _ := strconv.ParseFloat(m[1], 64) // what is no number takes no time
			a.length = time.Duration(seconds * float64(time.Second))
		}
		a.enter(working, "working")
	}
}

func (a *Agent) finish() {
	switch {
	case strings.Contains(a.prompt, "[fail]"):
		a.canvas.say(red, "  Error: the turn failed, as asked.\n")
		a.enter(idle, "error")
	case strings.Contains(a.prompt, "[ask]"):
		a.enter(asking, "blocked:kind=permission")
	default:
		a.canvas.say(plain, "  Done. A real agent would have answered here.\n")
		a.enter(idle, "done")
	}
}

func (a *Agent) answer(chord keys.Chord) {
	yes, no := chord == "enter" || chord == "y" || chord == "1", chord == "esc" || chord == "n" || chord == "2" || chord == "ctrl+c"
	switch {
	case !yes && !no:
	case a.phase == inMenu:
		a.phase = idle
	case yes:
		a.canvas.say(faint, "  Allowed.")
		a.prompt, a.since, a.length = "", a.clock.Now(), a.length/4
		a.enter(working, "working")
	default:
		a.canvas.say(faint, "  Denied.\n")
		a.enter(idle, "idle")
	}
}
