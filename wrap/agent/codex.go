package agent

import (
	_ "embed" // the census
	"strings"
	"time"

	"lineup/wrap/screen"
)

// codexCensus is needed because Codex reports done while its subagents run, and
// shows nothing of them. A hook would take it off its shared daemon.
//
//go:embed codex.sh
var codexCensus string

func codex() Profile {
	return Profile{
		Name: "codex", Package: "@openai/codex", Tested: "0.177.4", oldest: []int{0, 163},
		Signals:    "its own OSC 7501 reports; its session files, for subagents",
		batchFlags: []string{"-h", "-V"},
		batchCommands: []string{
			"app-server", "archive", "completion", "debug", "delete", "doctor", "e", "exec", "exec-server", "features", "help",
			"login", "logout", "mcp", "migrate-nfs-db", "migrate-rollouts", "plugin", "queue", "remote-control", "review",
			"sandbox", "unarchive", "update",
		},
		dirFlags: []string{"-C", "--cd"}, daemon: "app-server", toolVariable: "CODEX_THREAD_ID",
		readEditor: codexEditor, burstGap: 150 * time.Millisecond,
		background: func(v view) int { return v.countBefore(" background terminal", v.editor.Top-3, v.editor.Top) },
		census:     &census{codexSpawned, codexCensus},
	}
}

// codexEditor reads an editor that lies between rules or, where the terminal
// tells its colours, between blank rows. Menus use the same marker, but hide
// the cursor.
func codexEditor(s *screen.Screen) Editor {
	top, end := indentedRows(s, "  ")
	first := s.Text(top)
	if !s.Modes().On(screen.CursorVisible) || !hasAnyPrefix(first, "›", "!") {
		return Editor{}
	}
	if !isRule(s.Text(end)) {
		end = codexFooter(s)
	}
	e := box{top: top, end: end, left: 2}.read(s)
	e.Shell = strings.HasPrefix(first, "!")
	for i, line := range e.Lines {
		if bare := strings.TrimRight(line, "↑↓"); bare != line {
			e.Lines[i], e.Scrolled = bare, true
		}
	}
	return e
}

// codexFooter returns the blank row above the footer, or the row after the last.
func codexFooter(s *screen.Screen) int {
	cursor := s.Cursor().Y
	last := cursor + s.RowsBelowCursor()
	for last > cursor && s.Text(last) == "" {
		last--
	}
	for y := last; y > cursor; y-- {
		if s.Text(y) == "" {
			return y
		}
	}
	return last + 1
}

// codexSpawned looks for the main agent's label in the footer, which is there once
// it has had a subagent, or for the news of one.
func codexSpawned(v view) bool {
	return v.shows("Main [", v.editor.Top, everyRow) || v.shows("• Spawned ", 0, v.editor.Top)
}
