// Package demo is a scripted stand-in for a coding agent, and a guided tour that uses it.
//
// The agent has no model, but it draws an editor, takes turns and reports them by OSC 7501
// as real agents do. It writes files only in the tour. Words in a prompt choose what happens:
//
//	[slow N]   the turn takes N seconds
//	[fail]     the turn ends in an error
//	[ask]      the turn ends by asking permission
//	[say TEXT] the reply is TEXT
//
// It has these slash commands, and any other is an error:
//
//	/compact, /review, /queue   a turn, like a prompt
//	/clear                      no turn
//	/menu                       a menu, which is not reported
//	/exit, /quit                the end
//
// An Agent has no I/O or clock of its own; Run gives it a terminal.
package demo

import (
	"encoding/base64"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/lazyregexp"

	"github.com/charmbracelet/x/ansi"

	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/prompt/editor"
	"lineup/wrap/agent/profile"
	"lineup/wrap/agent/reply"
)

// FailureMessage is what the agent reports of a turn that fails.
const FailureMessage = "Error: the turn failed, as asked."

const (
	defaultTurnLength = 4 * time.Second
	defaultReply      = "Done. A real agent would have answered here."
)

var slowWord = lazyregexp.New(`\[slow ([\d.]+)\]`)

type phase uint8

const (
	idle phase = iota
	working
	asking
	inMenu
	exited
)

// A turn is the pretended work on one prompt.
type turn struct {
	prompt string
	since  time.Time
	length time.Duration
}

// An Agent is the demo's state.
type Agent struct {
	// Prompts holds what has been submitted.
	Prompts []string
	// DialogKeys holds what dialogs have read.
	DialogKeys string
	// Outage, while it is set, is the error that ends every turn.
	Outage string

	clock  *deadline.Clock
	reader keys.Reader
	editor editor.Buffer
	phase  phase
	turn   turn
	canvas canvas
	tour   *tour // nil outside the tour
}

// New returns an agent that is about to greet the user.
func New(cols, rows int, clock *deadline.Clock) *Agent {
	a := newAgent(cols, rows, clock)
	a.canvas.say(bold, "lineup demo: a scripted agent. It has no model and changes nothing.")
	a.canvas.say(faint, "\nSend a prompt. While it works, type !ls and Enter, then another prompt.\n"+
		"In a prompt, [slow 20] takes longer, [fail] fails and [ask] asks permission.\n")
	return a
}

func newAgent(cols, rows int, clock *deadline.Clock) *Agent {
	a := &Agent{clock: clock}
	a.canvas.resize(cols, rows)
	a.canvas.write(ansi.SetModeBracketedPaste)
	a.becomeIdle(profile.Idle)
	return a
}

// Resize takes the terminal's new size.
func (a *Agent) Resize(cols, rows int) {
	a.canvas.resize(cols, rows)
}

// Exited reports whether the user has quit.
func (a *Agent) Exited() bool {
	return a.phase == exited
}

// Advance takes any keys, and returns what to write to the terminal.
func (a *Agent) Advance(input []byte) []byte {
	var pressed []keys.Key
	if len(input) > 0 {
		pressed = append(pressed, a.reader.Feed(input, a.clock.Now())...)
	}
	pressed = append(pressed, a.reader.Expire(a.clock)...)
	for _, k := range pressed {
		a.press(k)
	}

	if a.phase == working && a.tour != nil {
		a.turn.length = a.tour.pace(a.turn, a.elapsed())
	}
	if a.phase == working && a.clock.ElapsedOrWake(a.turn.since, a.turn.length) {
		a.finishTurn()
	}
	if a.phase == working {
		a.clock.WakeIn(time.Second - a.elapsed()%time.Second) // to count the next second
	}
	return a.canvas.flush(a.view())
}

func (a *Agent) elapsed() time.Duration {
	return a.clock.Now().Sub(a.turn.since)
}

func (a *Agent) press(k keys.Key) {
	isKey := k.IsText() || k.Kind == keys.Press
	switch {
	case a.phase == exited || !isKey:
	case a.phase == asking || a.phase == inMenu:
		a.DialogKeys += k.Raw
		a.answer(k.Chord)
	case k.IsText():
		a.editor.Insert(k.Text)
	default:
		a.pressInEditor(k.Chord)
	}
}

