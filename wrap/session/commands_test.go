package session

import (
	"strings"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// These are the behaviours of commands in the queue.

const long = "work [slow 60]"

func working(t testing.TB, changes ...func(*Options)) *rig {
	t.Helper()
	r := start(t, changes...)
	r.enter(long)
	r.Journal = nil
	return r
}

func TestWithCommandQueuingOffCommandsRunAtOnce(t *testing.T) {
	r := working(t, func(o *Options) { o.Engine.Queue.CommandsAtOnce = true })
	r.enter("a prompt", "!ls")
	r.ran("$ ls")
	r.queued("a prompt")
}

func TestACommandQueuesWheneverAPromptWould(t *testing.T) {
	r := working(t)
	r.enter("!ls")
	r.queued("!ls")

	r = start(t, manual)
	r.enter("/compact", "!ls", "a prompt")
	r.queued("!ls", "a prompt")
	r.waitsFor(reason.Compacting)
}

func TestAQueuedCommandJoinsTheTailWithoutItsBang(t *testing.T) {
	r := working(t)
	r.enter("first", "!ls  -l")
	if rows := r.request(api.Request{Op: api.List}).Rows; rows[1].Kind != row.Command || rows[1].Text != "ls  -l" {
		t.Fatalf("%+v", rows)
	}
}

func TestACommandRowHasTheInputsBlueBang(t *testing.T) {
	const blueBang = "\x1b[1;94m! \x1b[m"
	r := working(t)
	r.enter("!queued")
	r.press("!typed")
	for _, want := range []string{"1 \x1b[m" + blueBang + "queued", blueBang + "typed"} {
		if !strings.Contains(r.written.String(), want) {
			t.Errorf("no %q", want)
		}
	}
}

func TestCommandRowsAreDraggedEditedDeletedAndCollapsed(t *testing.T) {
	r := working(t)
	r.enter("!one", "!two", "!three")
	r.press(open)
	r.mouse(0, "M", "three")
	r.mouse(32, "M", "! one")
	r.mouse(0, "m", "three")
	r.queued("!three", "!one", "!two")
	r.mouse(35, "M", "! one")
	r.click("[delete")
	r.mouse(35, "M", "! two")
	r.click("[edit")
	r.enter(" more")
	r.queued("!three", "!two more")
	r.click("2 queued")
	r.miss("three")
}

func TestACommandUnderEditAtTheTurnsEndStaysACommandInTheInput(t *testing.T) {
	r := working(t)
	r.enter("!ls", "last")
	r.press(open, up, up, "e", " -l")
	r.finish()
	r.ran()
	r.see("1 queued", "last", "! ls -l")
	r.press("\r")
	r.ran("$ ls -l", "> last")
}

func TestAnEmptyCommandAddsNothing(t *testing.T) {
	r := working(t)
	r.enter("!", "!  ", " ")
	r.queued()
	r.finish()
	r.ran()
}

func TestWithNothingToQueueBehindACommandRunsAtOnce(t *testing.T) {
	for _, r := range []*rig{start(t), working(t, manual)} {
		r.enter("!ls")
		r.ran("$ ls")
	}
}

func TestEachCleanFinishFiresOneRow(t *testing.T) {
	r := working(t)
	r.enter("two [slow 60]", "!ls")
	r.Pass(time.Minute)
	r.ran("> two [slow 60]")
	r.Pass(time.Minute)
	r.ran("> two [slow 60]", "$ ls")
}

func TestADraftSurvivesADrainedCommand(t *testing.T) {
	r := working(t)
	r.enter("!ls")
	r.press("my draft")
	r.finish()
	r.see("$ ls", "did it", "my draft")
}

func TestAFiredCommandLeavesThePanelAndShowsAsABlock(t *testing.T) {
	r := working(t)
	r.enter("!sleep", "last")
	r.finish()
	r.see("$ sleep", "1 queued", "2   last")
	r.miss("! sleep")
}

func TestACommandThatNeverEndsHoldsTheQueue(t *testing.T) {
	r := working(t)
	r.enter("!sleep", "last")
	r.Pass(time.Hour)
	r.ran("$ sleep")
	r.Shell.End(0)
	r.finish()
	r.ran("$ sleep", "> last")
}

func TestAFailedCommandStillCountsAsFinished(t *testing.T) {
	r := working(t)
	r.enter("!false", "last")
	r.finish()
	r.ran("$ false", "> last")
}

func TestOrderHoldsAcrossPromptsAndCommands(t *testing.T) {
	r := working(t)
	r.enter("A", "!B", "C", "!D", "!E")
	r.finish()
	r.ran("> A", "$ B", "> C", "$ D", "$ E")
}

func TestWhatIsSubmittedDuringAQueuedCommandGoesToTheBack(t *testing.T) {
	r := working(t, manual)
	r.enter("/queue !sleep", "/queue two")
	r.finish()
	r.enter("three", "!four")
	r.queued("two", "three", "!four")
	if r.Shell.Got != "" {
		t.Errorf("the command read %q", r.Shell.Got)
	}
}

func (r *rig) agentSays(reports ...string) {
	for _, report := range reports {
		r.Step(func() { r.session.Output(r.Agent.ID, []byte("\x1b]"+report+"\a")) })
	}
	r.Pass(time.Second)
}

func TestAnAgentsLongRunningCommandIsPartOfItsTurn(t *testing.T) {
	r := working(t)
	r.enter("last")
	r.agentSays("7501;state=working:id=sub", "7501;state=done:id=sub", "7501;state=working:id=sub/shell")
	r.ran()
	r.waitsFor(reason.Working)
	r.see("with background work", "stops waiting")
}

func TestAnAgentsOwnCommandNeverCompletesAQueuedOne(t *testing.T) {
	r := working(t)
	r.enter("!sleep", "last")
	r.finish()
	r.agentSays("133;D;0", "7373;n;end;1;", "7373;n;ready;1;0;key")
	r.ran("$ sleep")
}

func TestAnErrorPutsTheHeadInAnEmptyInputOnly(t *testing.T) {
	r := start(t)
	r.enter("one [slow 9] [fail]", "!ls", "last")
	r.finish()
	r.waitsFor(reason.TurnFailed)
	r.see("2   last", "! ls")

	r = start(t)
	r.enter("one [slow 9] [fail]", "!ls", "last")
	r.press("a draft")
	r.finish()
	r.queued("!ls", "last")
	r.press("\r")
	r.finish()
	r.ran("> one [slow 9] [fail]", "> a draft", "$ ls", "> last")
}

func TestAQueueEndsWithItsConversation(t *testing.T) {
	r := working(t, manual)
	r.enter("/queue !ls", "/exit")
	r.finish()
	if last := r.Jobs[len(r.Jobs)-1]; r.Exit == nil || !last.End || len(r.session.Summary().Unsent) != 1 {
		t.Fatalf("exit %v, %+v, %+v", r.Exit, last, r.session.Summary())
	}
	r.ran("> /exit")
}

func TestCtrlCCountsDownAndASecondOneHolds(t *testing.T) {
	for second, want := range map[string]int{"": 2, ctrlC: 1, esc: 1} {
		r := start(t)
		r.enter("!sleep", "last")
		r.press(ctrlC)
		r.waitsFor(reason.Countdown)
		r.see("continuing in 3")
		r.Pass(2 * time.Second)
		r.press(second)
		r.finish()
		if len(r.Journal) != want || r.Exit != nil {
			t.Errorf("after %q: %q", second, r.Journal)
		}
	}
}

func TestASentenceInProgressNeverReachesACommandThatAsks(t *testing.T) {
	r := start(t)
	r.enter("one [slow 2]", "!password")
	r.press(strings.Split(strings.Repeat("typing on ", 6), "")...)
	r.ran("> one [slow 2]", "$ password")
	r.Pass(2 * time.Second)
	r.enter("secret")
	r.see("typing on")
	if r.Shell.Got != "secret\r" || strings.Contains(r.screen(), "secret") {
		t.Errorf("the command read %q", r.Shell.Got)
	}
}

func TestAfterACommandHasAskedTheKeyboardIsInTheInput(t *testing.T) {
	r := working(t)
	r.enter("/gate false", "!password", "!sleep", "last")
	r.finish()
	r.press(up, "\x1b[H", "d", "p")
	r.Pass(2 * time.Second)
	r.enter("secret")
	r.Shell.End(0)
	r.Pass(2 * time.Second)
	r.enter("check docs")
	r.queued("last", "check docs")
}

func TestAGateThatFailsAgainIsStillSelected(t *testing.T) {
	r := working(t)
	r.enter("/gate false", "last")
	r.finish()
	r.press(up, "\x1b[H", "p", "e")
	r.see("1   /gate false", "Enter save")
	r.press("\x15", "/gate --fix 2 make\r")
	r.queued("/gate --fix=2 make", "last")
	r.press("e", " test\r")
	r.queued("/gate --fix=2 make test", "last")
}

func TestARowKeyWithNothingToActOnSaysSo(t *testing.T) {
	r := working(t)
	r.press(open, up, "e")
	r.see("no row is selected")
	r.press("t")
	r.see("no command is running", "? help")
}

func TestTheRestOfAPasswordThatCameTooLateGoesNowhere(t *testing.T) {
	r := start(t)
	r.enter("!password")
	r.press("s", "e")
	r.Shell.End(1)
	r.Pass(0)
	r.enter("cret")
	r.ran("$ password")
	for _, job := range r.Jobs {
		if job.Draft != nil && strings.Contains(job.Draft.Text, "cr") {
			t.Errorf("stored %q", job.Draft.Text)
		}
	}
}

func TestADraftThatWasPutAwayDoesNotKeepTheKeyboardAfterACommand(t *testing.T) {
	r := working(t)
	r.enter("!ls", "two")
	r.press("!put away", esc)
	r.finish()
	r.enter("three")
	r.ran("$ ls", "> two", "> three")
	r.see("put away", "draft kept")
}

func TestAnAbandonedBangDoesNotMakeTheNextLineACommand(t *testing.T) {
	r := working(t)
	r.press("!ls", "\x15", esc)
	r.enter("touch up the docs")
	r.queued("touch up the docs")
}

func TestAPasteThatStartsWithAMarkdownImageIsAPrompt(t *testing.T) {
	r := working(t)
	r.press(drop("![screenshot](a.png) shows it"), "\r")
	r.press(drop("![ -f a.png ] && ls"), "\r")
	rows := r.snapshot().Rows
	if len(rows) != 2 || rows[0].Kind != row.Prompt || rows[1].Kind != row.Command {
		t.Errorf("queued %+v", rows)
	}
}
