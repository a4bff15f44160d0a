package session

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/internal/lib/lazyregexp"
	"lineup/internal/testing/sim"
	"lineup/queue/api"
	"lineup/queue/limit"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
)

// These are the behaviours of a plan's tasks, and of waiting out a limit.

const overloaded = "API Error: 529 Overloaded"

// tasks returns a request that adds a task for each prompt, all alike.
func tasks(like row.Task, prompts ...string) api.Request {
	request := add(prompts...)
	for i, prompt := range prompts {
		task := like
		task.Title = prompt
		task.Number = i + 1
		task.Of = len(prompts)
		request.Rows[i].Task = &task
	}
	return request
}

func gatedBy(command string) []row.Step {
	return []row.Step{{Role: row.Checking, Row: row.Row{Kind: row.Command, Text: command, Gate: true}}}
}

func exitWhenDone(o *Options) { o.Engine.ExitWhenDone = true }

func (r *rig) exited(want int) {
	r.t.Helper()
	if r.Exit == nil || r.Exit.Status != want {
		r.t.Fatalf("exit %+v, want status %d\n%s", r.Exit, want, r.screen())
	}
}

func TestATaskBeginsOnlyWhenTheOneBeforeHasEnded(t *testing.T) {
	r := start(t)
	r.request(tasks(row.Task{After: gatedBy("sleep")}, "one", "two"))
	r.finish()
	r.ran("> one", "$ sleep")
	if got := r.snapshot().Rows[0].Task.Label(); got != "task 2 of 2" {
		t.Errorf("the waiting row is %q", got)
	}
}

func TestALimitIsWaitedOutUntilItsReset(t *testing.T) {
	r := start(t, exitWhenDone)
	r.Agent.Outage = "You've hit your usage limit. Try again in 3 hours."
	r.request(tasks(row.Task{OnLimit: row.WaitOnLimit}, "one", "two"))
	r.Pass(179 * time.Minute)
	r.waitsFor(reason.Scheduled)
	r.ran("> one")

	r.Agent.Outage = ""
	r.finish()
	r.ran("> one", "> one", "> two")
	r.exited(0)
}

func TestALimitThatNeverResetsEndsTheRun(t *testing.T) {
	r := start(t, exitWhenDone)
	r.Agent.Outage = overloaded
	r.request(tasks(row.Task{OnLimit: row.WaitOnLimit, SkipOnFail: true}, "one", "two"))
	r.Pass(2 * limit.Patience)
	r.exited(1)
	if waited := r.Now.Sub(sim.Epoch); waited < limit.Patience {
		t.Errorf("it gave up after %v", waited)
	}
	if slices.Contains(r.Journal, "> two") || len(r.Journal) > 40 {
		t.Errorf("ran %q", r.Journal)
	}
}

func TestOnlyWhatWaitingCanCureIsWaitedFor(t *testing.T) {
	for _, message := range []string{"Invalid API key. Please run /login", "Your credit balance is too low"} {
		r := start(t, exitWhenDone)
		r.Agent.Outage = message
		r.request(tasks(row.Task{OnLimit: row.WaitOnLimit, SkipOnFail: true}, "one", "two"))
		r.finish()
		r.ran("> one")
		r.exited(1)
	}
}

func TestALimitIsWaitedOutOnlyIfThatIsAskedFor(t *testing.T) {
	for _, armed := range []bool{false, true} {
		r := start(t, func(o *Options) { o.Engine.Queue.WaitOnLimit = armed })
		r.Agent.Outage = overloaded
		r.request(add("one", "two"))
		r.Pass(20 * time.Second)
		r.Agent.Outage = ""
		r.finish()
		if armed {
			r.ran("> one", "> one", "> two")
		} else {
			r.ran("> one")
		}
	}
}

func TestAPromptThatTheUserRetriesIsNotRetriedAgain(t *testing.T) {
	r := start(t)
	r.Agent.Outage = overloaded
	r.request(tasks(row.Task{OnLimit: row.WaitOnLimit}, "one", "two"))
	r.Pass(20 * time.Second)
	r.Agent.Outage = ""
	r.request(api.Request{Op: api.Resume})
	r.finish()
	r.ran("> one", "> one", "> two")
}

