package agent

import (
	"slices"
	"strings"

	"lineup/wrap/screen"
)

func claude() Profile {
	return Profile{
		Name:       "claude",
		BatchFlags: []string{"-p", "--print", "-h", "-v", "--bg", "--background"},
		BatchCommands: []string{
			"accept-program", "auth", "auto-mode", "doctor", "gateway", "import", "install", "kill", "logs", "mcp",
			"plugin", "plugins", "purge", "respawn", "rm", "setup-token", "stop", "ultrareview", "update", "upgrade",
		},
		Prepare:    claudeLaunch,
		ReadEditor: claudeEditor,
		Type:       claudeType,
		Finished:   claudeFinished,
	}
}

// claudeLaunch undoes the variable that turns off the title, because it turns
// off the status reports too. lineup then hides the title itself.
func claudeLaunch(env []string) Launch {
	const noTitle = "CLAUDE_CODE_DISABLE_TERMINAL_TITLE="
	launch := Launch{Env: slices.Clone(env)}
	for i, entry := range env {
		if value, ok := strings.CutPrefix(entry, noTitle); ok {
			launch.Env[i] = noTitle + "0"
			launch.HideTitle = slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
		}
	}
	return launch
}

// claudeEditor reads an editor that lies under a rule. Dialogs use the same
// marker, but indented and without the no-break space.
func claudeEditor(s *screen.Screen) Editor {
	top := s.Cursor().Y
	for top > 0 && !isRule(s.Text(top-1)) && isContinuation(s.Text(top)) {
		top--
	}
	rule, first := s.Text(top-1), s.Text(top)
	marked := strings.HasPrefix(first, "❯\u00a0") || strings.HasPrefix(first, ">\u00a0") || strings.HasPrefix(first, "!")
	if !isRule(rule) || !marked && !strings.Contains(rule, "↑") {
		return Editor{}
	}
	end := ruleBelow(s)
	e := readEditor(s, top, end)
	e.Scrolled = strings.Contains(rule, "↑") || strings.Contains(s.Text(end), "↓")
	return e
}

// claudeFinished looks for a line such as "✻ Baked for 0s". Claude Code reports its
// state as it draws, so it does not report a turn that is shorter than a frame.
func claudeFinished(s *screen.Screen, e Editor) bool {
	last := lastAbove(s, e.Top-1)
	return strings.HasPrefix(last, "✻ ") && strings.Contains(last, " for ") && !strings.Contains(last, "…")
}

// claudePasteRunes keeps each paste under the 800 UTF-16 units from which
// Claude Code tells the model that the text may not be the user's own words.
const claudePasteRunes = 350

// claudeType sends every line as its own pastes, as a paste of several lines is
// marked as someone else's words too. A bare line feed is a newline.
func claudeType(text string) (string, string) {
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
