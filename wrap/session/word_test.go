package session

import (
	"testing"
	"time"

	"lineup/queue/reason"
)

// These are the paths of /queue.

func TestTheWordQueuesWhileBusyAndFiresOnACleanFinish(t *testing.T) {
	r := working(t, manual)
	r.enter("/queue fix the tests")
	r.queued("fix the tests")
	r.miss("/queue")
	r.finish()
	r.ran("> fix the tests")
}

func TestTheWordQueuesWhileBlocked(t *testing.T) {
	r := start(t, manual)
	r.enter("one [ask]")
	r.finish()
	r.press(open)
	r.enter("/queue two")
	r.queued("two")
}

func TestTheWordSendsAtOnceWhenIdle(t *testing.T) {
	r := start(t)
	r.enter("/queue now")
	r.ran("> now")
}

func TestTheBareWordIsAnError(t *testing.T) {
	r := working(t, manual)
	r.enter("/queue")
	r.see("there is nothing to queue")
	r.queued()
	r.finish()
	r.ran()
}

func TestAPromptWithNoConversationIsAnError(t *testing.T) {
	r := start(t, func(o *Options) { o.Engine.Agent = nil })
	r.press(open)
	r.enter("/queue this")
	r.see("there is no agent", "/queue this")
}

func TestAFiredRowIsRoutedAsIfTyped(t *testing.T) {
	r := working(t)
	r.enter("/clear", "/compact", "//queue x", "last")
	r.finish()
	r.ran("> /clear", "> /compact", "> /queue x", "> last")
}

func TestAnErrorOrACancelPutsTheRowInTheInput(t *testing.T) {
	for key, pause := range map[string]reason.Code{"": reason.TurnFailed, esc: reason.TurnCancelled} {
		r := start(t, manual)
		r.enter("one [fail]", "/queue two")
		r.press(key)
		r.finish()
		r.waitsFor(pause)
		r.see("› two")
		r.press("\r")
		r.ran("> one [fail]", "> two")
	}
}

func TestADismissedRowNeverFires(t *testing.T) {
	r := working(t)
	r.enter("/queue two")
	r.press(open, up, "d")
	r.finish()
	r.ran()
}

func TestSendNowSteersTheTurnButNotACompaction(t *testing.T) {
	r := working(t)
	r.enter("two")
	r.press(open, up, "s")
	r.ran("> two")

	r = start(t)
	r.enter("/compact", "two")
	r.press(open, up)
	r.miss("send now")
	r.press("s")
	r.ran("> /compact")
}

func TestTheToggleLastsAcrossTurns(t *testing.T) {
	r := working(t)
	r.press(altJ)
	r.finish()
	r.enter("two", "steer")
	r.ran("> two", "> steer")
	r.press(altJ)
	r.enter("three")
	r.queued("three")
}

func TestTheWordCanBeRenamedOrSwitchedOff(t *testing.T) {
	r := working(t, manual, func(o *Options) { o.Engine.Queue.Syntax.QueueWord = "/later" })
	r.enter("/later two", "/queue three")
	r.queued("two")
	r.ran("> /queue three")

	r = working(t, manual, func(o *Options) { o.Engine.Queue.Syntax.QueueWord = "" })
	r.enter("/queue two")
	r.ran("> /queue two")
}

func TestWithThePanelOffOnlyTheInputShows(t *testing.T) {
	r := working(t, func(o *Options) { o.UI.HidePanel = true })
	r.enter("two")
	r.Pass(5 * time.Second)
	r.miss("queued")
	r.press(open)
	r.see("1 queued")
}
