package profile

import (
	"time"

	"lineup/wrap/agent/locate"
)

// Qwen Code's hook tells only of a clean end, and cannot always be added. So its title and
// its screen are read too.
func qwen() Profile {
	return Profile{
		Name:    "qwen",
		Package: "@qwen-code/qwen-code",
		Tested:  "0.24.4",
		Signals: "a hook added for the launch, its window title and its screen",

		BatchFlags:    []string{"-p", "--prompt", "-h", "-v", "-l", "--list-extensions", "--acp", "--input-format"},
		BatchCommands: []string{"auth", "board", "channel", "extensions", "hooks", "mcp", "review", "sandbox", "serve", "sessions", "update"},
		Locate:        qwenRules(),
		Replies:       Replies{Hook: hookQwen},
		Resume:        qwenResume(),
		Worktrees:     Worktrees{Flags: []string{"--worktree"}, Return: ByName, Folder: ".qwen/worktrees"},
		Controls:      Controls{Cancel: esc},

		Immediate: []string{"/btw", "/help", "/settings", "/status", "/tasks", "/tools"},
		SlashMenu: SlashMenu{In: BelowEditor, Selected: re(`^  > (\S+)`)},

		Editor: Layout{
			Markers:         []string{">", "*"},
			ShellMarker:     "!",
			Indent:          2,
			Above:           []string{rule},
			Placeholders:    []string{"Type your message", "Press 'i' for INSERT mode"},
			MaxRows:         10,
			ShowsCursor:     true,
			CaretNeedsFocus: true,
		},
		Input: Input{
			Slash: Newline,
			// A paste of nothing but images' paths would leave the editor empty, and
			// attach them to whatever prompt comes next.
			Guard: re(`(?i)^(\s*\S+\.(png|jpe?g|gif|webp|bmp))+\s*$`),
		},

		States: []StateRule{
			{State: Blocked, When: Sign{In: Title, Pattern: re(`^✳`)}},
			{State: Working, When: Sign{In: Title, Pattern: re(`^[◐◑]`)}},
			{State: Working, When: Sign{In: AboveEditor, Rows: 3, Pattern: re(`esc to cancel\)|\(\d.* · .*(?i:esc).*\)`)}}, // in any language
			{State: Idle, When: Sign{In: Title, Pattern: re(`^([\pL\pN]|$)`)}},                                             // a session's name, or no title
		},
		Transcript: Transcript{
			Column: 2,
			Gap:    1,
			Ignore: re(`^●.*Background `),
			Outcomes: []Outcome{
				{State: Done, Item: re(`^◆`)},
				{State: Idle, Item: re(`^✕ Unknown command|Request cancelled|^- `)},
				{State: Failed, Item: re(`^✕`)},
			},
			ErrorEnd:       re(`to retry|Ctrl\+Y`),
			Prompt:         re(`^  > `),
			Error:          re(`^  ✕ `),
			UnknownCommand: re(`^  ✕ (Unknown command: (\S+).*)`),
		},

		TurnTask: turnTask,
		Jobs: []Sign{
			{In: BelowEditor, Pattern: re(`(\d+) shell`)},
			{In: BelowEditor, Pattern: re(`(\d+) local agent`)},
		},
		WakeWait: time.Second,

		Variants: []Variant{{Change: qwenForScreenReaders}},
	}
}

// qwenRules find its directory.
// It changes directory for --worktree and /cd, but not for enter_worktree.
func qwenRules() locate.Rules {
	return locate.Rules{
		Processes:     locate.ProcessesOf("qwen"),
		Records:       locate.QwenRecords,
		HomeVariables: []string{"QWEN_HOME", "QWEN_RUNTIME_DIR"},
	}
}

func qwenForScreenReaders(p *Profile) {
	p.Editor = flatLayout(p.Editor.Markers, p.Editor.Placeholders)
	p.Transcript.Column = 0
	p.Transcript.Marked = re(`^(Model: |User: |> |✕)|^●.*Request cancelled`)
	p.Transcript.Outcomes = append(p.Transcript.Outcomes, Outcome{State: Done, Item: re(`^Model: `)})
	p.Transcript.Prompt = re(`^(User: |> )`)
	p.Transcript.Error = re(`^✕ `)
	p.Transcript.UnknownCommand = re(`^✕ (Unknown command: (\S+).*)`)
}
