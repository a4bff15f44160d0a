package e2e

import (
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue/api"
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

func TestATasksChangeOfDirectoryEndsWithIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository(`- [ ] one [slow 0]
  - !mkdir new && cd new
  - !note $PWD; false
- [ ] two [slow 0]
  - /gate cd sub && note $PWD
- [ ] three [slow 0]
  - !note $PWD
`)
	args := w.demoAfter("--on-fail", "skip", "plan.md")
	w.runs(1, args, "2 of 3 tasks passed")
	w.expect(w.work+"/new", w.work+"/sub", w.work)

	w.write("plan.md", "- [ ] one\n  - !cd sub\n- [ ] two\n  - !rm file\n")
	w.runs(2, args, "plan.md", "2", "ends with that task")
}

func TestAGateMayExit(t *testing.T) {
	t.Parallel()
	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, shell).repository("- [ ] one [slow 0]\n- [ ] two [slow 0]\n  - !touch \"it's\"\n")
			const gate = `test -e "it's" || exit 3; exit 0`
			args := w.demoAfter("--shell", testenv.Program(t, shell), "--gate", gate, "--on-fail", "skip", "plan.md")
			w.runs(1, args, "failed with status 3", "1 of 2 tasks passed, 1 skipped")
		})
	}
}

func TestARunWithADeletedTaskEndsAndIsNoSuccess(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- [ ] one [slow 0]\n  - !until test -e ../go; do sleep 0.1; done\n- [ ] two [slow 0]\n").open()
	w.enter("lineup run " + strings.Join(w.demoAfter("plan.md"), " ") + "; echo status $?")
	w.await("the command", func(s api.Status) bool { return s.Running != nil })
	w.lineup("rm", "2")
	w.write("../go", "")
	w.see("1 of 2 tasks passed, 1 not run", "status 1")
}
