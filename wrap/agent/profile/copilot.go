package profile

import (
	_ "embed" // for the hooks
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/agent/locate"
	"lineup/wrap/agent/reply"
)

// copilotHooks report the task lineup-turn as done when the main agent stops cleanly.
// No hook tells of a cancel or a failure, so the screen is read too.
//
//go:embed copilot.json
var copilotHooks string

func copilot() Profile {
	return Profile{
		Name:    "copilot",
		Package: "@github/copilot",
		Tested:  "1.0.102",
		Signals: "two hooks added for the launch, and its screen",

		BatchFlags: []string{"-p", "--prompt", "-h", "-v", "--acp"},
		BatchCommands: []string{
			"app", "completion", "config", "help", "init", "instruction", "login", "lsp", "mcp", "memories", "plugin", "sandbox",
			"sessions", "skill", "update", "version", "workflow",
		},
		DirFlags:  []string{"-C"},
		Prepare:   prepareCopilot,
		Locate:    copilotRules(),
		Replies:   Replies{Files: reply.Copilot()},
		Resume:    copilotResume(),
		Worktrees: Worktrees{Flags: []string{"-w", "--worktree"}, Return: ByDirFlag},
		Controls:  Controls{New: "/new", Cancel: escTwice},

		Immediate: []string{
			"/ask", "/btw", "/context", "/diff", "/env", "/help", "/model", "/session", "/tasks", "/theme", "/usage",
		},
		SlashMenu: SlashMenu{In: AboveEditor, Selected: re(`^[┃ ] ❯ ([/…]\S+)`)},

		Editor: Layout{
			Markers:         []string{"❯", "  "}, // the marker scrolls away with the first line
			ShellMarker:     "!",
			Indent:          2,
			Above:           []string{rule},
			Below:           []string{rule},
			MaxRows:         5,
			ShowsCursor:     true,
			CaretNeedsFocus: true,
		},
		Input:         Input{AttachesImages: true, Guard: re(`^\s*!`), Nudge: leftRight},
		LeavesRegions: true,

		States: []StateRule{
			{State: Blocked, Editor: Hidden, When: Sign{In: LastRow, Pattern: re(`^╰`)}},
			{State: Blocked, Editor: Hidden, When: Sign{In: Anywhere, Pattern: re(`Copilot needs information`)}},
			{State: Lingering, Editor: Showing, When: Sign{In: BelowEditor, Pattern: re(`Waiting for background shell`)}},
			{State: Working, Editor: Showing, When: Sign{In: BelowEditor, Pattern: re(` interrupt| Working|Compacting`)}},
			{State: Idle, Editor: Showing},
		},
		Transcript: Transcript{
			Column: 1,
			Gap:    2,
			Outcomes: []Outcome{
				{State: Idle, Item: re(`^● Operation cancelled|^✗ Unknown command|^✗.*aborted by user$`)},
				{State: Failed, Item: re(`^✗`)},
			},
			Prompt:         re(`^ ❯ `),
			Error:          re(`^ ✗ `),
			UnknownCommand: re(`^ ✗ (Unknown command: (\S+).*)`),
		},
		TurnTask:        turnTask,
		StartsNewSlowly: true,
		NewConversation: []Sign{
			{In: AboveEditor, Pattern: re(`● Started a `)}, // "a new session" or "a fresh session"
			{In: AboveEditor, Pattern: re(`^ ❯ `), Missing: true},
			{In: BelowEditor, Pattern: re(` Loading:`), Missing: true},
		},

		Variants: []Variant{{Change: copilotForScreenReaders}},
	}
}

func prepareCopilot(l *Launch) {
	l.Files = map[string]string{
		"plugin.json": `{"name": "lineup", "hooks": "hooks.json"}`,
		"hooks.json":  copilotHooks,
	}
	l.Args = append(l.Args, "--plugin-dir", program.Private)
}

// copilotRules find its directory.
// It changes directory for -C only, and can have several sessions open.
func copilotRules() locate.Rules {
	return locate.Rules{
		Processes:     locate.ProcessesOf("copilot"),
		Records:       locate.CopilotRecords,
		HomeVariables: []string{"COPILOT_HOME"},
		Footer: locate.Footer{
			Role:     locate.First,
			Above:    true,
			Path:     re(`(?m)^ ([/~]\S*(?: \S+)*).*\n.*\z`),
			Suffixes: []string{" [", "[⎇"},
		},
	}
}

// copilotForScreenReaders has no markers in its transcript, so only the hooks tell of a
// clean end, and a failure looks like a cancel.
func copilotForScreenReaders(p *Profile) {
	const marker = "Start of Prompt Indicator"
	p.Editor.Markers = []string{marker, strings.Repeat(" ", len(marker))}
	p.Editor.Indent = len(marker)
	p.States = append(p.States, StateRule{State: Blocked, Editor: Hidden, When: Sign{Pattern: re(`^Current selection: `)}})
	p.NewConversation = []Sign{
		{In: AboveEditor, Pattern: re(`Started a `)},
		{In: BelowEditor, Pattern: re(` Loading:`), Missing: true},
	}
}
