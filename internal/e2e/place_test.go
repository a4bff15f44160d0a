package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue/api"
	"lineup/queue/reason"
)

const (
	// where is a row that notes its directory.
	where = "!note $PWD"

	enterWorktree = `[call EnterWorktree {"name":"feat"}]`
	worktree      = "/.claude/worktrees/feat"
)

// withRepository makes the project a git repository, with one file: sub/file.
func (w *world) withRepository() *world {
	w.t.Helper()
	testenv.Program(w.t, "git")
	w.write("sub/file", "text\n")
	w.write(w.home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	w.shell("git init -q && git add . && git commit -qm first")
	return w
}

func (w *world) add(lines ...string) {
	w.t.Helper()
	for _, line := range lines {
		w.lineup("add", line)
	}
}

// kill kills lineup, and returns its ID once its queue can be restored.
func (w *world) kill() api.ID {
	w.t.Helper()
	killed := w.await("known", func(api.Status) bool { return true }).ID
	must(w.t, syscall.Kill(killed.Process, syscall.SIGKILL))
	w.until("a leftover", func() bool { return strings.Contains(w.lineup("restore", "--list", "--json"), "rows") })
	return killed
}

// restartAfterKill kills lineup, and starts another in a new window.
func (w *world) restartAfterKill(line string) {
	w.t.Helper()
	killed := w.kill()
	w.tmux("new-window", "-c", w.work, line)
	w.await("another lineup's", func(s api.Status) bool { return s.ID != killed && s.Code == reason.Idle })
}

func TestAGateAndACommitStayInTheAgentsTree(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		agent      agent
		flags, dir string
	}{
		{claude(), " --allowedTools Bash --worktree feat", worktree},
		{codex(), " -s danger-full-access -C ../project/other", "/other"},
	} {
		t.Run(c.agent.name, func(t *testing.T) {
			t.Parallel()
			w := c.agent.install(newWorld(t, "bash"))
			w.write("check", "good\n")
			w.withRepository()
			w.shell("git worktree add -q other")
			w.write("sub/file", "the user's own edit\n")
			w.open().launch(c.agent.wrapped() + c.flags)
			w.add("[tool echo bad >check]", "/gate grep -q good check", "!git commit -qam second")
			w.stopsFor(reason.GateFailed)
			w.queued("/gate grep -q good check", "!git commit -qam second")

			w.write(w.work+c.dir+"/check", "good again\n")
			w.lineup("resume")
			w.lineup("wait")
			w.expectOutput("git log --format=%s; git status --short sub", "first\n M sub/file\nstatus 0")
			w.expectOutput("git rev-list --count HEAD", "1\nstatus 0")
			w.expectOutput("git -C ."+c.dir+" log --format=%s", "second\nfirst\nstatus 0")
		})
	}
}

// A departure starts an agent so that it works outside the directory that it is started in.
type departure struct {
	name    string
	agent   agent
	earlier string // runs first, in sub
	line    string
}

// expectCommandsWithItsTools checks a command before the first turn, and one after it.
func (d departure) expectCommandsWithItsTools(t *testing.T) {
	t.Parallel()
	w := d.agent.install(newWorld(t, "bash")).withRepository()
	if d.earlier != "" {
		w.shell("cd sub && " + d.earlier + " </dev/null")
	}
	w.open().launch("lineup " + d.line)
	w.add("!touch before", "[tool mv before after]", "/gate test -e after")
	w.lineup("wait")
	if w.exists("after") {
		t.Fatal("the agent worked where it was started")
	}
}

func TestCommandsRunWhereTheAgentsToolsDo(t *testing.T) {
	t.Parallel()
	for _, d := range []departure{
		{name: "cline-cwd", agent: cline(), line: "cline --data-dir ~/.cline/data -c sub"},
		{name: "cline-worktree", agent: cline(), line: "cline --data-dir ~/.cline/data --worktree"},
		{name: "kimi-session", agent: kimi(), earlier: "kimi -p hello", line: "kimi --auto -S $(basename ~/.kimi-code/sessions/*/*)"},
	} {
		t.Run(d.name, d.expectCommandsWithItsTools)
	}
}

func TestCommandsFollowTheAgentIntoAWorktree(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string]string{"here": "", "ssh": "--ssh box "} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := claude().install(newWorld(t, "bash")).withRepository()
			if flags != "" {
				w.serveSSH("")
			}
			w.open().launch("lineup " + flags + "claude")
			for _, line := range []string{where, enterWorktree, where} {
				w.lineup("add", "--to", "claude", line)
			}
			w.expect(w.work, turn(enterWorktree), w.work+worktree)
		})
	}
}

