package shell

import (
	"testing"
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/internal/lib/program"
	"lineup/internal/testing/sim"
	"lineup/queue/outcome"
	"lineup/shellhooks"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
)

// A rig runs a Shell, with nothing above it, against the simulated one.
type rig struct {
	*sim.World
	t     *testing.T
	shell *Shell
	core  *core
}

type core struct {
	*pane.Set
	clock  deadline.Clock
	out    effect.List
	shell  *Shell
	events []Event
	// blind plays a system that cannot tell whether a process is reading.
	blind bool
}

func (c *core) At(now time.Time) { c.clock.Set(now) }

func (c *core) ChildSize() (cols, rows int) { return c.Size() }

func (c *core) Saved(int, error) {}

func (c *core) Inspected(id effect.ChildID, state program.TerminalState) {
	if c.blind {
		state.Reading = program.ReadingUnknown
	}
	c.Set.Inspected(id, state)
}

func (c *core) Effects() effect.Batch {
	c.events = append(c.events, c.shell.Advance()...)
	return effect.Batch{Actions: c.out.Take(), Wake: c.clock.Wake()}
}

func newRig(t *testing.T) *rig {
	c := &core{}
	c.Set = pane.NewSet(pane.Options{Nonce: sim.Nonce, Cols: 80, Rows: 24}, &c.clock, &c.out)
	c.shell = New(Options{Path: "bash", Dir: sim.Project, Hooks: shellhooks.Hooks{Nonce: sim.Nonce}}, c.Set, &c.clock)
	return &rig{World: sim.New(c), t: t, shell: c.shell, core: c}
}

func (r *rig) run(command string) (job *Job) {
	r.Step(func() { job = r.shell.Run(shellhooks.Command{Text: command}) })
	r.Pass(time.Second)
	return job
}

// send gives text to Shell.Press or Shell.Type, a key at a time.
func (r *rig) send(to func(keys.Key), text string) {
	var reader keys.Reader
	for _, k := range reader.Feed([]byte(text), r.Now) {
		r.Step(func() { to(k) })
		r.Pass(300 * time.Millisecond)
	}
}

func (r *rig) is(want State) {
	r.t.Helper()
	r.Pass(time.Minute)
	r.Step(func() {}) // sets the clock
	if got := r.shell.State(); got != want {
		r.t.Fatalf("it is %s, not %s", got, want)
	}
	wantFree := want == Idle || want == Dead
	if r.shell.Free() != wantFree {
		r.t.Fatalf("it is %s, and Free is %t", want, !wantFree)
	}
}

func (r *rig) asks(want QuestionKind) {
	r.t.Helper()
	r.Pass(time.Second)
	if got := r.shell.Question().Kind; got != want {
		r.t.Fatalf("the question is of kind %d, not %d", got, want)
	}
}

func TestAShellGoesThroughItsStates(t *testing.T) {
	r := newRig(t)
	r.is(Dead)
	r.run("sleep")
	r.is(Running)
	r.Shell.Ask("Go on? ")
	r.is(Asking)
	r.send(r.shell.Press, "y\r")
	r.is(Running)
	r.Shell.End(0)
	r.is(Idle)
	r.send(r.shell.Type, "sleep\r")
	r.is(Users)
	r.send(r.shell.Type, "\x03")
	r.is(Idle)
	r.run("exit")
	r.is(Dead)
	r.run("true")
	r.is(Idle)
	events := r.core.events
	if len(events) != 2 || events[0] != (UserInterrupted{}) || events[1] != (Died{Was: Running}) {
		t.Errorf("events: %+v", events)
	}
}

func TestHowJobsEnd(t *testing.T) {
	for command, want := range map[string]Ending{
		"true":  {How: outcome.Finished},
		"false": {How: outcome.Finished, Status: 1},
		"(":     {How: outcome.NotParsed, Status: outcome.NoStatus},
		"exit":  {How: outcome.ShellExited},
		"sleep": {How: outcome.Interrupted, Status: 130},
	} {
		r := newRig(t)
		job := r.run(command)
		r.send(r.shell.Press, "\x03")
		if got := job.Ending; got == nil || got.How != want.How || got.Status != want.Status {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestWhatCountsAsEvidence(t *testing.T) {
	tests := []struct {
		name            string
		do              func(*sim.Shell)
		want, wantBlind QuestionKind
	}{
		{"silence", func(*sim.Shell) {}, NoQuestion, NoQuestion},
		{"an unfinished line", func(sh *sim.Shell) { sh.Print("building...") }, NoQuestion, NoQuestion},
		{"one that ends as a question", func(sh *sim.Shell) { sh.Print("linking: ") }, NoQuestion, Line},
		{"a read with no prompt", func(sh *sim.Shell) { sh.Ask("") }, Line, NoQuestion},
		{"a question", func(sh *sim.Shell) { sh.Ask("remove token.go? ") }, Line, Line},
		{"a secret that is echoed", func(sh *sim.Shell) { sh.Ask("Token: ") }, MaybeSecret, MaybeSecret},
		{"no echo", (*sim.Shell).AskPassword, Secret, Secret},
		{"raw mode", func(sh *sim.Shell) { sh.AskKey("~/token$ ") }, Keys, Keys},
		{"a password in raw mode", func(sh *sim.Shell) { sh.AskKey("Password: ") }, Secret, Secret},
		{"a pager's mode", func(sh *sim.Shell) { sh.Print("\x1b[?1h(END)") }, NoQuestion, Keys},
		{"the alternate screen", func(sh *sim.Shell) { sh.Print("\x1b[?1049h") }, Keys, Keys},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			r := newRig(t)
			r.run("sleep")
			test.do(r.Shell)
			r.asks(test.want)

			r = newRig(t)
			r.core.blind = true
			r.run("sleep")
			test.do(r.Shell)
			r.asks(test.wantBlind)
		})
	}
}

func TestTheEchoOfAnAnswerIsNoPartOfThePrompt(t *testing.T) {
	for _, answer := range []string{"my password:", "plain"} {
		r := newRig(t)
		r.core.blind = true
		r.run("sleep")
		r.Shell.Ask(">>> ")
		r.asks(Line)
		r.send(r.shell.Press, answer)
		r.asks(Line)
	}
}

func TestAPasswordLapsesOnlyIfItWasAskedForAndNotGiven(t *testing.T) {
	for answer, wantLapse := range map[string]bool{"": true, "half": true, "whole\r": false} {
		r := newRig(t)
		r.run("password")
		r.send(r.shell.Press, answer)
		r.Shell.End(0)
		r.is(Idle)
		if lapsed := !r.shell.LapsedAt().IsZero(); lapsed != wantLapse {
			t.Errorf("after %q, lapsed is %t", answer, lapsed)
		}
	}
}

func TestAModeThatWasLeftOnIsNoEvidence(t *testing.T) {
	r := newRig(t)
	r.core.blind = true
	r.run("true")
	r.Shell.Print("\x1b[?1h")
	r.run("sleep")
	r.Shell.Print("building...")
	r.asks(NoQuestion)
}
