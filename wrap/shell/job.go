package shell

import (
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/prompt/editor"
	"lineup/queue/outcome"
	"lineup/shellhooks"
)

// A Job is one command of lineup's, from the moment that it is asked for.
type Job struct {
	Command shellhooks.Command
	Since   time.Time
	// Began is set once the shell has taken it. Private then says whether the shell keeps
	// it out of its history.
	Began, Private bool
	// Ending is nil until it has ended.
	Ending *Ending

	output  tail
	lastKey keys.Chord
	echoed  editor.Buffer // what the user has typed to it, and could see
	// foundCursorKeys is set if applicationCursorKeys was on before it started.
	foundCursorKeys bool
}

// An Ending is how a job ended.
type Ending struct {
	How outcome.Kind
	// Status is the exit status, or outcome.NoStatus.
	Status int
	// Output is the end of what it printed. Cut is set if there was more.
	Output string
	Cut    bool
	// Dir is where it left the shell, if that is known.
	Dir      string
	FailedCD bool
	// Obstacle says why it never ran.
	Obstacle Obstacle
	// KeysUnread is set if it left keys unread. Unread has those that were echoed.
	KeysUnread bool
	Unread     string
}

// MayHaveRefusedSecret reports whether a command that has read a password may have been given
// a wrong one. Its status alone does not say, as in `sudo make; true`.
func (e Ending) MayHaveRefusedSecret() bool { return e.Status != 0 || endsInRefusal(e.Output) }

// An Obstacle is a reason for a command not to have run.
type Obstacle uint8

const (
	// NoObstacle is for a command that ran, or whose shell went away first.
	NoObstacle Obstacle = iota
	// ShellDeaf is a shell that did not answer the trigger.
	ShellDeaf
	// NoDirectory is a directory that could not be entered.
	NoDirectory
)

// Run runs a command as soon as the shell is at its prompt. The shell must be Free.
func (s *Shell) Run(command shellhooks.Command) *Job {
	s.Start()
	s.runner.Run(command)
	s.job = &Job{Command: command, Since: s.clock.Now()}
	s.question = question{silentAt: s.clock.Now()}
	return s.job
}

// Job returns the command of lineup's that is on its way or running, or nil.
func (s *Shell) Job() *Job { return s.job }

// Starting reports whether something waits for the shell's first prompt.
func (s *Shell) Starting() bool {
	return s.State() == Connecting || (s.job != nil && s.runner.Stage() == shellhooks.Starting)
}

// SlowToStart reports whether a command has waited too long for the first prompt.
func (s *Shell) SlowToStart() bool {
	const patience = 5 * time.Second
	return s.job != nil && s.Starting() && s.clock.ElapsedOrWake(s.startedAt, patience)
}

// Trouble says which start-up file keeps the shell from its prompt, if that is known.
func (s *Shell) Trouble() string {
	if !s.SlowToStart() {
		return ""
	}
	return s.runner.Trouble()
}

// Replaced reports whether the command has put another interactive program in the shell's
// place, so that it will never be seen to end.
func (s *Shell) Replaced() bool {
	if s.State() != Asking {
		return false
	}
	terminal := s.pane.Inspection()
	return terminal.Leader && terminal.Raw && strings.Contains(s.job.Command.Text, "exec ")
}

func (s *Shell) advanceJob() {
	keys, result := s.runner.Advance()
	s.pane.Send(string(keys))
	if s.job == nil {
		return
	}
	if result == nil {
		if s.runner.Started() {
			s.noteBeginning()
		}
		return
	}
	ending := s.classifyResult(*result)
	if ending.How != outcome.NeverRan {
		s.noteBeginning()
	}
	s.endJob(ending)
}

func (s *Shell) noteBeginning() {
	s.job.Began = true
	s.job.Private = s.runner.Private()
}

func (s *Shell) classifyResult(result shellhooks.Result) Ending {
	ending := Ending{How: outcome.Finished, Status: result.Status, Dir: result.Dir, FailedCD: result.FailedCD}
	switch result.Outcome {
	case shellhooks.Stopped:
		ending.How = outcome.Suspended
	case shellhooks.Invalid, shellhooks.Incomplete:
		ending.How = outcome.NotParsed
	case shellhooks.Unheard:
		return Ending{How: outcome.NeverRan, Status: outcome.NoStatus, Obstacle: ShellDeaf}
	case shellhooks.NoDirectory:
		return Ending{How: outcome.NeverRan, Status: outcome.NoStatus, Obstacle: NoDirectory}
	case shellhooks.Exited:
		if s.job.lastKey == "ctrl+c" {
			ending.How = outcome.Interrupted
		} else if s.runner.Dropped() {
			ending.KeysUnread = true
			ending.Unread = strings.TrimSpace(s.job.echoed.String())
		}
	}
	return ending
}

func (s *Shell) endJob(ending Ending) {
	ending.Output, ending.Cut = s.job.output.text()
	s.job.Ending = &ending
	s.job.output = tail{}
	s.job = nil
	s.noteLapse()
	s.question = question{}
}

func (j *Job) hasPrinted() bool {
	output, _ := j.output.text()
	return strings.TrimSpace(output) != ""
}

// Press gives a key to lineup's command, if that is there to read it.
func (s *Shell) Press(k keys.Key) {
	if !s.TakesKeys() {
		return
	}
	if s.job != nil && s.Starting() && k.Chord == "ctrl+c" {
		s.endJob(Ending{How: outcome.NeverRan, Status: outcome.NoStatus})
		s.Stop()
		return
	}
	if k.IsText() || k.Kind == keys.Press {
		s.noteKey(k)
	}
	s.pane.Press(k)
}

func (s *Shell) noteKey(k keys.Key) {
	if job := s.job; job != nil {
		job.lastKey = k.Chord
		if s.echoesPlainText() {
			job.echo(k)
		}
	}
	s.noteAnswer(k)
}

// echoesPlainText reports whether what is typed is known to show, and not to be a secret.
func (s *Shell) echoesPlainText() bool {
	terminal := s.pane.Inspection()
	return s.seesEcho() && !terminal.Hidden && !terminal.Raw && !s.question.kind.Sensitive()
}

func (j *Job) echo(k keys.Key) {
	switch {
	case k.IsText():
		j.echoed.Insert(k.Text)
	case k.Chord == "enter":
		j.echoed.Insert("\n")
	case k.Chord == "backspace":
		j.echoed.Press(k.Chord)
	}
}

// TakesKeys reports whether a command of lineup's, or the login, could be given a key. It
// cannot during the handshake before and after a command.
func (s *Shell) TakesKeys() bool {
	if s.job == nil && s.State() != Connecting {
		return false
	}
	switch s.runner.Stage() {
	case shellhooks.Starting, shellhooks.Running, shellhooks.Engaged:
		return true
	default:
		return false
	}
}
