package profile

import (
	"os"
	"slices"
	"strings"
	"testing"

	"lineup/internal/lib/program"
)

func TestWhatACommandLineStarts(t *testing.T) {
	for line, want := range map[string]string{
		"/opt/bin/claude --model mcp":      "claude",
		"claude -- -p":                     "claude",
		"npx -y @openai/codex@0.177 hello": "codex",
		"pnpm dlx opencode-ai":             "opencode",
		"npx other claude":                 "npx",
		"claude -p hello":                  "",
		"claude mcp list":                  "",
		"npx @openai/codex exec hello":     "",
		"gemini --prompt=hello":            "",
		"unknown --help":                   "",
	} {
		c := NewCatalog().Recognise(strings.Fields(line))
		var got string
		if c.Interactive() {
			got = c.Profile.Name
		}
		if got != want {
			t.Errorf("%q starts a conversation with %q, want %q", line, got, want)
		}
	}
}

func TestAddedFlagsNeverBecomeAPrompt(t *testing.T) {
	got := NewCatalog().Recognise([]string{"copilot", "--plugin-dir", "mine", "--", "text"}).Launch("", nil).Args
	if want := []string{"copilot", "--plugin-dir", "mine", "--plugin-dir", program.Private, "--", "text"}; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestEachProfileNamesTheVersionThatTheTestsInstall(t *testing.T) {
	pinned, err := os.ReadFile("../../../scripts/agents.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range builtIn() {
		if !slices.Contains(strings.Fields(string(pinned)), p.Package+"@"+p.Tested) || p.TooOld(p.Tested) {
			t.Errorf("%s %s", p.Name, p.Tested)
		}
	}
}
