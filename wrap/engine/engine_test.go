package engine

import (
	"log/slog"
	"slices"
	"testing"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/internal/testing/sim"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
)

// A bare is an engine with no UI, as a sim.Core.
type bare struct {
	*pane.Set
	engine *Engine
	clock  deadline.Clock
	out    effect.List
}

func (b *bare) At(now time.Time)            { b.clock.Set(now) }
func (b *bare) ChildSize() (cols, rows int) { return b.Size() }
func (b *bare) Saved(serial int, err error) { b.engine.Saved(serial, err) }

func (b *bare) Effects() effect.Batch {
	e := b.engine
	for again := true; again && !e.Ended(); {
		e.Advance()
		again = e.Settle() && e.Serve()
	}
	e.TakeEvents()
	return effect.Batch{Actions: b.out.Take(), Wake: b.clock.Wake()}
}

// A rig is a bare engine in a simulated world.
type rig struct {
	*sim.World
	t      *testing.T
	engine *Engine
}

// run starts the demo agent with a queue, and lets everything that can end do so.
func run(t *testing.T, lines ...string) *rig {
	t.Helper()
	options := Options{
		Agent:        new(profile.Demo().Command([]string{"demo"})),
		Shell:        "bash",
		Nonce:        sim.Nonce,
		Dir:          sim.Project,
		Queue:        queue.Options{Syntax: row.Default()},
		ExitWhenDone: true,
		Debug:        slog.New(slog.DiscardHandler),
		Describe:     func(s *api.Snapshot) string { return s.Reason.String() },
	}
	for _, line := range lines {
		options.Plan = append(options.Plan, row.Typed(line))
	}
	b := &bare{}
	b.clock.Set(sim.Epoch)
	b.Set = pane.NewSet(pane.Options{Nonce: sim.Nonce, Cols: 80, Rows: 24}, &b.clock, &b.out)
	b.engine = New(options, b.Set, &b.clock, &b.out)
	r := &rig{World: sim.New(b), t: t, engine: b.engine}
	r.do(func() {})
	return r
}

func (r *rig) do(event func()) {
	r.Step(event)
	r.Pass(10 * time.Minute)
}

func (r *rig) ran(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.Journal, want) {
		r.t.Fatalf("ran %q, want %q", r.Journal, want)
	}
}

func (r *rig) waitsFor(want reason.Code) {
	r.t.Helper()
	if got := r.engine.First().Snapshot().Reason; got != want {
		r.t.Fatalf("it waits for %s, not %s", got, want)
	}
}

func (r *rig) endsWith(status int) {
	r.t.Helper()
	r.Step(r.engine.EndIfDone)
	if !r.engine.Ended() {
		r.t.Fatal("it is not done")
	}
	if got := r.engine.Ending(); got.Status != status {
		r.t.Fatalf("it ends with %+v, want status %d", got, status)
	}
}

func TestAMixedQueueDrainsWithNoUI(t *testing.T) {
	r := run(t, "one [slow 9]", "!cd sub", "/gate make", "two", "!ls", "see {{output}}")
	r.ran("> one [slow 9]", "$ cd sub", "$ make", "> two", "$ ls", "> see \n```\n$ ls\ndid it\n```\n(exit status 0)")
	r.waitsFor(reason.Idle)
	if want := []string{sim.Project, sim.Project + "/sub", sim.Project + "/sub"}; !slices.Equal(r.Shell.RanIn, want) {
		t.Errorf("the commands ran in %q", r.Shell.RanIn)
	}
	if left := r.Restorable(); len(left) > 0 {
		t.Errorf("the store still has %+v", left)
	}
	r.endsWith(0)
}

func TestAFailedCommandIsInTheExitStatus(t *testing.T) {
	r := run(t, "!false", "one")
	r.ran("$ false", "> one")
	r.endsWith(1)
}

func TestAFailedTurnPausesUntilASubcommandSkipsIt(t *testing.T) {
	r := run(t, "one [fail]", "!ls")
	r.waitsFor(reason.TurnFailed)
	r.ran("> one [fail]")
	r.do(func() { r.engine.Request(1, api.Request{Op: api.Resume, Skip: true}, []Ancestor{{}}) })
	r.ran("> one [fail]", "$ ls")
	r.endsWith(1)
}

func TestADialogOrAQuestionNeedsTheUser(t *testing.T) {
	for line, want := range map[string]reason.Code{"one [ask]": reason.Dialog, "!confirm": reason.Question} {
		r := run(t, line, "two")
		r.waitsFor(want)
		if s := r.engine.First().Snapshot(); !s.NeedsAnswer || s.Waiting != 1 {
			t.Errorf("after %q: %+v", line, s.Overview)
		}
	}
}
