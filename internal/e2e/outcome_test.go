package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	demoagent "lineup/internal/demo"
	"lineup/queue"
	"lineup/queue/reason"
)

// runPlan runs a plan with the demo agent, to its end.
func (w *world) runPlan(plan string) {
	w.t.Helper()
	w.write("../plan.md", plan)
	w.enter("clear; lineup --debug-log ../trace --load ../plan.md --exit-when-done demo; echo status $?")
}

func TestAFailedCommitInAPlanIsNoSuccess(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").withRepository().open()
	w.runPlan("- write it [slow 0]\n- !touch new\n- /gate true\n- !git commit -am 'Add a file'\n- !note went on\n")
	w.see("row 4 failed with status 1: !git commit", "status 1\n", outerPrompt)
	w.expect()

	w.runPlan("- !git add -A && git commit -qm 'Add a file'\n- !false\n- explain {{output}} [slow 0]\n- !note went on\n")
	w.see("status 0\n", outerPrompt)
	w.expect("went on")
}

func TestAFailedCommandShowsUntilItIsSeenAndAtExit(t *testing.T) {
	t.Parallel()
	w := pausedDemo(t, "!sh -c 'exit 3'", "!note went on", "last [slow 0]")
	w.lineup("resume")
	w.fails(1, "", "wait")
	w.expect("went on")
	w.see("> last", "Done.", "row 1 failed with status 3")
	w.enter("!sh -c 'exit 4'")
	w.see("command ended with status 4")
	w.enter("/exit")
	w.see("row 1 failed with status 3", "row 4 failed with status 4", outerPrompt)
}

func TestAFailedPromptIsShownAndIsRetriedOrSkipped(t *testing.T) {
	t.Parallel()
	w := pausedDemo(t, "broken [slow 0] [fail]", "!note next")
	w.lineup("resume")
	w.see("failed: broken", demoagent.FailureMessage)
	w.see("retry")
	w.see("skip")
	w.stopsFor(reason.TurnFailed)
	w.fails(1, "--retry", "resume")

	w.lineup("resume", "--retry")
	w.until("a second attempt", func() bool { return strings.Count(w.screen(), "> broken") == 2 })
	w.stopsFor(reason.TurnFailed)
	w.expect()

	w.lineup("resume", "--skip")
	w.expect("next")
	w.fails(1, "", "wait")
}

func TestAQueuedCommandGetsNoPager(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").withRepository()
	w.write("sub/file", strings.Repeat("a new line\n", 199)+"the last line\n")
	w.open().launch("lineup demo")
	w.lineup("pause")
	w.lineup("add", "!git diff")
	w.lineup("add", "review [slow 0] {{output}}")
	w.lineup("resume")
	w.until("all of the diff to reach the agent", func() bool {
		return inOrder(w.scrollback(), "> review", "diff --git", "+the last line", "Done.")
	})
}

func TestTheHunksOfADiffReachTheAgentUnchanged(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").withRepository()
	w.write("sub/file", "@file\n")
	w.open().launch("lineup demo")
	w.lineup("add", "!git --no-pager diff")
	w.lineup("add", "review [slow 0] {{output}}")
	w.see("> review", "@@ -1 +1 @@", "Done.")
}

func TestAShellThatLosesItsTerminalIsNoSuccess(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	w.runPlan("!exec </dev/null\n!touch after\n")
	w.see("!touch after", "status 1\n", outerPrompt)
	if w.exists("after") {
		t.Error("the second row ran")
	}
}

func TestARowHasOneNumberInThePanelAndInSubcommands(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open().launch("lineup demo")
	w.lineup("add", "!note first")
	w.expect("first")
	w.lineup("pause")
	w.lineup("add", "keep me")
	w.lineup("add", "delete me")
	w.see("keep me", "delete me")
	before, _, _ := strings.Cut(w.screen(), "delete me")
	words := strings.Fields(before)
	w.lineup("rm", words[len(words)-1])
	w.queued("keep me")
}

func TestAnEditSurvivesTheRemovalOfItsRow(t *testing.T) {
	t.Parallel()
	w := pausedDemo(t, "!note old")
	w.press(`C-\`, "Up", "e")
	w.send(" and new")
	w.see("note old and new")
	w.lineup("rm", "1")
	w.miss("1 queued")
	w.see("! note old and new")
	w.press("Enter")
	w.expect("old and new")
}

func TestARestoredPromptDraftStaysAPrompt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open().launch("lineup demo")
	w.press(`C-\`)
	w.send("x!note ran")
	w.press("Home", "DC", "End")
	w.send(" [slow 0]")
	w.untilSaved("!note ran [slow 0]")
	w.restartAfterKill("lineup demo")
	w.lineup("restore")
	w.see("note ran")
	w.press(`C-\`, "Enter")
	w.see("> !note ran", "Done.")
	w.expect()
}

func TestAWarningShowsWhileTheDiskHangs(t *testing.T) {
	t.Parallel()
	w := pausedDemo(t, "!note one", "!note two; await go")
	process := w.state(queue.Held).ID.Process
	log := w.stateDir() + "/log.jsonl"
	must(t, os.RemoveAll(log))
	must(t, syscall.Mkfifo(log, 0o600)) // the first entry blocks the store
	w.lineup("resume")
	w.expect("one", "two")
	w.see("not saved", "the disk is not responding")
	w.lineup("restore", "--discard", w.killAndList(process).Name) // which also removes its mark
}
