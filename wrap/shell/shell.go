// Package shell follows the user's shell in its pane: whose turn it is there, how a
// command of lineup's ends, and whether that command is asking the user something.
package shell

import (
	"cmp"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/internal/lib/program"
	"lineup/shellhooks"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
)

//go:generate go tool stringer -type State -linecomment -output state_string.go

// A State is what a shell is doing.
type State uint8

const (
	// Dead has not been started, or has ended. The next command starts a new one.
	Dead State = iota // dead
	// Connecting is logging in to another machine, where the agent waits to be told its
	// directory and environment.
	Connecting // connecting
	// Idle is at its prompt, or on its way there.
	Idle // idle
	// Users is running something that the user typed there.
	Users // the user's
	// Running has a command of lineup's.
	Running // running
	// Asking is Running, and that command wants keys.
	Asking // asking
)

// Options say how to start a shell.
type Options struct {
	// Path is the shell's. If it is empty, the login shell on the other machine is used.
	Path string
	Dir  string
	// Env, unless it is nil, stands in for the environment that it would inherit.
	Env   []string
	Hooks shellhooks.Hooks
}

// A Shell is the user's shell. After it has died, it can be started again.
type Shell struct {
	options Options
	panes   *pane.Set
	clock   *deadline.Clock

	pane      *pane.Pane         // nil until the first start
	runner    *shellhooks.Runner // nil while it is dead
	startedAt time.Time

	job      *Job // nil unless a command of lineup's is on its way or running
	question question
	lapsedAt time.Time
	name     string
	user     user
	events   []Event
}

// New returns a shell that has not been started.
func New(o Options, panes *pane.Set, clock *deadline.Clock) *Shell {
	s := &Shell{options: o, name: "the shell", panes: panes, clock: clock}
	if known, err := shellhooks.For(o.Path); err == nil {
		s.name = known.Name
	}
	return s
}

// An Event is news of the shell itself: one of the types below.
type Event interface{ event() }

// Called says that the shell wants an agent started, and waits for an answer.
type Called struct{ *shellhooks.Call }

// Connected gives the directory and the environment of the login on another machine.
type Connected struct {
	Dir string
	Env []string
}

// KeysReturned holds keys that the shell read while it was starting an agent.
type KeysReturned struct {
	Keys    string
	TypedAt time.Time
}

// UserInterrupted says that the user has ended a command of their own with Ctrl-C, or
// suspended it with Ctrl-Z.
type UserInterrupted struct{ Suspended bool }

// Died says that the shell has exited.
type Died struct {
	Status int
	// Was is its state until then. Early is set if it had not reached its first prompt.
	Was   State
	Early bool
}

func (Called) event()          {}
func (Connected) event()       {}
func (KeysReturned) event()    {}
func (UserInterrupted) event() {}
func (Died) event()            {}

// State returns what the shell is doing.
func (s *Shell) State() State {
	switch {
	case s.runner == nil:
		return Dead
	case s.options.Hooks.Report:
		return Connecting
	case s.job != nil && s.question.confirmed():
		return Asking
	case s.job != nil:
		return Running
	case s.runner.Stage() == shellhooks.Engaged:
		return Users
	}
	return Idle
}

// Pane returns the shell's pane, or nil if it has never been started.
func (s *Shell) Pane() *pane.Pane { return s.pane }

// Name returns what to call the shell.
func (s *Shell) Name() string { return s.name }

// Dir returns where the shell is, or where it will start.
func (s *Shell) Dir() string {
	if s.runner == nil {
		return s.options.Dir
	}
	return cmp.Or(s.runner.Dir(), s.options.Dir)
}

// Start starts the shell, unless it is alive.
func (s *Shell) Start() {
	if s.runner != nil {
		return
	}
	if s.pane == nil {
		s.pane = s.panes.New()
	}
	s.runner = shellhooks.NewRunner(s.options.Hooks.Nonce, s.clock)
	s.startedAt = s.clock.Now()
	s.question = question{silentAt: s.clock.Now()}
	s.pane.Start(effect.Shell, (*reader)(s), s.program)
}

func (s *Shell) program(loginShell string) program.Program {
	if _, err := shellhooks.For(loginShell); err != nil && s.options.Hooks.Agents == nil {
		loginShell = "" // it is not wrapped, so the default shell will do
	}
	known, err := shellhooks.For(cmp.Or(s.options.Path, loginShell, shellhooks.Default))
	if err != nil {
		return program.Program{Args: []string{"sh", "-c", `echo "lineup: $0"; exit 2`, err.Error()}}
	}
	s.name = known.Name
	p := known.Program(s.options.Hooks)
	p.Dir = s.options.Dir
	p.Env = s.options.Env
	return p
}

// Stop gives up on the shell, and leaves its screen in order. A job is left unfinished.
func (s *Shell) Stop() {
	if s.pane == nil {
		return
	}
	s.pane.HangUp()
	s.Forget()
	s.pane.ResetModes()
	s.EndBlock()
}

// Forget is Stop for a shell that is out of reach. Its screen stays as it is.
func (s *Shell) Forget() {
	s.runner = nil
	s.job = nil
	s.question = question{}
	s.options.Hooks.Report = false
}

// EndBlock hands the shell's rows so far over to the user's terminal.
func (s *Shell) EndBlock() {
	if s.pane.Screen.Cursor().X > 0 {
		s.pane.Print("\r\n")
	}
	s.pane.Release()
}

// Free reports whether a command could start without getting in anybody's way.
func (s *Shell) Free() bool {
	switch s.State() {
	case Dead:
		return !s.panes.LinkLost()
	case Idle:
		return s.runner.Free() && !s.pane.Screen.Alternate() && !s.HalfTyped()
	default:
		return false
	}
}

// Muted reports whether anything sent to the shell would be read as part of a handshake.
func (s *Shell) Muted() bool { return s.runner != nil && s.runner.Muted() }

// Advance acts on what has been seen, and returns what has happened.
func (s *Shell) Advance() []Event {
	if s.runner != nil {
		s.takeCall()
		s.advanceJob()
	}
	if s.runner != nil {
		s.followUser()
		s.watchForQuestion()
	}
	events := s.events
	s.events = nil
	return events
}

func (s *Shell) emit(e Event) { s.events = append(s.events, e) }
