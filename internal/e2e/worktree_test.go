package e2e

import (
	"strings"
	"testing"

	"lineup/queue/reason"
)

// A worktreeMaker is a command line that has an agent make a new worktree each time.
type worktreeMaker struct {
	agent agent
	line  string
}

// worktreeMakers has one agent for each way back to a worktree, and the rest on request.
func worktreeMakers() []worktreeMaker {
	makers := []worktreeMaker{
		{claude(), "claude --allowedTools Bash -w"},
		{codex(), "codex --no-daemon -s danger-full-access --worktree"},
	}
	if !allSettings() {
		return makers
	}
	return append(makers,
		worktreeMaker{gemini(), "gemini --yolo --worktree"},
		worktreeMaker{qwen(), "qwen --yolo --worktree"},
		worktreeMaker{copilot(), "copilot --allow-all --worktree"},
		worktreeMaker{cline(), "cline --data-dir ~/.cline/data --worktree"},
	)
}

func eachWorktreeMaker(t *testing.T, plan string, test func(w *world, line string)) {
	t.Helper()
	t.Parallel()
	for _, maker := range worktreeMakers() {
		t.Run(maker.agent.name, func(t *testing.T) {
			t.Parallel()
			w := maker.agent.install(newWorld(t, "bash")).repository(plan)
			if maker.agent.name == "gemini" {
				w.allowGeminiWorktrees()
			}
			test(w, strings.ReplaceAll(maker.line, "~", w.home))
		})
	}
}

func (w *world) allowGeminiWorktrees() {
	settings := w.home + "/.gemini/settings.json"
	w.write(settings, strings.Replace(w.read(settings), "{", `{"experimental": {"worktrees": true},`, 1))
}

func TestASecondRunGoesOnInTheFirstOnesWorktree(t *testing.T) {
	const plan = "- [ ] one [tool touch a]\n- [ ] two\n  - /gate test -e a && test -e ~/ready\n"
	eachWorktreeMaker(t, plan, func(w *world, line string) {
		args := append([]string{"--commit", "plan.md"}, strings.Fields(line)...)
		w.runs(1, args, "1 of 2 tasks passed", "Run the same command again", "The agent worked in /")
		w.write(w.home+"/ready", "")
		w.runs(0, args, "continuing in the last run's worktree", "1 of 1 task passed")
		w.prints("git worktree list | grep -c .", "2\n")
	})
}

func TestContinueGoesBackToTheAgentsWorktree(t *testing.T) {
	eachWorktreeMaker(t, "", func(w *world, line string) {
		w.open().launch("lineup " + line)
		w.add("[tool touch a]")
		w.lineup("wait")
		w.lineup("pause")
		w.add("[tool mv a b]", "/gate test -e b")
		w.untilSaved("test -e b")
		w.kill()
		w.tmux("new-window", "-c", w.work, "lineup continue")
		w.stopsFor(reason.Restored)
		w.lineup("resume")
		w.idle()
		w.queued()
		w.prints("git worktree list | grep -c .", "2\n")
	})
}

func TestPromptsForAWorktreeAreNotRestoredOutsideIt(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "bash")).withRepository().open().launch("lineup claude --worktree feat")
	w.lineup("pause")
	w.add("one")
	w.untilSaved(worktree)
	w.restartAfterKill("lineup claude")
	w.lineup("restore")
	w.lineup("resume")
	w.stopsFor(reason.DirectoryMoved)
	w.queued("one")
	w.lineup("resume")
	w.expect(turn("one"))
}

func TestATaskForAWorktreeIsNotCommittedOutsideIt(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "bash")).repository("- [ ] one\n").open()
	w.enter("lineup --load plan.md --commit --gate 'test -e mine' claude --worktree feat")
	w.stopsFor(reason.GateFailed)
	w.untilSaved(worktree)
	w.write("mine", "")
	w.restartAfterKill("lineup claude")
	w.lineup("restore")
	w.lineup("resume", "--resend")
	w.stopsFor(reason.Stranded)
	w.prints("git log --format=%s", "first\n")
}

func TestANestedWorktreeIsNeitherAChangeNorCommitted(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- [ ] one [slow 0]\n  - !touch made\n")
	w.shell("git worktree add -q .claude/worktrees/old")
	w.runs(0, w.demoAfter("--commit", "plan.md"))
	w.prints("git show --format= --name-only", "made\nplan.md\n")
}
