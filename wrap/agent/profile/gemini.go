package profile

import (
	"time"

	"lineup/wrap/agent/locate"
	"lineup/wrap/agent/reply"
)

// Gemini CLI takes hooks only from settings files, so its title and screen are read.
func gemini() Profile {
	spinner := Sign{In: AboveEditor, Rows: 9, Pattern: re(`\(esc to cancel, `)}
	return Profile{
		Name:    "gemini",
		Package: "@google/gemini-cli",
		Tested:  "0.72.0",
		Signals: "its window title and its screen",

		BatchFlags: []string{
			"-p", "--prompt", "-h", "-v", "-l", "--list-extensions", "--list-models", "--list-sessions", "--delete-session",
			"--acp", "--experimental-acp",
		},
		BatchCommands: []string{"mcp", "extensions", "skills", "hooks", "gemma", "models"},
		Locate:        geminiRules(),
		Replies:       Replies{Files: reply.Gemini()},
		Resume:        geminiResume(),
		Worktrees:     Worktrees{Flags: []string{"-w", "--worktree"}, Return: ByStartingThere},
		Controls:      Controls{Cancel: esc},

		LoadsCommandsLate: true,

		Immediate: []string{"/about", "/stats", "/vim"},
		SlashMenu: SlashMenu{In: BelowEditor, Selected: re(`^ (\S+)`), ByColour: true},

		Editor: Layout{
			Markers:         []string{" >", " *"},
			ShellMarker:     " !",
			Indent:          3,
			Above:           []string{"▄▄", rule},
			BlankEdges:      true, // on a terminal without true colour
			Placeholders:    []string{"Type your message", "Press 'i' for INSERT mode", "Press 'Esc' for NORMAL mode"},
			MaxRows:         10,
			CaretNeedsFocus: true,
		},
		Input: Input{
			Slash:    Newline,
			BurstGap: 80 * time.Millisecond,
			PasteGap: 50 * time.Millisecond,
		},

		States: []StateRule{
			// A tool that has been silent for a while gets the ✋ too, but keeps the editor.
			{State: Blocked, Editor: Hidden, When: Sign{In: Title, Pattern: re(`^✋`)}},
			{State: Working, When: Sign{In: Title, Pattern: re(`^[✦⏲✋]`)}},
			{State: Working, When: Sign{In: AboveEditor, Rows: 9, Pattern: re(`Compressing chat history`)}},
			{State: Idle, When: Sign{In: Title, Pattern: re(`^◇`)}},
			// The rest are for a title that is turned off, or that never changes.
			{State: Working, When: spinner},
			{State: Idle, When: Sign{In: Title, Pattern: re(`^(Gemini CLI|$)`)}},
		},
		Spinner: spinner,
		Transcript: Transcript{
			Gap:    1,
			Ignore: re(`^` + rule),
			Outcomes: []Outcome{
				{State: Done, Item: re(`^✦`)},
				{State: Failed, Item: re(`^✕|^ℹ +This request failed`)},
				{State: Idle, Item: re(`^ℹ +Request cancelled`)},
			},
			ErrorEnd: re(`\]`),
			Prompt:   re(`^ > `),
			Error:    re(`^✕ `),
		},

		Jobs: []Sign{
			{In: AboveEditor, Rows: 4, Pattern: re(`(\d+) Background process`)},
		},

		Variants: []Variant{{Change: geminiForScreenReaders}},
	}
}

// geminiRules find its directory.
// It changes directory for --worktree, and resumes only this directory's sessions.
func geminiRules() locate.Rules {
	return locate.Rules{Processes: locate.ProcessesOf("gemini")}
}

func geminiForScreenReaders(p *Profile) {
	p.Editor = flatLayout([]string{">", "*"}, p.Editor.Placeholders)
	p.Spinner = Sign{}
	p.Transcript.Gap = 0
	p.Transcript.Marked = re(`^(Model: |User: |> |✕|ℹ)`)
	p.Transcript.Outcomes = append(p.Transcript.Outcomes, Outcome{State: Done, Item: re(`^Model: `)})
	p.Transcript.ErrorEnd = nil // the footer lies between the end of an error and the editor
	p.Transcript.Prompt = re(`^(User: |> )`)
}
