package session

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/internal/testing/sim"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// These are the behaviours of a wrapped shell. Its own queue is conversation 0, and its
// agents are numbered from 1.

// withAgents starts a wrapped shell and some agents in it, and goes back to its prompt.
func withAgents(t *testing.T, count int) *rig {
	t.Helper()
	r := start(t, wrappedShell)
	for range count {
		r.enter("demo")
		r.Pass(time.Second)
		r.press(ctrlZ)
	}
	r.conversations(count + 1)
	return r
}

func (r *rig) addTo(conversation int, lines ...string) {
	r.t.Helper()
	request := add(lines...)
	request.To = conversation
	if response := r.request(request); response.Error != "" {
		r.t.Fatal(response.Error)
	}
}

func (r *rig) conversations(want int) {
	r.t.Helper()
	if all := r.request(api.Request{Op: api.Survey}).All; len(all) != want {
		r.t.Fatalf("want %d conversations, got %+v\n%s", want, all, r.screen())
	}
}

func (r *rig) conversationWaitsFor(conversation int, want reason.Code) {
	r.t.Helper()
	if got := r.request(api.Request{Op: api.Show, To: conversation}).Status.Code; got != want {
		r.t.Fatalf("conversation %d waits for %s, not %s\n%s", conversation, got, want, r.screen())
	}
}

func TestAWrappedShellShowsNothingOfLineups(t *testing.T) {
	r := start(t, wrappedShell)
	r.enter("ls")
	r.finish()
	r.ran("$ ls")
	if got := strings.TrimSpace(r.screen()); got != "$ ls\ndid it\n$" {
		t.Errorf("the screen is\n%s", got)
	}
	if _, rows := r.session.ChildSize(); rows != 24 {
		t.Errorf("the shell has %d rows", rows)
	}
	r.reported()
}

func TestAnAgentsNameStartsAConversation(t *testing.T) {
	r := start(t, wrappedShell)
	r.enter("demo")
	r.Pass(time.Second)
	r.see("scripted demo")
	r.conversations(2)
	r.enter(long, "!ls", "two")
	r.conversationWaitsFor(1, reason.Working)
	r.finish()
	r.ran("> "+long, "$ ls", "> two")
}

func TestTwoConversationsTakeTurnsInOneShell(t *testing.T) {
	r := withAgents(t, 2)
	r.addTo(1, "!sleep a1", "!sleep a2", "!sleep a3")
	r.addTo(2, "!sleep b1", "!sleep b2")
	r.finish()
	r.conversationWaitsFor(1, reason.Command)
	r.conversationWaitsFor(2, reason.ShellBusy)
	for range 4 {
		r.writes(r.Agent.ID, "\x1b[m") // an agent that draws has to be looked for again
		r.Shell.End(0)
		r.finish()
	}
	r.ran("$ sleep a1", "$ sleep b1", "$ sleep a2", "$ sleep b2", "$ sleep a3")
}

func TestAPromptDoesNotWaitForAnotherConversationsCommand(t *testing.T) {
	r := withAgents(t, 2)
	r.addTo(1, "!sleep")
	r.addTo(2, "one", "!ls")
	r.finish()
	r.ran("$ sleep", "> one")
}

func TestEachConversationKeepsItsDirectoryAndTheUserKeepsTheirs(t *testing.T) {
	r := withAgents(t, 2)
	r.enter("cd mine")
	r.addTo(1, "!cd one")
	r.finish()
	r.addTo(2, "!ls")
	r.finish()
	r.addTo(1, "!ls")
	r.finish()
	if want := []string{sim.Project, sim.Project, sim.Project + "/one"}; !slices.Equal(r.Shell.RanIn, want) {
		t.Errorf("the commands ran in %q, want %q", r.Shell.RanIn, want)
	}
	if r.Shell.Dir != sim.Project+"/mine" {
		t.Errorf("the user's prompt is in %s", r.Shell.Dir)
	}
}

func TestACommandWaitsForTheUsersOwn(t *testing.T) {
	r := withAgents(t, 1)
	r.enter("sleep")
	r.addTo(1, "!ls")
	r.finish()
	r.conversationWaitsFor(1, reason.ShellBusy)
	r.enter("for sleep")
	r.Shell.End(0)
	r.finish()
	r.ran("$ sleep", "$ ls")
	if r.Shell.Got != "for sleep\r" {
		t.Errorf("the user's command read %q", r.Shell.Got)
	}
}

