package session

import (
	"slices"
	"testing"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// These are the behaviours of a link to another machine.

const maybeSent = "(maybe sent) "

func (r *rig) canRestore(want ...string) {
	r.t.Helper()
	if got := r.restorable(); !slices.Equal(got, want) {
		r.t.Fatalf("%q can be restored, want %q; ran %q\n%s", got, want, r.Journal, r.screen())
	}
}

// addNow queues rows and lets no time go by, so that a test can stop at any event that follows.
func (r *rig) addNow(lines ...string) {
	r.Step(func() { r.session.Request(1, add(lines...), theUser) })
}

func TestAMixedQueueDrainsOverALink(t *testing.T) {
	r := start(t, overLink)
	r.enter(long, "!ls", "two", "!pwd")
	r.finish()
	r.ran("> "+long, "$ ls", "> two", "$ pwd")
}

func TestAWrappedShellStartsAConversationOverALink(t *testing.T) {
	r := start(t, overLink, wrappedShell)
	r.enter("demo", long, "!ls", "two")
	r.finish()
	r.ran("> "+long, "$ ls", "> two")
	r.CutLink()
	r.conversationWaitsFor(0, reason.LinkLost)
	r.conversationWaitsFor(1, reason.LinkLost)
	r.notified("lineup: demo: the queue is done", "lineup: demo: paused: the connection was lost")
}

func TestALostLinkBringsTheRowInFlightBack(t *testing.T) {
	const prompt, command = "one [slow 60]", "!sleep"
	cases := []struct {
		phase   string
		line    string
		reached func(*rig) bool
		want    []string
	}{
		{"a prompt is being saved", prompt, func(r *rig) bool { return r.snapshot().Delivery.Phase == queue.Saving }, []string{prompt}},
		{"a prompt is being pasted", prompt, (*rig).pasting, []string{prompt}},
		{"a prompt has had its Enter", prompt, (*rig).entered, []string{maybeSent + prompt}},
		{"a turn runs", prompt, func(r *rig) bool { return r.snapshot().Reason == reason.Working }, []string{maybeSent + prompt}},
		{"the agent is being looked for", command, func(r *rig) bool { return r.snapshot().Wait == reason.FindingDirectory }, []string{command}},
		{"a command is being saved", command, func(r *rig) bool { return r.snapshot().Command.Phase == queue.Saving }, []string{command}},
		{"a command is being handed over", command, func(r *rig) bool { return r.snapshot().Job.Running }, []string{maybeSent + command}},
		{"a command runs", command, func(r *rig) bool { return len(r.Journal) > 0 }, []string{maybeSent + command}},
		{"a command asks", "!confirm", func(r *rig) bool { return r.snapshot().Reason == reason.Question }, []string{maybeSent + "!confirm"}},
	}
	for _, c := range cases {
		t.Run(c.phase, func(t *testing.T) {
			r := start(t, overLink)
			r.addNow(c.line, "last")
			r.until(func() bool { return c.reached(r) })
			r.CutLink()
			r.finish()
			r.waitsFor(reason.LinkLost)
			r.canRestore(append(c.want, "last")...)
		})
	}
}

func (r *rig) pasting() bool {
	a := r.session.engine.First().Agent()
	return a.Delivering() && !a.Entered()
}

func (r *rig) entered() bool {
	a := r.session.engine.First().Agent()
	return a.Delivering() && a.Entered()
}

// TestALinkLostAtAnyMomentLosesNoRowAndDoublesNone cuts it after each event in turn.
func TestALinkLostAtAnyMomentLosesNoRowAndDoublesNone(t *testing.T) {
	lines := []string{"one [slow 1]", "!ls", "!pwd", "two [slow 1]"}
	for moment := 0; ; moment++ {
		r := start(t, overLink)
		r.addNow(lines...)
		events := 0
		inTime := r.PassUntil(time.Minute, func() bool {
			events++
			return events > moment
		})
		if !inTime {
			r.ran("> one [slow 1]", "$ ls", "$ pwd", "> two [slow 1]")
			return
		}
		r.CutLink()
		r.finish()

		begun := len(r.Journal)
		left := r.Restorable()
		done := len(lines) - len(left)
		inDoubt := len(left) > 0 && left[0].MaybeSent
		switch {
		case done > begun:
			t.Errorf("cut at event %d, a row is lost: ran %q, left %q", moment, r.Journal, labels(left))
		case begun > done+1, begun == done+1 && !inDoubt:
			t.Errorf("cut at event %d, a row would go twice: ran %q, left %q", moment, r.Journal, labels(left))
		}
	}
}

func TestNothingMovesAQueueOnOnceTheLinkIsLost(t *testing.T) {
	r := working(t, overLink)
	r.enter("!ls", "two")
	r.CutLink()
	r.request(api.Request{Op: api.Resume})
	r.request(api.Request{Op: api.Resume, Resend: true})
	r.press(open, up, "s")
	r.finish()
	r.waitsFor(reason.LinkLost)
	r.ran()
	r.see("scripted demo")
	r.notified("lineup: demo: paused: the connection was lost")
}

func TestCtrlCAfterALostLinkQuitsAndKeepsTheRows(t *testing.T) {
	r := start(t, overLink)
	r.request(add("!sleep", "two"))
	r.finish()
	r.CutLink()
	r.finish()
	r.press(ctrlC)
	r.finish()
	if r.Exit == nil || r.Exit.Status != 255 {
		t.Fatalf("the exit is %v\n%s", r.Exit, r.screen())
	}
	r.canRestore(maybeSent+"!sleep", "two")
}
