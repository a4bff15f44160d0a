package shellhooks

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/deadline"
)

const (
	// ackWait is how long a shell has to answer the trigger.
	ackWait = 10 * time.Second
	// retryWait passes before a key that the shell may have missed is sent again.
	retryWait = time.Second
	// statusWait is how long a command that has ended waits for its status.
	statusWait = 3 * time.Second
)

// A Runner drives one shell through the handshake described at MarkCommand.
type Runner struct {
	nonce string
	clock *deadline.Clock

	// What the shell has said about itself.
	name        string
	startup     startup
	trigger     trigger
	dir         string
	stoppedJobs []string
	promptAt    time.Time

	stage Stage
	since time.Time // when the stage began

	flight  *flight // nil unless a command waits or runs
	serial  int     // counts the triggers
	private bool    // these two describe the last command, and outlast its flight
	dropped bool

	typing typing
	caller caller

	// What the next Advance returns.
	keys   []byte
	result *Result
}

// NewRunner drives a shell that has been launched with nonce.
func NewRunner(nonce string, clock *deadline.Clock) *Runner {
	return &Runner{nonce: nonce, clock: clock, since: clock.Now(), name: "the shell"}
}

// Name returns what to call the shell.
func (r *Runner) Name() string { return r.name }

// Stage returns where the shell is.
func (r *Runner) Stage() Stage { return r.stage }

// Dir returns the shell's physical directory at its last prompt, or "" if it is unknown.
func (r *Runner) Dir() string { return r.dir }

// Dropped reports whether the last command left keys unread.
func (r *Runner) Dropped() bool { return r.dropped }

// Private reports whether the shell's own rule, such as HISTCONTROL=ignorespace,
// keeps the command out of its history. It is valid from Loaded until the next Run.
func (r *Runner) Private() bool { return r.private }

// Started reports whether the command in flight has begun to run, so that it did
// run if the shell exits now.
func (r *Runner) Started() bool { return r.stage.Delivered() && r.flight.outcome == Exited }

// Muted reports whether the shell's output is only an echo of the handshake.
func (r *Runner) Muted() bool {
	echoesTrigger := r.stage == Triggered && r.trigger == triggerLine
	return echoesTrigger || r.stage == Receiving || r.stage == Draining || r.caller.waits()
}

// Run runs a command as soon as the shell is at its prompt. The command before it
// must have had its Result.
func (r *Runner) Run(c Command) {
	r.flight = &flight{Command: c, outcome: Invalid}
	r.private = false
}

// Advance returns the bytes to write to the shell, and the command's result if
// it has just ended.
func (r *Runner) Advance() ([]byte, *Result) {
	switch r.stage {
	case Idle:
		if r.flight != nil {
			r.flight.Command = r.flight.forShell(r.name)
			r.sendTrigger()
		}
	case Triggered:
		r.awaitAck()
	case Running:
		// bash can miss a signal that comes just before it reads.
		if r.flight.outcome == Incomplete && r.waited(retryWait) {
			r.abandonIncomplete()
		}
	case Draining, Ended:
		if r.waited(statusWait) {
			r.finishWith(NoStatus)
		}
	case Starting, Engaged, Receiving, Loaded:
	}

	keys := r.keys
	result := r.result
	r.keys = nil
	r.result = nil
	return keys, result
}

func (r *Runner) sendTrigger() {
	r.serial++
	r.dropped = false
	r.flight.retried = false
	r.flight.startDir = r.dir
	if r.flight.Dir != "" {
		r.flight.startDir = r.flight.Dir
	}
	r.become(Triggered)
	r.send(string(r.trigger))
}

func (r *Runner) awaitAck() {
	// In a search of the history, bash takes the first trigger only to end the search.
	maySearch := r.typing.midLine && r.trigger == triggerKey && !r.flight.retried
	switch {
	case maySearch && r.waited(retryWait):
		r.flight.retried = true
		r.become(Triggered)
		r.send(string(r.trigger))
	case r.waited(ackWait):
		r.finish(Result{Outcome: Unheard, Status: NoStatus})
	}
}

// abandonIncomplete gets the shell out of its continuation prompt.
func (r *Runner) abandonIncomplete() {
	r.flight.outcome = Incomplete
	r.become(Running)
	r.send(interrupt)
}

func (r *Runner) finishWith(status int) {
	r.finish(r.flight.result(status, len(r.stoppedJobs) > 0))
}

func (r *Runner) finish(result Result) {
	r.flight = nil
	r.result = &result
	r.typing.keyAt = time.Time{}
	r.become(Idle)
	if r.trigger == triggerLine && r.typing.midLine {
		r.send(yankKey)
	}
}

func (r *Runner) become(stage Stage) {
	r.stage = stage
	r.since = r.clock.Now()
}

// waited reports whether the stage has lasted for d.
func (r *Runner) waited(d time.Duration) bool { return r.clock.ElapsedOrWake(r.since, d) }

func (r *Runner) send(keys string) { r.keys = append(r.keys, keys...) }

