//go:build manual

package e2e

import (
	"encoding/json"
	"os"
	"strings"
	"syscall"
	"testing"

	"lineup/internal/e2e/mock"
)

// longDir is shortened or wrapped in every footer.
const longDir = "a-long-directory-name/with-another-long-name/and-yet-another-one/and-the-last-of-them"

// quit ends the agent, by giving the terminal a new shell.
func (l *locator) quit() {
	l.t.Helper()
	l.tmux("respawn-pane", "-k", "-c", l.work, "env", "PS1="+outerPrompt+" ", "bash", "--norc")
	l.see(outerPrompt)
}

// stopCodexDaemon also ends the daemon's updater, which would outlive it.
func (l *locator) stopCodexDaemon() {
	var updater struct{ PID int }
	data, _ := os.ReadFile(l.home + "/.codex/app-server-daemon/daemon-updater.pid") // there may be no daemon
	err := json.Unmarshal(data, &updater)
	if err == nil && updater.PID > 0 {
		_ = syscall.Kill(updater.PID, syscall.SIGKILL)
	}
	l.shell("codex app-server daemon stop")
}

func TestLocateClaudeStartedInAWorktree(t *testing.T) {
	l := newLocator(t, claude())
	l.start("--worktree feat")
	l.see("for shortcuts")
	l.worksIn(".claude/worktrees/feat")
}

func TestLocateClaudeAfterCdAndInABackgroundSession(t *testing.T) {
	l := newLocator(t, claude())
	t.Cleanup(func() { l.shell("claude daemon stop --any") })
	l.start("")
	l.see("for shortcuts")
	l.prompt("hello")
	l.submit("/cd sub")
	l.worksIn("sub")
	l.submit("/cd ..")
	l.worksIn(".")
	l.answer("❯\u00a0", "Left")
	l.answer("enter to return", "Enter")
	l.see("for agents")
	l.prompt(`[call EnterWorktree {"name":"feat"}]`)
	l.worksIn(".claude/worktrees/feat")
}

func TestLocateCodexInItsWorktreeAndAfterResume(t *testing.T) {
	const worktree = "~/.codex/worktrees/*/project"
	onDaemon := codex()
	onDaemon.flags = ""
	for name, a := range map[string]agent{"alone": codex(), "daemon": onDaemon} {
		t.Run(name, func(t *testing.T) {
			l := newLocator(t, a)
			t.Cleanup(l.stopCodexDaemon)
			l.write(longDir+"/file", "")
			l.start("--worktree")
			l.see("mock default")
			l.worksIn(worktree, "--worktree")
			l.prompt("hello")

			// A newer session in another terminal does not count.
			l.tmux("new-window", "-c", l.work, "bash", "--norc")
			l.start("--cd=" + longDir)
			l.see("mock default")
			l.prompt("the second session")
			l.worksIn(longDir, "--cd="+longDir)
			l.tmux("last-window")
			l.worksIn(worktree, "--worktree")

			l.tmux("kill-window", "-a")
			l.quit()
			l.stopCodexDaemon() // it keeps the session locked
			l.start("-c tui.resume_cwd=session resume --last --all")
			l.see("the second session", "mock default")
			l.worksIn(longDir, "resume")
		})
	}
}

func TestLocateCodexWithNoPathInItsFooter(t *testing.T) {
	l := newLocator(t, codex())
	l.start(`-c 'tui.status_line=["model-name"]' -C sub`)
	l.see("Ask Codex", "  mock\n")
	l.prompt("hello")
	l.worksIn("sub", "-C", "sub")
	l.submit("/cd " + l.work)
	l.see("Working directory changed")
	l.worksIn("", "-C", "sub")
}

func TestLocateGeminiInAWorktree(t *testing.T) {
	l := newLocator(t, gemini())
	settings := l.home + "/.gemini/settings.json"
	l.write(settings, strings.Replace(l.read(settings), "{", `{"experimental": {"worktrees": true},`, 1))
	l.start("--worktree feat")
	l.see("Type your message")
	l.worksIn(".gemini/worktrees/feat")
}

func TestLocateQwenInAWorktree(t *testing.T) {
	l := newLocator(t, qwen())
	l.start("--yolo --worktree feat")
	l.see("Type your message")
	l.worksIn(".qwen/worktrees/feat")
}

func TestLocateQwenEnteringAWorktree(t *testing.T) {
	l := newLocator(t, qwen())
	l.start("--yolo")
	l.see("Type your message")
	l.worksIn(".")
	l.prompt(`[call enter_worktree {"name":"feat"}]`)
	l.worksIn(".qwen/worktrees/feat")
	l.prompt(`[call exit_worktree {"name":"feat","action":"keep"}]`)
	l.worksIn(".")
}

func TestLocateOpenCodeInItsArgumentAndAfterResume(t *testing.T) {
	for name, dir := range map[string]string{"short": "sub", "long": longDir} {
		t.Run(name, func(t *testing.T) {
			l := newLocator(t, opencode())
			l.write(dir+"/file", "")
			l.start(dir)
			l.see("Ask anything")
			l.worksIn(dir)
			l.prompt("hello")
			l.worksIn(dir)
			l.resize(200, 30)
			l.see("Context")
			l.worksIn(dir)
			l.quit()
			l.start("-s " + strings.TrimSpace(l.shell("opencode session list | grep -o 'ses_[A-Za-z0-9]*'")))
			l.see(mock.Reply)
			l.worksIn(dir)
		})
	}
}

func TestLocatePiAfterResume(t *testing.T) {
	l := newLocator(t, pi())
	l.enter("cd sub")
	l.start("")
	l.see("(auto)")
	l.worksIn("sub")
	l.prompt("hello")
	l.quit()
	l.start("--session ~/.pi/agent/sessions/*/*.jsonl")
	l.see(mock.Reply)
	l.worksIn("sub")
}

func TestLocateCopilotAcrossSessions(t *testing.T) {
	l := newLocator(t, copilot())
	l.write(longDir+"/file", "")
	l.start("-C sub")
	l.see("/ commands")
	l.worksIn("sub")
	l.submit("/cwd " + l.work + "/" + longDir)
	l.worksIn(longDir)
	l.prompt("hello")
	l.submit("/new")
	l.see("Started a ")
	l.submit("/worktree feat")
	l.worksIn("../project.worktrees/feat")
	l.quit()
	l.start("--resume=$(basename $(dirname $(grep -l last-of-them ~/.copilot/session-state/*/workspace.yaml)))")
	l.see(mock.Reply)
	l.worksIn(longDir)
}
