package session

import (
	"strings"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
)

// These are the behaviours of /to. The other agent is a second demo, and conversation 1.

func withOtherAgent(o *Options) {
	other := profile.Demo()
	other.Name = "other"
	o.Engine.Agents = profile.NewCatalog(profile.Demo(), other)
}

func TestTheQueueWaitsForAnotherAgentsTurn(t *testing.T) {
	r := start(t, withOtherAgent)
	host := r.Agent
	r.request(add("one", "/to other review [slow 60]", "!ls", "/to other again", "two"))
	r.Pass(30 * time.Second)
	r.waitsFor(reason.OtherAgent)
	r.see("waiting for other")
	r.ran("> one", "> review [slow 60]")

	r.finish()
	r.ran("> one", "> review [slow 60]", "$ ls", "> again", "> two")
	r.conversations(2)
	if len(host.Prompts) != 2 || len(r.Agent.Prompts) != 2 {
		t.Errorf("the host got %q, and the guest %q", host.Prompts, r.Agent.Prompts)
	}
	r.notified("lineup: demo: the queue is done")
}

func TestAnotherAgentStartsWhereTheFirstWorks(t *testing.T) {
	r := start(t, withOtherAgent)
	r.AgentDir = "/project/worktree"
	r.request(add("one", "/to other review"))
	r.finish()
	if got := r.request(api.Request{Op: api.Show, To: 1}).Status.Dir; got != r.AgentDir {
		t.Errorf("it started in %s", got)
	}
}

func TestAnotherAgentsFailureHoldsTheQueue(t *testing.T) {
	r := start(t, withOtherAgent)
	r.request(add("/to other review [fail]", "two"))
	r.finish()
	r.waitsFor(reason.OtherAgentFailed)
	r.see("the turn failed, as asked")
	r.conversationWaitsFor(1, reason.Idle)
	r.notified("lineup: demo: paused: other did not finish its turn")

	r.request(api.Request{Op: api.Resume})
	r.finish()
	r.request(api.Request{Op: api.Resume, Skip: true})
	r.finish()
	r.ran("> review [fail]", "> review [fail]", "> two")
	if failures := r.session.Summary().Failures; len(failures) != 1 {
		t.Errorf("the summary has %+v", failures)
	}
}

func TestAnotherAgentsDialogBringsTheUserToIt(t *testing.T) {
	r := start(t, withOtherAgent)
	r.request(add("/to other review [ask]", "two"))
	r.finish()
	r.see("1 other needs you")
	r.notified("lineup: other: waiting for your input")
	r.press(altO, "y")
	r.finish()
	r.ran("> review [ask]", "> two")
}

func TestAnotherAgentThatExitsFailsItsRow(t *testing.T) {
	r := start(t, withOtherAgent)
	r.request(add("/to other review [slow 60]", "two"))
	r.Pass(10 * time.Second)
	r.Step(func() { r.session.Exited(r.Agent.ID, 3) })
	r.finish()
	r.waitsFor(reason.OtherAgentFailed)
	r.see("other exited with status 3")
	r.conversations(1)
}

func TestAHandoffIsSavedOnce(t *testing.T) {
	r := start(t, withOtherAgent)
	r.request(add("/to other review [slow 60]"))
	r.Pass(10 * time.Second)
	for _, job := range r.Jobs {
		for _, change := range job.Changes {
			if job.Conversation.Number == 1 && change.Row.Text != "" {
				t.Errorf("the guest has saved %+v", change)
			}
		}
	}
}

func TestAHandoffHasItsTasksTimeout(t *testing.T) {
	r := start(t, withOtherAgent, exitWhenDone)
	r.request(tasks(row.Task{Timeout: time.Minute, SkipOnFail: true}, "/to other review [slow 9999]", "two"))
	r.finish()
	r.ran("> review [slow 9999]", "> two")
	r.exited(1)
}

func TestAHandoffNeedsAKnownAgentAndAPrompt(t *testing.T) {
	r := start(t, withOtherAgent)
	for line, want := range map[string]string{"/to nobody hello": "no agent called", "/to other": "usage: /to AGENT TEXT"} {
		if got := r.request(add(line)).Error; !strings.Contains(got, want) {
			t.Errorf("%s: %q", line, got)
		}
	}
	r.request(add("//to other hello"))
	r.finish()
	r.ran("> /to other hello")
}

func TestGuestsEndWithTheirHostInAWrappedShell(t *testing.T) {
	r := start(t, wrappedShell)
	r.enter("demo")
	r.Pass(time.Second)
	host := r.Agent
	r.addTo(1, "/to demo review [slow 60]")
	r.Pass(10 * time.Second)
	r.conversations(3)
	r.Step(func() { r.session.Exited(host.ID, 0) })
	r.finish()
	r.conversations(1)
}
