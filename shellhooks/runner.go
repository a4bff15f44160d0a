package shellhooks

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/deadline"
)

const (
	ackWait = 10 * time.Second
	// In a search of the history, bash takes the first trigger only to end that.
	retryWait = time.Second
	// A command has ended at its end mark. Its status is waited for this long.
	statusWait = 3 * time.Second
)

// Stage is where a shell is in running a command.
type Stage uint8

// The stages, in order.
const (
	Starting  Stage = iota // it has not reached a prompt
	Idle                   // it is at its prompt
	Engaged                // the user is running something
	Triggered              // it has been asked to read a command
	Receiving
	Loaded // the command is in its line editor
	Running
	Draining // it is discarding keys that the command left unread
	Ended
)

// Outcome is how a command ended.
type Outcome uint8

// The outcomes of a command.
const (
	Exited     Outcome = iota
	Stopped            // it, or a part of it, is now a stopped job
	Invalid            // the shell did not run it: a syntax error, or only a comment
	Incomplete         // the shell wanted more of it: an open quote, say
	Unheard            // the shell did not take it
)

// A Result is the end of a command.
type Result struct {
	Outcome Outcome
	// Status is the exit status, or NoStatus.
	Status int
}

// NoStatus stands for an exit status that the shell could not tell.
const NoStatus = -1

// A Runner drives one shell through the handshake described at MarkCommand.
type Runner struct {
	nonce    string
	name     string
	clock    *deadline.Clock
	stage    Stage
	since    time.Time
	trigger  string
	dir      string
	stopped  []string // the shell's stopped jobs
	promptAt time.Time
	user     user
	calling  bool // the shell waits for an agent

	command string // from Run until its Result
	serial  int
	outcome Outcome
	newJob  bool
	dropped bool
	retried bool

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

// Dir returns the shell's directory at its last prompt, if it has had one.
func (r *Runner) Dir() string { return r.dir }

// Dropped reports whether the last command left keys unread.
func (r *Runner) Dropped() bool { return r.dropped }

// Muted reports whether the shell's output is only an echo of the handshake.
func (r *Runner) Muted() bool {
	return r.calling || r.stage == Receiving || r.stage == Draining || r.stage == Triggered && r.trigger == triggerLine
}

// Run runs command as soon as the shell is at its prompt.
func (r *Runner) Run(command string) { r.command = command }

// Advance returns the bytes to write to the shell, and the command's result if
// it has just ended.
func (r *Runner) Advance() ([]byte, *Result) {
	switch {
	case r.stage == Idle && r.command != "":
		r.serial++
		r.outcome, r.newJob, r.retried, r.dropped = Invalid, false, false, false
		r.enter(Triggered, r.trigger)
	case r.stage == Triggered && !r.retried && r.user.midLine && r.trigger == triggerKey && r.clock.Over(r.since, retryWait):
		r.retried = true
		r.enter(Triggered, r.trigger)
	case r.stage == Running && r.outcome == Incomplete && r.clock.Over(r.since, retryWait):
		r.enter(Running, interrupt) // bash can miss a signal that comes just before it reads
	case r.stage == Triggered && r.clock.Over(r.since, ackWait):
		r.finish(Result{Unheard, NoStatus})
	case (r.stage == Draining || r.stage == Ended) && r.clock.Over(r.since, statusWait):
		r.ready("")
	}
	keys, result := r.keys, r.result
	r.keys, r.result = nil, nil
	return keys, result
}

// token need not be secret, as every mark also carries the nonce.
func (r *Runner) token() string { return strconv.Itoa(r.serial) }

func (r *Runner) enter(stage Stage, keys string) {
	r.stage, r.since, r.keys = stage, r.clock.Now(), append(r.keys, keys...)
}

// A Boundary is a place in the shell's output.
type Boundary uint8

// The boundaries.
const (
	NoBoundary Boundary = iota
	EndOfBlock          // the output of a command that lineup ran is complete
	BeforePrompt
)

// Mark takes the text of an OSC with the number MarkCommand, and says what comes
// at this place in the output.
func (r *Runner) Mark(body []byte) Boundary {
	fields := append(strings.Split(string(body), ";"), "", "", "", "")
	if fields[0] != r.nonce {
		return NoBoundary
	}
	switch name, args := fields[1], fields[2:]; {
	case name == "hello":
		if r.name, r.stopped = args[0], nil; r.stage >= Loaded { // the command was an exec
			r.finish(Result{Exited, NoStatus})
		}
		r.enter(Starting, "")
	case name == "dir":
		r.dir, r.promptAt = strings.TrimPrefix(string(body), r.nonce+";dir;"), r.clock.Now()
		r.calling, r.user.parts = false, nil
		if r.stage == Engaged {
			r.enter(Idle, "")
		}
		return BeforePrompt
	case name == "ready":
		r.prompted(args)
	case name == "recover":
		r.keys = append(r.keys, recoverKey...)
	case (name == "start" || name == "more") && (r.stage == Idle || r.stage == Triggered && r.trigger == triggerKey):
		r.enter(Engaged, "")
	case name == "drained" && r.stage == Draining:
		r.dropped = args[0] != ""
		r.enter(Ended, "")
		return EndOfBlock
	default:
		r.handshake(name, args)
	}
	return NoBoundary
}

func (r *Runner) prompted(args []string) {
	if r.trigger = triggerKey; args[2] == "line" {
		r.trigger = triggerLine
	}
	if r.stage == Starting {
		r.enter(Idle, "")
	} else if r.stage >= Loaded && args[0] == r.token() {
		r.ready(args[1])
	}
}

func (r *Runner) handshake(name string, args []string) {
	newline := "\n"
	if args[0] == "cr" {
		newline = "\r"
	}
	switch {
	case name == "ack" && r.stage == Triggered:
		r.enter(Receiving, payload(r.command, r.token(), newline))
	case name == "ack": // too late: the row is back in the queue
		r.keys = append(r.keys, payload("", "", newline)...)
	case name == "loaded" && r.stage == Receiving:
		r.enter(Loaded, "")
	case r.stage == Loaded && name != "end":
		r.parsed(name)
	case name == "end" && r.stage >= Loaded && args[0] == r.token():
		jobs := strings.Fields(args[1])
		r.newJob = slices.ContainsFunc(jobs, func(job string) bool { return !slices.Contains(r.stopped, job) })
		r.stopped = jobs
		if r.enter(Draining, syncByte); args[2] == "line" { // that shell can read only whole lines
			r.keys = append(r.keys, '\n')
		}
	default:
		r.callMark(name, args[0])
	}
}

// parsed takes what the shell made of the command.
func (r *Runner) parsed(mark string) {
	switch mark {
	case "start":
		r.outcome = Exited
		r.enter(Running, "")
	case "invalid":
		r.enter(Running, "")
	case "more":
		r.outcome = Incomplete
		r.enter(Running, interrupt)
	}
}

func (r *Runner) ready(status string) {
	result := Result{r.outcome, NoStatus}
	if n, err := strconv.Atoi(status); err == nil && r.outcome == Exited {
		result.Status = n
	}
	// The stop signals have different numbers on Linux and macOS.
	const firstStop, lastStop = 128 + 17, 128 + 22
	if r.newJob || len(r.stopped) > 0 && result.Status >= firstStop && result.Status <= lastStop {
		result.Outcome = Stopped
	}
	r.finish(result)
}

func (r *Runner) finish(result Result) {
	r.command, r.result = "", &result
	if r.enter(Idle, ""); r.trigger == triggerLine && r.user.midLine {
		r.keys = append(r.keys, yankKey...)
	}
	r.user.keyAt = time.Time{}
}