func TestTheQueueHoldsOnceWhenBothTheShellAndTheAgentHaveMoved(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "bash")).withRepository().open().launch("lineup claude")
	w.add("!cd sub", enterWorktree, where, "two", where)
	w.expect(turn(enterWorktree))
	w.stopsFor(reason.DirectoryMoved)
	w.until("the panel to name both directories", func() bool {
		unwrapped := strings.ReplaceAll(w.screen(), "\n ", "")
		return inOrder(unwrapped, "paused", w.work+worktree, w.work+"/sub")
	})
	w.lineup("resume")
	w.expect(turn(enterWorktree), w.work+"/sub", turn("two"), w.work+"/sub")
	w.see("shell in " + w.work + "/sub")
}

func TestNoCommandRunsAfterAMoveThatNothingShows(t *testing.T) {
	t.Parallel()
	w := codex().install(newWorld(t, "bash")).withRepository().open()
	w.launch(codex().wrapped() + ` -c 'tui.status_line=["model-name"]'`)
	w.add(where, "/cd sub", where)
	w.stopsFor(reason.DirectoryUnknown)
	w.see("Working directory changed")
	w.expect(w.work)
}

func TestRowsForAWorktreeAreNotRestoredOutsideIt(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "bash")).withRepository().open().launch("lineup claude --worktree feat")
	w.lineup("pause")
	w.add(where)
	w.untilSaved(worktree)
	w.restartAfterKill("lineup claude")
	w.lineup("restore")
	w.lineup("resume")
	w.stopsFor(reason.DirectoryMoved)
	w.lineup("resume")
	w.expect(w.work + worktree)
}

func TestThePanelShowsTheShellsDirectoryWhileItIsNotTheAgents(t *testing.T) {
	w := demo(t)
	w.write("sub/file", "")
	w.add("!cd sub", "one [slow 0]")
	w.see("Done.", "shell in ./sub")
	w.add("!cd ..")
	w.miss("shell in")
}

// restoreAfterCD returns a world with a restored row that was to empty the directory build.
func restoreAfterCD(t *testing.T) *world {
	t.Helper()
	w := demo(t)
	w.write("precious", "")
	w.write("build/object", "")
	w.add("!cd build", "work [slow 60]", "!rm -f ./*; note $PWD")
	w.see("> work")
	w.restartAfterKill("lineup demo")
	w.lineup("restore")
	return w
}

func TestARestoreGoesBackToTheShellsDirectory(t *testing.T) {
	w := restoreAfterCD(t)
	w.lineup("resume", "--skip")
	w.expect(w.work + "/build")
	if !w.exists("precious") || w.exists("build/object") {
		t.Errorf("the project has %s", w.shell("find ."))
	}
}

func TestARestoreHoldsIfItsDirectoryHasGone(t *testing.T) {
	w := restoreAfterCD(t)
	must(t, os.RemoveAll(w.work+"/build"))
	w.lineup("resume", "--skip")
	w.stopsFor(reason.DirectoryGone)
	w.see("/build cannot be entered")
	w.queued("!rm -f ./*; note $PWD")
	if !w.exists("precious") {
		t.Error("the project was emptied")
	}
}

func TestACommandDoesNotFollowACDThatWentWrong(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := newWorld(t, shell).open().launch("lineup demo")
		w.write("sub/file", "")
		for cd, code := range map[string]reason.Code{"!cd biuld": reason.CDFailed, `!cd "sub`: reason.NotParsed} {
			w.lineup("pause")
			w.add(cd, "!rm -rf ./*")
			w.lineup("resume")
			w.fails(1, "", "wait")
			if !w.exists("sub/file") {
				t.Fatalf("the project was emptied after %s", cd)
			}
			w.waitsFor(code)
			w.lineup("clear")
		}
	})
}

func TestAConversationAndAWrappedPromptKeepTheirOwnDirectories(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := besideAHiddenAgent(t, shell)
		w.write("sub/file", "")
		w.write("mine/file", "")
		w.add("!cd sub", where)
		w.expect(w.work + "/sub")
		w.idle()
		w.enter("note $PWD; cd mine")
		w.expect(w.work+"/sub", w.work)
		w.add(where)
		w.expect(w.work+"/sub", w.work, w.work+"/sub")
		w.idle()
		w.enter("note $PWD; cd -; note $PWD")
		w.expect(w.work+"/sub", w.work, w.work+"/sub", w.work+"/mine", w.work)
	})
}