func TestTheShellsOwnQueueRunsBehindTheUsersCommand(t *testing.T) {
	r := start(t, wrappedShell)
	r.enter("sleep", open+"!one", open+"!two")
	r.queued("!one", "!two")
	r.waitsFor(reason.ShellBusy)
	r.Shell.End(0)
	r.finish()
	r.ran("$ sleep", "$ one", "$ two")
	r.notified("lineup: shell: the queue is done")
}

func TestCtrlCOnTheUsersCommandCountsDownBeforeTheRowsBehindIt(t *testing.T) {
	r := start(t, wrappedShell)
	r.enter("sleep", open+"!deploy")
	r.press(ctrlC)
	r.waitsFor(reason.Countdown)
	r.press(ctrlC)
	r.finish()
	r.waitsFor(reason.HeldByUser)
	r.ran("$ sleep")
}

func TestAHalfTypedLineOnScreenHoldsACommandUp(t *testing.T) {
	r := withAgents(t, 1)
	r.press("git sta")
	r.addTo(1, "!ls")
	r.Pass(10 * time.Second)
	r.conversationWaitsFor(1, reason.OwnLine)
	r.notified()
	r.finish()
	if !slices.Contains(r.Notices, "lineup: demo: waiting for your input") {
		t.Errorf("a user who has walked away is told %q", r.Notices)
	}
	r.enter("tus")
	r.finish()
	r.ran("$ git status", "$ ls")
}

func TestAHalfTypedLineOffScreenIsSetAside(t *testing.T) {
	r := withAgents(t, 1)
	r.press("git sta", altO)
	r.enter("!ls")
	r.finish()
	r.ran("$ ls")
	r.press(altO)
	r.see("$ git sta")
	r.enter("tus")
	r.ran("$ ls", "$ git status")
}

func TestAnAgentThatExitsLeavesItsRowsAndFailuresAtThePrompt(t *testing.T) {
	r := start(t, wrappedShell)
	r.enter("demo", long, "!false", "cut short [slow 600]", "!never")
	r.Pass(2 * time.Minute)
	r.Step(func() { r.session.Exited(r.Agent.ID, 1) })
	r.finish()
	r.conversations(1)
	r.see("row 1 failed with status 1: !false", "demo exited with 2 rows queued")
	if want := []string{"(maybe sent) cut short [slow 600]", "!never"}; !slices.Equal(r.restorable(), want) {
		t.Errorf("%q can be restored", r.restorable())
	}
	r.enter("ls")
	r.ran("> "+long, "$ false", "> cut short [slow 600]", "$ ls")
}

func TestAnAgentThatExitsOffScreenLeavesTheOthersAlone(t *testing.T) {
	r := withAgents(t, 2)
	r.addTo(2, long, "!ls")
	r.addTo(1, "/exit")
	r.finish()
	r.conversations(2)
	r.ran("> "+long, "> /exit", "$ ls")
}

func TestTheShellIsFreeOnceTheCommandOfAnAgentThatHasGoneEnds(t *testing.T) {
	r := withAgents(t, 2)
	r.addTo(2, "!sleep")
	r.addTo(1, "!ls")
	r.finish()
	r.Step(func() { r.session.Exited(r.Agent.ID, 1) })
	r.finish()
	r.ran("$ sleep")
	r.Shell.End(0)
	r.finish()
	r.ran("$ sleep", "$ ls")
}

func TestTheCommandOfAnAgentThatHasGoneCanStillCallForTheUser(t *testing.T) {
	r := withAgents(t, 1)
	r.addTo(1, "!sleep")
	r.Pass(time.Second)
	r.Step(func() { r.session.Exited(r.Agent.ID, 0) })
	r.Pass(time.Second)
	r.Shell.AskPassword()
	r.Pass(time.Minute)
	r.conversationWaitsFor(0, reason.Question)
}

func TestAConversationOffScreenCallsForTheUser(t *testing.T) {
	r := withAgents(t, 1)
	r.addTo(1, "one [ask]")
	r.finish()
	r.conversationWaitsFor(1, reason.Dialog)
	r.notified("lineup: demo: waiting for your input")
	r.enter("yes")
	r.ran("> one [ask]", "$ yes")
	if r.Agent.DialogKeys != "" {
		t.Errorf("the dialog read %q", r.Agent.DialogKeys)
	}
}

func TestLineupEndsWithTheWrappedShellAndKeepsTheRows(t *testing.T) {
	r := withAgents(t, 1)
	r.addTo(1, long, "two")
	r.Pass(time.Second)
	r.enter("exit")
	r.finish()
	want := []string{"(maybe sent) " + long, "two"}
	if got := labels(r.session.Summary().Unsent); r.Exit == nil || !slices.Equal(got, want) {
		t.Errorf("the exit is %v, with %q unsent", r.Exit, got)
	}
}