func TestAStepEndsAtItsTimeout(t *testing.T) {
	r := start(t, exitWhenDone)
	r.request(tasks(row.Task{Timeout: time.Minute, SkipOnFail: true, After: gatedBy("sleep")}, "one [slow 9999]", "two"))
	r.finish()
	r.ran("> one [slow 9999]", "> two", "$ sleep")
	r.exited(1)
	if took := r.Now.Sub(sim.Epoch); took > 3*time.Minute {
		t.Errorf("that took %v", took)
	}
}

func TestASearchThatHangsIsTriedAgain(t *testing.T) {
	r := start(t)
	r.HungSearches = 2
	r.request(add("!ls"))
	r.finish()
	r.ran("$ ls")

	r.request(add("one", "!pwd"))
	r.HungSearches = 99
	r.finish()
	r.waitsFor(reason.DirectoryUnknown)
}

func TestASearchThatFindsNothingIsTriedAgain(t *testing.T) {
	r := start(t)
	dir := r.AgentDir
	r.AgentDir = ""
	r.request(add("!ls"))
	r.Pass(300 * time.Millisecond)
	r.AgentDir = dir
	r.finish()
	r.ran("$ ls")
}

func TestAWaitEndsWellWhenTheLastRowEndsTheAgent(t *testing.T) {
	r := withAgents(t, 1)
	r.addTo(1, "one", "/exit")
	r.request(api.Request{Op: api.Watch, To: 1})
	r.finish()
	for _, reply := range r.Replies {
		if over, well := reply.Response.Status.Outcome(); over && !strings.Contains(reply.Response.Error, "exited") {
			if !well {
				t.Errorf("%+v", reply.Response)
			}
			return
		}
	}
	t.Errorf("%+v", r.Replies)
}

func TestWaitingOutLimitsCanBeTurnedOnInThePanel(t *testing.T) {
	r := start(t)
	r.request(add("one [slow 60]", "two"))
	r.press(open, up, "w")
	r.Pass(time.Second)
	r.see("retries at usage limits")
	r.Agent.Outage = overloaded
	r.Pass(70 * time.Second)
	r.Agent.Outage = ""
	r.finish()
	r.ran("> one [slow 60]", "> one [slow 60]", "> two")
}

func TestResumingAfterACancelDoesNotSkipTheTask(t *testing.T) {
	r := start(t)
	r.request(tasks(row.Task{}, "one [slow 60]", "two"))
	r.Pass(time.Second)
	r.press(esc)
	r.Pass(5 * time.Second)
	r.waitsFor(reason.TurnCancelled)
	r.press("\r")
	r.finish()
	r.ran("> one [slow 60]", "> one [slow 60]", "> two")
}

func TestAPanelThatIsLeftOpenDoesNotKeepLineupFromExiting(t *testing.T) {
	r := start(t, exitWhenDone)
	r.request(add("one [slow 60]", "two"))
	r.Pass(time.Second)
	r.press("\x1c", up)
	r.finish()
	r.exited(0)
}

func TestAConversationThatIsNewAlreadyIsNotStartedAgain(t *testing.T) {
	alwaysLooksNew := func(o *Options) {
		p := profile.Demo()
		p.StartsNewSlowly = true
		p.NewConversation = []profile.Sign{{In: profile.Anywhere, Pattern: lazyregexp.New(`.`)}}
		o.Engine.Agent = new(p.Command([]string{"demo"}))
	}
	fresh := row.Task{Before: []row.Step{{Role: row.StartingNew, Row: row.Row{Text: "/clear", Literal: true}}}}
	r := start(t, alwaysLooksNew)
	r.request(tasks(fresh, "one", "two"))
	r.finish()
	r.ran("> one", "> /clear", "> two")
}

func TestTheNextTaskCannotMakeAFailedCommandGood(t *testing.T) {
	r := start(t)
	request := tasks(row.Task{}, "one", "explain {{output}}")
	request.Rows[0].Task.After = []row.Step{{Role: row.Working, Row: row.Row{Kind: row.Command, Text: "false", Planned: true}}}
	r.request(request)
	r.finish()
	r.waitsFor(reason.CommandFailed)
}
