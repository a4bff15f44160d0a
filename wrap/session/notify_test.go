package session

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/ui"
)

// These are the ways in which a user who is away is told something.

func (r *rig) notified(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.Notices, want) {
		r.t.Fatalf("notified %q, want %q\n%s", r.Notices, want, r.screen())
	}
}

var statusReport = regexp.MustCompile(`7501;state=(\w+)`)

// reported checks every status that the terminal has been given.
func (r *rig) reported(want ...string) {
	r.t.Helper()
	var got []string
	for _, match := range statusReport.FindAllStringSubmatch(r.written.String(), -1) {
		got = append(got, match[1])
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("reported %q, want %q", got, want)
	}
}

func TestAUserWhoAnswersAtOnceIsNotNotified(t *testing.T) {
	r := start(t)
	r.request(add("one [ask]", "two"))
	r.until(func() bool { return r.snapshot().NeedsAnswer })
	r.Pass(900 * time.Millisecond)
	r.press("y")
	r.finish()
	r.notified("lineup: demo: the queue is done")
}

func TestEachDialogIsANewReasonToComeBack(t *testing.T) {
	const needed = "lineup: demo: waiting for your input"
	r := start(t)
	r.request(add("one [ask]", "two [ask]"))
	r.finish()
	r.notified(needed)
	r.press("y")
	r.finish()
	r.notified(needed, needed)
}

func TestAStopByTheUserIsNoNews(t *testing.T) {
	for want, stop := range map[reason.Code]func(*rig){
		reason.HeldByUser:    func(r *rig) { r.request(api.Request{Op: api.Pause}) },
		reason.TurnCancelled: func(r *rig) { r.press(esc) },
	} {
		r := working(t)
		r.enter("two")
		stop(r)
		r.finish()
		r.waitsFor(want)
		r.notified()
	}
}

func TestTheLastNotificationCountsTheFailures(t *testing.T) {
	r := working(t)
	r.enter("!false", "two")
	r.finish()
	r.notified("lineup: demo: the queue is done, but 1 row failed")
}

func TestANotificationNamesNoRowAndNoDirectory(t *testing.T) {
	r := working(t)
	r.enter("!cd private", "two [slow 60]", "!ls private")
	r.until(func() bool { return slices.Contains(r.Journal, "> two [slow 60]") })
	r.AgentDir = "/elsewhere"
	r.finish()
	r.waitsFor(reason.DirectoryMoved)
	r.notified("lineup: demo: paused: the next command might run in the wrong directory")
}

func TestNotificationsCanBeSwitchedOff(t *testing.T) {
	r := start(t, func(o *Options) { o.UI.Notifier = ui.Off })
	r.request(add("one", "two"))
	r.finish()
	r.ran("> one", "> two")
	r.notified()
	if slices.Contains([]byte(r.written.String()), '\a') {
		t.Error("the bell rang")
	}
}

func TestAResultOutlivesLineup(t *testing.T) {
	for prompt, want := range map[string]string{"one": "done", "one [fail]": "error"} {
		r := start(t, func(o *Options) {
			o.Engine.ExitWhenDone = true
			o.Engine.Plan = []row.Row{{Text: prompt}}
		})
		r.finish()
		reports := statusReport.FindAllStringSubmatch(r.written.String(), -1)
		if last := reports[len(reports)-1][1]; r.Exit == nil || last != want {
			t.Errorf("after %q, the exit is %v and the terminal is left with %q", prompt, r.Exit, last)
		}
	}
}

func TestWorkUnderWayDoesNotOutliveLineup(t *testing.T) {
	r := working(t)
	r.Step(func() { r.session.Quit(1) })
	r.reported("idle", "working", "clear")
}
