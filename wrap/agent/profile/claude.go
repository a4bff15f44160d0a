package profile

import (
	"slices"
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/agent/locate"
)

func claude() Profile {
	return Profile{
		Name:    "claude",
		Package: "@anthropic-ai/claude-code",
		Tested:  "2.1.358",
		Oldest:  "2.1.295",
		Signals: "its own OSC 7501 reports",

		BatchFlags: []string{"-p", "--print", "-h", "-v", "--bg", "--background"},
		BatchCommands: []string{
			"accept-program", "auth", "auto-mode", "doctor", "gateway", "import", "install", "kill", "logs", "mcp",
			"plugin", "plugins", "purge", "respawn", "rm", "setup-token", "stop", "ultrareview", "update", "upgrade",
		},
		Prepare:   prepareClaude,
		Locate:    claudeRules(),
		Replies:   Replies{Hook: hookClaude},
		Resume:    claudeResume(),
		Worktrees: Worktrees{Flags: []string{"-w", "--worktree"}, Return: ByName, Folder: ".claude/worktrees"},
		Controls:  Controls{Cancel: esc},

		Immediate: []string{
			"/add-dir", "/btw", "/color", "/config", "/cost", "/effort", "/fast", "/help", "/hooks", "/mcp",
			"/model", "/permissions", "/plugin", "/rename", "/skills", "/stats", "/status", "/tasks", "/theme", "/usage",
		},
		SlashMenu: SlashMenu{In: AboveEditor, Selected: re(`^  [❯>] ([/…]\S+)`)},

		Editor: claudeLayout(),
		// Claude Code tells the model that a paste may not be the user's own words if it
		// has over 800 UTF-16 units or over 3 lines, and fewer on a screen of under 12 rows.
		Input: Input{
			AttachesImages:   true,
			MaxPaste:         780,
			NewlinePasteRows: 11,
			SecondSubmit:     "\x18\r", // Ctrl-X Enter
			Attachment:       re(`(?i)\.(png|jpe?g|gif|webp)\b`),
		},

		Revisions: []Revision{
			{Reported: Working, Message: re(` still running$`), Means: Lingering},
		},
		Transcript: Transcript{
			Gap: 1,
			// It reports its state as it draws, so it does not report a turn that is
			// shorter than a frame. Such a turn still ends in "✻ Baked for 0s".
			Finished:       re(`^✻ [^…]* for [^…]*$`),
			Prompt:         re(`^[❯>] `),
			Error:          re(`^∷ `),
			UnknownCommand: re(`^\S (Unknown command: (\S+).*)`),
		},

		NewConversation: []Sign{
			{In: AboveEditor, Pattern: re(`Claude Code v\d`)},
			{In: AboveEditor, Pattern: re(`^([❯>] [^/]|[●⏺✻] )`), Missing: true},
		},
		Variants: []Variant{{Change: claudeForScreenReaders}},
	}
}

// claudeLayout is an editor under a rule. Dialogs use the same marker, but indented and
// without the no-break space.
func claudeLayout() Layout {
	return Layout{
		Markers:      []string{"❯\u00a0", ">\u00a0"},
		AnySymbol:    true,
		ShellMarker:  "!",
		Indent:       2,
		Above:        []string{rule},
		ScrollArrows: true,
	}
}

// prepareClaude undoes the variable that turns off the title, because it turns off the
// status reports too. lineup then hides the title itself.
func prepareClaude(l *Launch) {
	const noTitle = "CLAUDE_CODE_DISABLE_TERMINAL_TITLE"
	value, isSet := program.Getenv(l.Env, noTitle)
	if !isSet {
		return
	}
	l.Set = []string{noTitle + "=0"}
	l.HideTitle = slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(value))
}

// claudeRules find its directory.
// It changes directory for --worktree, EnterWorktree and /cd, but not for a cd
// in a tool. The installed program is a file named for its version.
func claudeRules() locate.Rules {
	return locate.Rules{
		Processes:     append(locate.ProcessesOf("claude"), "[0-9]*.[0-9]*.[0-9]*"),
		Records:       locate.ClaudeRecords,
		HomeVariables: []string{"CLAUDE_CONFIG_DIR"},
	}
}

func claudeForScreenReaders(p *Profile) {
	p.Editor = flatLayout([]string{"$"}, nil)
	p.Transcript = Transcript{
		Marked:         re(`^(you|claude|error): |^\pL+ for \d`),
		Finished:       re(`^\pL+ for \d`),
		Prompt:         re(`^you: `),
		Error:          re(`^error: `),
		UnknownCommand: re(`(Unknown command: (\S+).*)`),
	}
}