// token names the command in flight. It need not be secret, as every mark also
// carries the nonce.
func (r *Runner) token() string { return strconv.Itoa(r.serial) }

// A Boundary is a place in the shell's output.
type Boundary uint8

// The boundaries.
const (
	NoBoundary   Boundary = iota
	EndOfBlock            // the output of a command that lineup ran is complete
	BeforePrompt          // a new prompt follows
)

// Mark takes the text of an OSC with the number MarkCommand, and says what comes
// at this place in the output.
func (r *Runner) Mark(body []byte) Boundary {
	m, ok := parseMark(string(body), r.nonce)
	if !ok {
		return NoBoundary
	}
	switch m.name {
	case "startup":
		r.startup = startup{file: m.text(0), execLine: m.text(1)}
	case "boot":
		r.send(bootLine(m.text(0)))
	case "hello":
		r.onHello(m)
	case "dir":
		r.onPrompt(m.text(0))
		return BeforePrompt
	case "prompted":
		r.onPrompt(m.text(0))
	case "ready":
		r.onReady(m)
	case "recover":
		r.send(recoverKey)
	case "ack":
		r.onAck(m)
	case "loaded":
		r.onLoaded(m)
	case "start", "invalid", "nodir", "more":
		r.onParsed(m)
	case "cd", "left":
		r.onMove(m)
	case "end":
		r.onEnd(m)
	case "drained":
		return r.onDrained(m)
	case "part":
		r.caller.addPart(m.arg(0))
	case "launch":
		r.onLaunch()
	case "answered":
		r.caller.answered(m.arg(0))
	}
	return NoBoundary
}

func (r *Runner) onHello(m mark) {
	r.name = m.arg(0)
	r.startup = startup{}
	r.stoppedJobs = nil
	if r.stage.Delivered() { // the command was an exec
		r.finish(Result{Outcome: Exited, Status: NoStatus})
	}
	r.become(Starting)
}

// onPrompt takes a new prompt, which the shell shows in dir.
func (r *Runner) onPrompt(dir string) {
	r.dir = dir
	r.promptAt = r.clock.Now()
	r.caller.hangUp()
	switch r.stage {
	case Engaged:
		r.become(Idle)
	case Receiving: // an error or an interrupt has cut the hooks short
		r.finish(Result{Outcome: Unheard, Status: NoStatus})
	default:
	}
}

func (r *Runner) onReady(m mark) {
	r.trigger = triggerKey
	if m.arg(2) == "line" {
		r.trigger = triggerLine
	}
	switch {
	case r.stage == Starting:
		r.become(Idle)
	case r.stage == Engaged && m.arg(3) == "unhooked": // such a shell prints no dir mark
		r.onPrompt(r.dir)
	case r.stage.Delivered() && m.arg(0) == r.token():
		r.finishWith(m.status(1))
	}
}

func (r *Runner) onAck(m mark) {
	newline := "\n"
	if m.arg(0) == "cr" {
		newline = "\r"
	}
	if r.stage != Triggered { // too late: the command has been given up
		r.send(emptyPayload(newline))
		return
	}
	r.become(Receiving)
	r.send(payload(r.flight.Command, r.token(), newline))
}

func (r *Runner) onLoaded(m mark) {
	if r.stage == Receiving {
		r.private = m.arg(0) == "private"
		r.become(Loaded)
	}
}

// onParsed takes what the shell made of a line, which may be the user's own.
func (r *Runner) onParsed(m mark) {
	// A line that the user typed just before the trigger key runs first.
	overtaken := r.stage == Triggered && r.trigger == triggerKey
	if r.stage == Idle || overtaken {
		r.become(Engaged)
		return
	}
	if r.stage != Loaded {
		return
	}
	r.become(Running)
	switch m.name {
	case "start":
		r.flight.outcome = Exited
	case "nodir":
		r.flight.outcome = NoDirectory
	case "more":
		r.abandonIncomplete()
	}
}

// onMove takes the marks that say where a command went.
func (r *Runner) onMove(m mark) {
	if !r.stage.Delivered() {
		return
	}
	if m.name == "left" {
		r.flight.endDir = m.text(0)
		return
	}
	r.flight.cds = append(r.flight.cds, cdCall{failed: m.status(0) != 0, target: m.text(1)})
}

func (r *Runner) onEnd(m mark) {
	if !r.stage.Delivered() || m.arg(0) != r.token() {
		return
	}
	jobs := strings.Fields(m.arg(1))
	r.flight.newJob = slices.ContainsFunc(jobs, func(job string) bool {
		return !slices.Contains(r.stoppedJobs, job)
	})
	r.stoppedJobs = jobs
	r.become(Draining)
	r.send(syncByte)
	if m.arg(2) == "line" { // this shell can read only whole lines
		r.send("\n")
	}
}

func (r *Runner) onDrained(m mark) Boundary {
	if r.stage != Draining {
		return NoBoundary
	}
	r.dropped = m.arg(0) == "unread"
	r.become(Ended)
	return EndOfBlock
}
