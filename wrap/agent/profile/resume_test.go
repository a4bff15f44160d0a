package profile

import (
	"strings"
	"testing"
)

func TestAgainKeepsTheFlagsAndDropsThePrompt(t *testing.T) {
	for _, c := range []struct{ before, session, want string }{
		{"claude --model opus --verbose fix", "S", "claude --resume S --model opus --verbose"},
		{"claude --add-dir a b --resume old -- fix", "S", "claude --resume S --add-dir a b"},
		{"claude --resume old fix", "", "claude --resume old"},
		{"claude fix --settings=x.json -c", "S", "claude --resume S --settings=x.json"},
		{"codex -c a=b -i shot.png --search fix", "S", "codex resume S -c a=b --search"},
		{"codex resume old fix", "S", "codex resume S"},
		{"codex resume old fix", "", "codex resume old"},
		{"codex resume --last fix", "", "codex resume --last"},
		{"gemini -y -i fix", "S", "gemini --resume S -y"},
		{"qwen --yolo fix", "", "qwen --yolo"},
		{"opencode sub --prompt=fix -m a/b", "S", "opencode --session S sub -m a/b"},
		{"pi --api-key k @notes.md fix", "S", "pi --session S --api-key k"},
		{"copilot --model m -i fix", "S", "copilot --resume S --model m"},
		{"kimi -c --agent coder -m big -y", "S", "kimi --session S -m big -y"},
		{"cline -i -m big fix", "", "cline -i -m big"},
		{"python3 agent.py", "S", "python3 agent.py"},
	} {
		command := NewCatalog().Recognise(strings.Fields(c.before))
		if got := strings.Join(command.Again(c.session), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.before, got, c.want)
		}
	}
}

func TestAnAgentIsSentBackToItsWorktree(t *testing.T) {
	const claudes = "/app/.claude/worktrees/old/sub"
	for _, c := range []struct{ before, dir, want string }{
		{"claude -w --model opus", claudes, "--model opus --worktree=old"},
		{"claude -w mine", claudes, "-w mine"},
		{"claude --worktree=mine", claudes, "--worktree=mine"},
		{"claude -w", "/elsewhere", "-w"},
		{"codex -C sub --worktree fix", "/tree", "fix -C /tree"},
		{"codex resume S", "/tree", "resume S -C /tree"},
		{"cline --worktree --cwd=sub", "/tree", "-c /tree"},
		{"gemini -w old -y", "/app/.gemini/worktrees/old", "-y"},
		{"pi -c", "/tree", "-c"},
	} {
		command, _ := NewCatalog().Recognise(strings.Fields(c.before)).ReturningTo(c.dir)
		if got := strings.Join(command.OwnArgs(), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.before, got, c.want)
		}
	}
}
