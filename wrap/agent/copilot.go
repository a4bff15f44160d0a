package agent

import (
	_ "embed" // the hooks
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/screen"
)

// copilotHooks report the task lineup-turn as done when the main agent stops
// cleanly. No hook tells of a cancel or a failure, so the screen is read too.
//
//go:embed copilot.json
var copilotHooks string

func copilot() Profile {
	return Profile{
		Name: "copilot", Package: "@github/copilot", Tested: "1.0.102", Signals: "two hooks added for the launch, and its screen",
		batchFlags: []string{"-p", "--prompt", "-h", "-v", "--acp"},
		batchCommands: []string{
			"app", "completion", "config", "help", "init", "instruction", "login", "lsp", "mcp", "memories", "plugin", "sandbox",
			"sessions", "skill", "update", "version", "workflow",
		},
		dirFlags: []string{"-C"},
		prepare: func(l *Launch) {
			l.Files = map[string]string{"plugin.json": `{"name": "lineup", "hooks": "hooks.json"}`, "hooks.json": copilotHooks}
			l.Args = append(l.Args, "--plugin-dir", program.Private)
		},
		readEditor: copilotEditor, keys: pasteJoined, readState: copilotState, readOutcome: copilotOutcome,
		finished: func(v view) bool { return v.tasks["lineup-turn"] == done },
		isNew:    copilotIsNew, leavesRegions: true,
	}
}

func copilotEditor(s *screen.Screen) Editor {
	top, end := indentedRows(s, "  ")
	if !s.Modes().On(screen.CursorVisible) || !isRule(s.Text(top-1)) || !isRule(s.Text(end)) || !hasAnyPrefix(s.Text(top), "❯", "!", "  ") {
		return Editor{}
	}
	e := box{top: top, end: end, left: 2}.read(s)
	e.Shell, e.Scrolled = strings.HasPrefix(s.Text(top), "!"), end-top >= 5
	return e
}

func copilotState(v view) state {
	_, rows := v.Size()
	switch footer := v.editor.End; {
	case !v.editor.Showing && (strings.HasPrefix(v.Text(rows-1), "╰") || v.shows("Copilot needs information", 0, rows)):
		return blocked
	case !v.editor.Showing:
		return cleared
	case v.shows("Waiting for background shell", footer, rows):
		return lingering
	case v.shows(" interrupt", footer, rows), v.shows(" Working", footer, rows), v.shows("Compacting", footer, rows):
		return working
	}
	return idle
}

// copilotIsNew looks for "Started a new session" or "a fresh session".
func copilotIsNew(v view) bool {
	return v.editor.Showing && v.shows("● Started a ", 0, v.editor.Top) && !v.shows(" Loading:", v.editor.End, everyRow) &&
		!v.anyRow(0, v.editor.Top, func(row string) bool { return strings.HasPrefix(row, " ❯ ") })
}

func copilotOutcome(v view) state {
	switch item, _ := v.itemAbove(v.editor.Top-2, 1); {
	case strings.HasPrefix(item, "● Operation cancelled"), strings.HasPrefix(item, "✗ Unknown command"),
		strings.HasPrefix(item, "✗") && strings.HasSuffix(item, "aborted by user"):
		return idle
	case strings.HasPrefix(item, "✗"):
		return failed
	case v.tasks["lineup-turn"] == done:
		return done
	}
	return unclear
}
