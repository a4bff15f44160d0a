//go:build manual

package e2e

import (
	"strings"
	"testing"

	"lineup/internal/e2e/mock"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// commandRunsIn sends a command at once, and checks its directory against a pattern of sh.
// A hold fails the test, which then goes on.
func (w *world) commandRunsIn(pattern, when string) {
	w.t.Helper()
	w.write("../where", "")
	w.press(`C-\`)
	w.send("!pwd -P >" + w.root + "/where")
	w.press("C-s")
	status := w.await("past the command", func(s api.Status) bool {
		return s.Code.AboutDirectory() || (w.read("../where") != "" && s.Running == nil)
	})
	if status.Code.AboutDirectory() {
		w.t.Errorf("%s: %s%s", when, status.Reason, w.screen())
		w.lineup("clear")
		return
	}
	want := w.shell("cd " + pattern + " && pwd -P")
	if got := w.read("../where"); got != want {
		w.t.Errorf("%s: it ran in %q, want %q", when, got, want)
	}
}

// finishesTurn queues a row for the agent, and waits for its end.
func (w *world) finishesTurn(line string) {
	w.t.Helper()
	w.add(line)
	w.idle()
}

func TestCommandsFollowEachAgent(t *testing.T) {
	type move struct{ flags, row, dir string }
	moves := map[string]move{
		"claude":   {row: "/cd sub", dir: "sub"},
		"codex":    {flags: " --worktree", dir: "~/.codex/worktrees/*/project"},
		"gemini":   {flags: " --worktree feat", dir: ".gemini/worktrees/feat"},
		"qwen":     {flags: " --yolo", row: `[call enter_worktree {"name":"feat"}]`, dir: ".qwen/worktrees/feat"},
		"opencode": {flags: " sub", dir: "sub"},
		"pi":       {flags: " --session ~/.pi/agent/sessions/*/*.jsonl", dir: "sub"},
		"copilot":  {row: "/cwd sub", dir: "sub"},

		"kimi":      {dir: "."},
		"opencode2": {flags: " sub", dir: "sub"},
		"cline":     {flags: " -c sub", dir: "sub"},
	}
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		m := moves[a.name]
		w := a.install(newWorld(t, "bash")).withRepository().open()
		switch a.name {
		case "gemini":
			w.allowGeminiWorktrees()
		case "qwen":
			a.dialog = "" // with --yolo, it asks nothing
		case "cline":
			a.flags = " --data-dir ~/.cline/data" // a relative path would start from sub
		case "pi":
			w.shell("cd sub && pi -p hello </dev/null")
		}
		w.launch(a.wrapped() + m.flags)
		if m.row != "" {
			w.finishesTurn(m.row)
		}
		w.commandRunsIn(m.dir, "after the move")
		w.isFoundThroughATurn(a, m.dir)
	})
}

func TestCommandsRunWhereTheOtherAgentsToolsDo(t *testing.T) {
	const sessionID = "$(grep -raoh 'ses_[A-Za-z0-9]\\{26\\}' ~/.local/share/opencode | head -n 1)"
	for _, d := range []departure{
		{name: "copilot-cwd", agent: copilot(), line: "copilot --allow-all -C sub"},
		{name: "copilot-worktree", agent: copilot(), line: "copilot --allow-all --worktree"},
		{name: "copilot-session", agent: copilot(), earlier: "copilot -p hello", line: "copilot --allow-all --resume=$(ls ~/.copilot/session-state)"},
		{name: "qwen-worktree", agent: qwen(), line: "qwen --yolo --worktree feat"},
		{name: "opencode-continue", agent: opencode(), earlier: "opencode run hello", line: "opencode --continue"},
		{name: "opencode2-session", agent: opencode2(), earlier: "opencode2 run --standalone hello", line: "opencode2 --standalone -s " + sessionID},
	} {
		t.Run(d.name, d.expectCommandsWithItsTools)
	}
}

// isFoundThroughATurn checks a command in mid-turn and one under a dialog.
func (w *world) isFoundThroughATurn(a agent, dir string) {
	w.t.Helper()
	w.add("one [hold]")
	w.until("the model to hold", w.model.Holding)
	w.see(mock.Streaming)
	w.commandRunsIn(dir, "in mid-turn")
	w.model.Release()
	w.idle()
	w.commandRunsIn(dir, "after a turn")
	if a.dialog == "" {
		return
	}
	w.see("Esc back")
	w.press("Escape")
	w.miss("Esc back")
	ask(w, a)
	w.add("two [ask touch approved]")
	w.waitsFor(reason.Dialog)
	w.commandRunsIn(dir, "under a dialog")
}

func TestEachAgentIsFoundWithALongPathInANarrowWindow(t *testing.T) {
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		w := newWorld(t, "bash")
		w.work = w.root + "/" + strings.ReplaceAll(longDir, "/", "-")
		w.write("sub/file", "")
		a.install(w).withRepository().open()
		w.resize(50, 30)
		w.launch(a.wrapped())
		w.commandRunsIn(".", "at the start")
		w.isFoundThroughATurn(a, ".")
	})
}

func TestACommandTypedWhileEachAgentStartsFindsIt(t *testing.T) {
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash")).open()
		w.enter(a.wrapped())
		w.see("lineup ·")
		w.commandRunsIn(".", "while it starts")
	})
}
