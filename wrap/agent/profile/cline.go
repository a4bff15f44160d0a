package profile

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"lineup/wrap/agent/locate"
	"lineup/wrap/agent/reply"
	"lineup/wrap/screen"
)

// These match the items of Cline's transcript.
var (
	// clineTotals is what --verbose adds after a turn, unless that has failed at once.
	clineTotals = re(`^\d+\.\d\ds( \||$)`)
	clineError  = re(`^\* ?Error: `)
	// clineAtWork starts with a spinner, or is a prompt that has no answer yet.
	clineAtWork = re(`^[⠀-⣿❯]|^─.*[Cc]ompacting messages`)
	// clineCompacted is the rule that ends a compaction.
	clineCompacted = re(`^─.*(\(manual\)|Compaction (skipped|cancelled|failed))`)
)

// clineAsks is the heading of a dialog that a turn waits for.
var clineAsks = Sign{In: Anywhere, Pattern: re(`^ Cline (needs permission|is asking)`)}

func cline() Profile {
	dirFlags := []string{"-c", "--cwd"}
	homeFlags := map[string]string{"--data-dir": "CLINE_DATA_DIR", "--config": "CLINE_DIR"}
	return Profile{
		Name:    "cline",
		Package: "cline",
		Tested:  "3.0.76",
		Signals: "its screen, with --verbose added for the launch",

		BatchFlags: []string{"--json", "--acp", "-z", "--zen", "--update", "--kanban", "-h", "-V"},
		BatchCommands: []string{
			"auth", "config", "connect", "doctor", "h", "history", "hook", "hub", "kanban", "mcp", "plugin", "schedule", "skill", "update", "version",
		},
		DirFlags:  dirFlags,
		Daemon:    "--cline-hub-daemon",
		Prepare:   prepareCline,
		Replies:   Replies{Files: reply.Cline(homeFlags)},
		Resume:    clineResume(),
		Worktrees: Worktrees{Flags: []string{"--worktree"}, Return: ByDirFlag},
		Locate: locate.Rules{
			// It never changes directory, and its footer shows only the last part of the path.
			Processes:     append(locate.ProcessesOf("cline"), ".cline"),
			Records:       locate.ClineRecords,
			HomeVariables: []string{"CLINE_DATA_DIR", "CLINE_DIR"},
			HomeFlags:     homeFlags,
			DirFlags:      dirFlags,
			ElsewhereArgs: []string{"--worktree"},
		},
		Controls: Controls{Cancel: esc},

		SlashMenu: SlashMenu{In: AboveEditor, Selected: re(`^ *│ ❯ (/\S+)`)},

		Editor: Layout{
			Markers:      []string{"❯"},
			Indent:       2,
			Placeholders: []string{"What can I do for you?", "Ask anything...", "Plan something..."},
			MaxRows:      5,
			ShowsCursor:  true,
			Find:         findClineEditor,
		},
		Input: Input{AttachesImages: true, BurstGap: 50 * time.Millisecond, ImageGap: 500 * time.Millisecond},

		FindState: findClineState,
		Transcript: Transcript{
			Column:      1,
			Gap:         1,
			FindOutcome: findClineOutcome,
			HidesCancel: true,
			Finished:    re(`^\d+\.\d\ds( \||$)|^\* ?Error: `),
			Prompt:      re(`^ ❯ `),
			Error:       re(`^ \* ?Error: `),
			Denial:      re(`This tool call was rejected`),
		},
		StartsNewSlowly: true,
		NewConversation: []Sign{{In: AboveEditor, Pattern: re(`^ {4,}What can I do for you\?$`)}},
	}
}

// prepareCline has it draw a line after each turn. Without that, a reply that fills the
// screen looks the same while it streams as when it is whole.
func prepareCline(l *Launch) {
	if !clineRunsOnce(l.Args[1:]) {
		l.Args = append(l.Args, "--verbose")
	}
}

// clineRunsOnce reports whether the arguments have a prompt, and do not ask for the interface.
func clineRunsOnce(args []string) bool {
	if slices.Contains(args, "-i") || slices.Contains(args, "--tui") {
		return false
	}
	takesText := []string{"-s", "--system", "-c", "--cwd", "--config", "--data-dir", "--hooks-dir"}
	previous := ""
	for _, arg := range args {
		isSentence := strings.Contains(arg, " ") && !strings.HasPrefix(arg, "-")
		if isSentence && !slices.Contains(takesText, previous) {
			return true
		}
		previous = arg
	}
	return false
}

// findClineEditor reads the rows between two rules. Before the first prompt, they are in
// the middle of the screen.
func findClineEditor(l Layout, s *screen.Screen) Editor {
	isEdge := func(y int) bool {
		row := strings.TrimSpace(s.Text(y))
		return row != "" && strings.Trim(row, "─") == ""
	}

	cursor := s.Cursor()
	b := box{top: cursor.Y, end: cursor.Y + 1}
	for !isEdge(b.top-1) && b.end-b.top < l.MaxRows {
		b.top--
	}
	for !isEdge(b.end) && b.end-b.top < l.MaxRows {
		b.end++
	}
	if !l.cursorFits(s) || !isEdge(b.top-1) || !isEdge(b.end) {
		return Editor{}
	}

	edge := s.Text(b.end)
	margin := strings.Index(edge, "─")
	b.left = margin + l.Indent
	b.right = utf8.RuneCountInString(edge)
	if !l.hasMarker(s.Span(b.top, margin, b.left)) {
		return Editor{}
	}
	return l.read(s, b, cell{x: cursor.X, y: cursor.Y})
}

// findClineState goes by the last item of the transcript. Nothing else shows work.
func findClineState(v View) State {
	if !v.Editor.Showing {
		if clineAsks.shows(v) {
			return Blocked
		}
		return Cleared
	}

	last := Transcript{Column: 1, Gap: 1}.lastItem(v).text
	beforeFirstPrompt := !isRule(v.Screen.Text(v.Editor.End))
	switch {
	case beforeFirstPrompt, matches(clineTotals, last), matches(clineError, last), matches(clineCompacted, last):
		return Idle
	case v.Last == Cleared:
		return Idle // it has resumed a session, which has no totals
	case matches(clineAtWork, last), v.Last.Busy():
		return Working
	default:
		return Idle
	}
}

// findClineOutcome goes by the item before the totals.
func findClineOutcome(v View) State {
	last := Transcript{Column: 1, Gap: 1, Ignore: clineTotals}.lastItem(v).text
	switch {
	case matches(clineError, last):
		return Failed
	case last == "", strings.HasPrefix(last, "*"):
		return Done
	default:
		return Unclear
	}
}
