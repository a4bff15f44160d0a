package session

import (
	"strings"
	"testing"
	"time"

	"lineup/queue"
	"lineup/queue/reason"
)

func withImmediateCost(o *Options) { o.Engine.Agent.Profile.Immediate = []string{"/cost"} }

func TestOnlyAnImmediateCommandGoesThroughDuringATurn(t *testing.T) {
	r := start(t, withImmediateCost)
	r.enter("work [slow 60]")
	r.typeKeys("/", "r", "e", "v")
	r.see("❯\u00a0/rev")
	r.enter("iew", "/cost", "/queue /cost", "/tmp/x is broken")
	r.Pass(time.Second)
	r.ran("> work [slow 60]", "> /cost")
	r.queued("/review", "/cost", "/tmp/x is broken")
}

func TestAKeyForTheAgentWaitsForThePromptThatIsBeingTyped(t *testing.T) {
	const shiftTab = "\x1b[Z"
	r := start(t)
	r.enter("one [slow 5]", "two [slow 60]")
	r.typeKeys("half a line")
	r.AgentLag = time.Second
	r.until(func() bool { return r.snapshot().Delivery.Phase == queue.Sending })
	r.press(shiftTab)
	r.until(func() bool { return strings.Contains(r.Agent.Input, shiftTab) })
	if !strings.HasSuffix(r.Agent.Input, "\r"+shiftTab) {
		t.Errorf("the agent got %q", r.Agent.Input)
	}
	r.ran("> one [slow 5]", "> two [slow 60]")
}

func TestTypingFarAheadOfASlashCommandIsTheSame(t *testing.T) {
	r := start(t, withImmediateCost)
	r.AgentLag = 80 * time.Millisecond
	r.enter("work [slow 60]")
	r.press("one\r/review\r/cost\rtwo\r")
	r.Pass(5 * time.Second)
	r.ran("> work [slow 60]", "> /cost")
	r.queued("one", "/review", "two")
}

func TestASlashLeavesAnInputThatWasEmptied(t *testing.T) {
	r := start(t, withImmediateCost)
	r.enter("work [slow 60]", "x\x7f/cost", open+"/cost")
	r.Pass(time.Second)
	r.ran("> work [slow 60]", "> /cost")
	r.queued("/cost")
}

func TestRetryAfterAnImmediateCommandSendsThePrompt(t *testing.T) {
	r := start(t, withImmediateCost)
	r.enter("work [fail]", "/cost", "next")
	r.finish()
	r.waitsFor(reason.TurnFailed)
	r.press("\x12")
	r.ran("> work [fail]", "> /cost", "> work [fail]")
}

func TestAQueuedCommandThatOpensADialogCallsTheUser(t *testing.T) {
	r := start(t)
	r.enter("work", "/menu", "next")
	r.finish()
	r.waitsFor(reason.Menu)
	if len(r.Notices) != 1 {
		t.Errorf("the notices are %q", r.Notices)
	}
	r.press(esc)
	r.finish()
	r.ran("> work", "> /menu", "> next")
}

func TestUpSelectsTheLastRowOnlyFromAnEmptyEditor(t *testing.T) {
	r := working(t)
	r.enter("one", "two")
	r.press("/", up)
	r.miss("› 2")
	r.press("\x7f")
	r.press(up)
	r.see("› 2   two")
	r.enter("", " more")
	r.queued("one", "two more")
}

func TestASentenceTypedOnTheRowsGoesWholeToTheInput(t *testing.T) {
	sentences := []string{
		"delete the old tests", "add a test", "a test", "send it", "explain this", "do it", "use Go", "please stop",
		"Rename it", "just do it", "keep going", "Keep going", "Just so", "other files", "ask me", "check it",
	}
	for _, sentence := range sentences {
		r := working(t)
		r.enter("one", "two", "three")
		r.press(up, up)
		r.enter(sentence)
		r.queued("one", "two", "three", sentence)
		r.waitsFor(reason.Working)
		if !r.status().AutoQueue || len(r.Journal) > 0 {
			t.Errorf("after %q: %q\n%s", sentence, r.Journal, r.screen())
		}
	}
}

func TestAnOrderOnTheRowsIsReportedWhileTheUserTypesOn(t *testing.T) {
	r := working(t)
	r.enter("one", "two")
	r.press(up, "d")
	r.typeKeys(strings.Split("o it", "")...)
	r.queued("one")
	r.see("deleted row 2", "› o it")
}

func TestOneKeyOpensTheHelpFromTheInput(t *testing.T) {
	r := working(t)
	r.press(open, "?")
	r.see("In the input", "/gate", "/queue", "{{output}}")
	r.press("?", "half", "\x1bOP")
	r.see("In the input")
	r.press(esc)
	r.Pass(time.Second)
	r.enter(" a line", "?! what")
	r.queued("half a line", "?! what")
}

func TestOutputLandsBetweenTheTwoPrompts(t *testing.T) {
	r := start(t)
	r.enter("first", "!ls", "second")
	r.finish()
	r.see("> first", "Done.", "$ ls", "did it", "> second", "Done.", "scripted demo · ")
	if n := strings.Count(r.screen(), "> first"); n != 1 {
		t.Errorf("the first prompt shows %d times in\n%s", n, r.screen())
	}
}

func TestTheStatusNamesAQueuedPromptAndItsTime(t *testing.T) {
	r := start(t)
	r.enter("first [slow 2]", "second [slow 60]")
	r.Pass(12 * time.Second)
	r.see("demo working: second [slow 60] (1", "s)")
}

func TestAHeldQueueNamesItsKeyWhileTheUserTypes(t *testing.T) {
	r := working(t)
	r.enter("/gate false", "last")
	r.finish()
	r.press("half a line")
	r.see("paused: the gate failed · Up p runs it again")
}
