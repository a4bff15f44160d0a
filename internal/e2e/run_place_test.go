package e2e

import (
	"strings"
	"testing"

	"lineup/queue/reason"
)

func TestARunChecksAndCommitsWhereTheAgentWorks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- !touch made && cd ../other\n- [ ] one [slow 0]\n- [ ] two [slow 0]\n- !note $PWD\n")
	w.shell("git init -q ../other && touch ../other/private")
	w.runs(0, w.demoAfter("--commit", "--gate", "cd sub && test -e file", "plan.md"), "2 of 2 tasks passed")
	w.prints("git ls-files; git -C ../other ls-files", "made\nplan.md\nsub/file\n")
	w.expect(w.root + "/other")
}

func TestACommandIsTriedAgainFromWhereItStarted(t *testing.T) {
	w := demo(t)
	w.write("sub/file", "")
	w.add("/gate cd sub && test -e ready", where)
	w.stopsFor(reason.GateFailed)
	w.write("sub/ready", "")
	w.lineup("resume")
	w.expect(w.work + "/sub")
}

func TestASkippedTaskThatChangedNothingLeavesNoBranch(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- [ ] one [slow 0]\n")
	output := w.runs(1, w.demoAfter("--gate", "false", "--on-fail", "skip", "plan.md"), "1 skipped")
	if strings.Contains(output, "branch") {
		t.Errorf("the summary names a branch:\n%s", output)
	}
	w.prints("git branch --list 'lineup/*'", "")
}

func TestARejectedCommitIsNotBlamedOnSomeonesTick(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- [ ] one [slow 0]\n")
	w.shell("printf '#!/bin/sh\\nexit 1\\n' >.git/hooks/pre-commit && chmod +x .git/hooks/pre-commit")
	output := w.runs(1, w.demoAfter("--commit", "plan.md"), "The commit failed")
	if strings.Contains(output, "were ticked") {
		t.Errorf("the summary speaks of ticks:\n%s", output)
	}
	w.prints("cat plan.md", "- [ ] one [slow 0]\n")
}

func TestUndoTakesTheRowThatAskHasJustWaitedFor(t *testing.T) {
	t.Parallel()
	w := codex().install(newWorld(t, "bash")).withRepository()
	w.open().launch(codex().wrapped() + " -s danger-full-access -C sub")
	w.shell("lineup ask '[tool touch good]' && lineup ask '[tool touch bad]' && lineup undo")
	w.prints("ls sub", "file\ngood\n")
}
