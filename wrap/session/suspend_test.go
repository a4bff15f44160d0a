package session

import (
	"strings"
	"testing"
	"time"

	"lineup/queue/reason"
	"lineup/wrap/screen"
)

// These are the behaviours of Ctrl-Z.

func jobControl(o *Options) { o.UI.JobControl = true }

func (r *rig) suspendedTimes(want int) {
	r.t.Helper()
	if r.Suspensions != want {
		r.t.Fatalf("lineup stopped %d times, want %d\n%s", r.Suspensions, want, r.screen())
	}
}

// foreground is `fg`, in a window of the same size.
func (r *rig) foreground() {
	r.Step(func() { r.session.Continued(r.terminal.Size()) })
	r.Pass(time.Second)
}

func TestCtrlZGivesTheTerminalBackAndFgTakesItAgain(t *testing.T) {
	r := working(t, jobControl)
	r.writes(r.Agent.ID, "\x1b[>5u\x1b[?1002;1006h")
	agents := r.terminal.Modes()
	r.enter("two")
	r.press(ctrlZ)
	r.suspendedTimes(1)
	r.miss("queued")
	if modes := r.terminal.Modes(); modes.Mouse != 0 || modes.On(screen.BracketedPaste) || r.terminal.KeyboardFlags() != 0 {
		t.Errorf("the user's shell is left with %+v", modes)
	}
	r.reported("clear")

	r.foreground()
	r.see("1 queued", "two")
	if r.terminal.Modes() != agents || r.terminal.KeyboardFlags() != 5 {
		t.Errorf("the agent is left with %+v", r.terminal.Modes())
	}
	r.reported("clear", "working")
}

func TestNothingFiresOrIsDrawnWhileSuspended(t *testing.T) {
	r := working(t, jobControl)
	r.enter("two", "!ls")
	r.press(ctrlZ)
	r.written.Reset()
	r.finish()
	r.ran()
	if r.written.Len() > 0 {
		t.Errorf("it wrote %q over the user's shell", r.written.String())
	}
	r.foreground()
	r.finish()
	r.ran("> two", "$ ls")
}

func TestADraftSurvivesCtrlZ(t *testing.T) {
	r := working(t, jobControl)
	r.press("half a", ctrlZ)
	r.suspendedTimes(1)
	r.foreground()
	r.enter(" line")
	r.queued("half a line")
}

func TestARequestWhoseClientHasGoneByFgIsDropped(t *testing.T) {
	r := start(t, jobControl)
	r.press(ctrlZ)
	r.Step(func() { r.session.Request(1, add("!gave up"), theUser) })
	r.Step(func() { r.session.Request(2, add("!waited"), theUser) })
	r.Step(func() { r.session.Gone(1) })
	r.foreground()
	r.finish()
	r.ran("$ waited")
}

func TestWithoutJobControlCtrlZStopsNothing(t *testing.T) {
	r := working(t)
	r.enter("two")
	r.press(ctrlZ)
	r.finish()
	r.ran("> two")
	r.suspendedTimes(0)
}

func TestCtrlZDuringACommandGoesToTheCommand(t *testing.T) {
	r := start(t, jobControl)
	r.enter("!sleep")
	r.press(ctrlZ)
	r.suspendedTimes(0)
	if r.Shell.Got != ctrlZ {
		t.Errorf("the command read %q", r.Shell.Got)
	}
}

func TestCtrlZInAWrappedShellLeavesTheAgentWorking(t *testing.T) {
	r := start(t, wrappedShell, jobControl)
	r.enter("demo", long, "two")
	r.press(ctrlZ)
	r.suspendedTimes(0)
	r.miss("scripted demo")
	r.conversationWaitsFor(1, reason.Working)
	r.finish()
	r.ran("> "+long, "> two")
	if !strings.Contains(r.screen(), "$") {
		t.Errorf("the shell is not on screen:\n%s", r.screen())
	}
}