func (a *Agent) pressInEditor(chord keys.Chord) {
	cancels := chord == "esc" || chord == "ctrl+c"
	quits := chord == "ctrl+c" || chord == "ctrl+d"
	switch {
	case chord == "enter":
		a.submit()
	case cancels && a.phase == working:
		a.canvas.say(faint, "  Cancelled.\n")
		a.becomeIdle(profile.Idle)
	case quits && a.editor.Len() == 0:
		a.becomeExited()
	case chord == "ctrl+c":
		a.editor.Reset("")
	default:
		a.editor.Press(chord)
	}
}

func (a *Agent) submit() {
	prompt := strings.TrimSpace(a.editor.String())
	a.editor.Reset("")
	if prompt == "" {
		return
	}
	a.Prompts = append(a.Prompts, prompt)
	a.canvas.say(bold, "> "+prompt)

	command := profile.SlashWord(prompt)
	switch {
	case command == "/exit" || command == "/quit":
		a.becomeExited()
	case a.phase == working:
		a.canvas.say(faint, "  Noted for the turn that is running.")
	default:
		a.start(command, prompt)
	}
}

func (a *Agent) start(command, prompt string) {
	switch command {
	case "", "/compact", "/review", "/queue":
		a.becomeWorking(prompt, turnLength(prompt))
		if a.tour != nil {
			a.turn.length = a.tour.beginTurn(a.turn)
		}
	case "/clear":
		a.canvas.say(faint, "  Cleared.\n")
	case "/menu":
		a.phase = inMenu
	default:
		a.becomeWorking(prompt, 0)
		a.fail("Unknown command: " + command)
	}
}

func turnLength(prompt string) time.Duration {
	groups := slowWord.FindStringSubmatch(prompt)
	if groups == nil {
		return defaultTurnLength
	}
	seconds, _ := strconv.ParseFloat(groups[1], 64) // what is not a number takes no time
	return time.Duration(seconds * float64(time.Second))
}

func (a *Agent) finishTurn() {
	switch {
	case a.Outage != "":
		a.fail(a.Outage)
	case strings.Contains(a.turn.prompt, "[fail]"):
		a.fail(FailureMessage)
	case strings.Contains(a.turn.prompt, "[ask]"):
		a.phase = asking
		a.report(profile.Blocked, ":kind=permission")
	default:
		a.completeTurn()
	}
}

func (a *Agent) completeTurn() {
	text, err := a.work()
	if err != nil {
		a.fail(err.Error())
		return
	}
	a.reply(text)
	a.becomeIdle(profile.Done)
}

// work does what the prompt asks for, and returns the reply.
func (a *Agent) work() (string, error) {
	_, rest, hasText := strings.Cut(a.turn.prompt, "[say ")
	switch {
	case hasText:
		text, _, _ := strings.Cut(rest, "]")
		return text, nil
	case a.tour != nil:
		return a.tour.work(a.turn.prompt)
	}
	return defaultReply, nil
}

// reply shows the turn's last message, and sends it as a real agent's hook would.
func (a *Agent) reply(text string) {
	a.canvas.say(plain, "  "+text+"\n")
	a.canvas.write(reply.Encode(reply.Reply{Text: text}))
}

func (a *Agent) answer(chord keys.Chord) {
	yes := chord == "enter" || chord == "y" || chord == "1"
	no := chord == "esc" || chord == "n" || chord == "2" || chord == "ctrl+c"
	switch {
	case !yes && !no:
	case a.phase == inMenu:
		a.phase = idle
	case yes:
		a.canvas.say(faint, "  Allowed.")
		a.becomeWorking("", a.turn.length/4)
	default:
		a.canvas.say(faint, "  Denied.\n")
		a.becomeIdle(profile.Idle)
	}
}

func (a *Agent) becomeWorking(prompt string, length time.Duration) {
	a.phase = working
	a.turn = turn{prompt: prompt, since: a.clock.Now(), length: length}
	a.report(profile.Working, "")
}

func (a *Agent) becomeIdle(reported profile.State) {
	a.phase = idle
	a.report(reported, "")
}

func (a *Agent) fail(message string) {
	a.phase = idle
	a.canvas.say(red, "  "+message+"\n")
	a.report(profile.Failed, ":msg="+base64.StdEncoding.EncodeToString([]byte(message)))
}

func (a *Agent) becomeExited() {
	a.phase = exited
	a.report(profile.Cleared, "")
	a.canvas.write(ansi.ResetModeBracketedPaste)
}

// report sends a status report. Each of the details starts with a colon.
func (a *Agent) report(state profile.State, details string) {
	a.canvas.write("\x1b]7501;state=" + state.String() + details + ":app=lineup-demo\a")
}
