package profile

import (
	_ "embed" // for the subagent probe
	"strings"
	"time"

	"lineup/wrap/agent/locate"
	"lineup/wrap/agent/reply"
	"lineup/wrap/screen"
)

// codexProbe is needed because Codex reports done while its subagents run, and shows
// nothing of them. A hook would take it off its shared daemon.
//
//go:embed codex.sh
var codexProbe string

func codex() Profile {
	return Profile{
		Name:    "codex",
		Package: "@openai/codex",
		Tested:  "0.177.4",
		Oldest:  "0.163",
		Signals: "its own OSC 7501 reports; its session files, for subagents",

		BatchFlags: []string{"-h", "-V"},
		BatchCommands: []string{
			"app-server", "archive", "completion", "debug", "delete", "doctor", "e", "exec", "exec-server", "features", "help",
			"login", "logout", "mcp", "migrate-nfs-db", "migrate-rollouts", "plugin", "queue", "remote-control", "review",
			"sandbox", "unarchive", "update",
		},
		DirFlags:     []string{"-C", "--cd"},
		Daemon:       "app-server",
		ToolVariable: "CODEX_THREAD_ID",
		Locate:       codexRules(),
		Replies:      Replies{Files: reply.Codex()},
		Resume:       codexResume(),
		Worktrees:    Worktrees{Flags: []string{"--worktree"}, Return: ByDirFlag},
		Controls:     Controls{Cancel: esc},

		Immediate: []string{
			"/agent", "/btw", "/copy", "/debug-config", "/diff", "/hooks", "/mcp", "/model", "/permissions", "/ps",
			"/rename", "/skills", "/status", "/statusline", "/usage",
		},
		SideChats: []string{"/btw"},
		SlashMenu: SlashMenu{In: AboveEditor, Selected: re(`^› (/\S+)  `)},

		Editor: Layout{
			Markers:     []string{"›"},
			AnySymbol:   true, // it changes with the reasoning effort
			ShellMarker: "!",
			Indent:      2,
			ShowsCursor: true,
			Find:        findCodexEditor,
		},
		Input: Input{AttachesImages: true, BurstGap: 150 * time.Millisecond},

		Transcript: Transcript{
			Gap:            1,
			Prompt:         re(`^[›»] `),
			Error:          re(`^■ `),
			UnknownCommand: re(`^• (Unrecognized command '([^']+)'.*)`),
			// It starts its MCP servers as a task, during which it says that it is idle.
			NotYet: re(`^■ '/\S+' is disabled while a task is in progress`),
		},
		NewConversation: []Sign{
			{In: AboveEditor, Pattern: re(`>_ OpenAI Codex`)},
			{In: AboveEditor, Pattern: re(`^[›»•■] `), Missing: true},
		},

		Jobs: []Sign{
			{In: AboveEditor, Rows: 3, Pattern: re(`(\d+) background terminal`)},
		},
		SubagentProbe: SubagentProbe{
			When: []Sign{
				{In: BelowEditor, Pattern: re(`Main \[`)}, // the footer names the main agent once there is another
				{In: AboveEditor, Pattern: re(`• Spawned `)},
			},
			Script: codexProbe,
		},
	}
}

// findCodexEditor reads an editor that lies between rules or, where the terminal tells
// its colours, between blank rows. Its scroll arrows are at the ends of its own rows.
func findCodexEditor(l Layout, s *screen.Screen) Editor {
	cursor := s.Cursor()
	b := l.boxAround(s, cursor.Y)
	if !l.cursorFits(s) || !l.frames(s, b) {
		return Editor{}
	}
	if !isRule(s.Text(b.end)) {
		b.end = codexFooterGap(s)
	}
	editor := l.read(s, b, cell{x: cursor.X, y: cursor.Y})
	for i, line := range editor.Lines {
		editor.Lines[i] = strings.TrimRight(line, "↑↓")
		if editor.Lines[i] != line {
			editor.Scrolled = true
		}
	}
	return editor
}

// codexFooterGap returns the blank row above the footer, or else the row after the last.
func codexFooterGap(s *screen.Screen) int {
	caret := s.Cursor().Y
	last := lastUsedRow(s)
	for last > caret && s.Text(last) == "" {
		last--
	}
	for y := last; y > caret; y-- {
		if s.Text(y) == "" {
			return y
		}
	}
	return last + 1
}

// codexRules find its directory.
// It never changes directory, and on the shared daemon no file says which
// session a terminal shows. The user can take the path out of the footer.
func codexRules() locate.Rules {
	return locate.Rules{
		Processes:     locate.ProcessesOf("codex"),
		Records:       locate.CodexRecords,
		HomeVariables: []string{"CODEX_HOME"},
		DirFlags:      []string{"-C", "--cd"},
		ElsewhereArgs: []string{"--worktree", "--remote", "resume", "fork", "agents"},
		Footer:        locate.Footer{Role: locate.First, Path: re(`(?m)(?:^ +|· )([/~][^·]*)`)},
	}
}
