package agent

import (
	"slices"
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/screen"
)

func claude() Profile {
	return Profile{
		Name: "claude", Package: "@anthropic-ai/claude-code", Tested: "2.1.358", Signals: "its own OSC 7501 reports",
		oldest:     []int{2, 1, 295},
		batchFlags: []string{"-p", "--print", "-h", "-v", "--bg", "--background"},
		batchCommands: []string{
			"accept-program", "auth", "auto-mode", "doctor", "gateway", "import", "install", "kill", "logs", "mcp",
			"plugin", "plugins", "purge", "respawn", "rm", "setup-token", "stop", "ultrareview", "update", "upgrade",
		},
		prepare: claudeLaunch, readEditor: claudeEditor, keys: claudeKeys, revise: claudeRevise, finished: claudeFinished,
	}
}

// claudeLaunch undoes the variable that turns off the title, because it turns
// off the status reports too. lineup then hides the title itself.
func claudeLaunch(l *Launch) {
	const noTitle = "CLAUDE_CODE_DISABLE_TERMINAL_TITLE"
	if value, ok := program.Getenv(l.Env, noTitle); ok {
		l.Set = []string{noTitle + "=0"}
		l.HideTitle = slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
	}
}

// claudeEditor reads an editor that lies under a rule. Dialogs use the same
// marker, but indented and without the no-break space.
func claudeEditor(s *screen.Screen) Editor {
	top, end := indentedRows(s, "  ")
	rule, first := s.Text(top-1), s.Text(top)
	if !isRule(rule) || !hasAnyPrefix(first, "❯\u00a0", ">\u00a0", "!") && !strings.Contains(rule, "↑") {
		return Editor{}
	}
	e := box{top: top, end: end, left: 2}.read(s)
	e.Shell, e.Scrolled = strings.HasPrefix(first, "!"), strings.Contains(rule, "↑") || strings.Contains(s.Text(end), "↓")
	return e
}

// claudeRevise finds the end of a turn in "working: 1 shell still running".
func claudeRevise(r report) state {
	if r.state == working && strings.HasSuffix(r.message, " still running") {
		return lingering
	}
	return r.state
}

// claudeFinished looks for a line such as "✻ Baked for 0s". Claude Code reports its
// state as it draws, so it does not report a turn that is shorter than a frame.
func claudeFinished(v view) bool {
	last, _ := v.itemAbove(v.editor.Top-1, 0)
	return strings.HasPrefix(last, "✻ ") && strings.Contains(last, " for ") && !strings.Contains(last, "…")
}

// claudePasteRunes keeps each paste under the 800 UTF-16 units from which
// Claude Code tells the model that the text may not be the user's own words.
const claudePasteRunes = 350

// claudeKeys sends every line as its own pastes, as a paste of several lines is
// marked as someone else's words too. A bare line feed is a newline.
func claudeKeys(text string) (string, string) {
	var pieces []string
	for line := range strings.Lines(padded(text)) {
		line, ends := strings.CutSuffix(line, "\n")
		// A tab counts as the four spaces that it becomes.
		for chunk := range slices.Chunk([]rune(strings.ReplaceAll(line, "\t", "    ")), claudePasteRunes) {
			pieces = append(pieces, paste(string(chunk)))
		}
		if ends {
			pieces = append(pieces, "\n")
		}
	}
	return pieces[0], strings.Join(pieces[1:], "") + "\r"
}
