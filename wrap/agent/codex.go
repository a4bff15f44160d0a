package agent

import (
	"strconv"
	"strings"
	"time"

	"lineup/wrap/screen"
)

func codex() Profile {
	return Profile{
		Name:       "codex",
		BatchFlags: []string{"-h", "-V"},
		BatchCommands: []string{
			"app-server", "archive", "completion", "debug", "delete", "doctor", "e", "exec", "exec-server", "features", "help",
			"login", "logout", "mcp", "migrate-nfs-db", "migrate-rollouts", "plugin", "queue", "remote-control", "review",
			"sandbox", "unarchive", "update",
		},
		DirFlags:   []string{"-C", "--cd"},
		ReadEditor: codexEditor,
		Type:       func(text string) (string, string) { return pasteThenEnter(padded(text)) },
		Background: codexBackground,
		BurstGap:   150 * time.Millisecond,
	}
}

// codexEditor reads an editor that lies between rules or, where the terminal
// tells its colours, between blank rows. Menus use the same marker, but hide
// the cursor.
func codexEditor(s *screen.Screen) Editor {
	top := s.Cursor().Y
	for top > 0 && isContinuation(s.Text(top)) {
		top--
	}
	first := s.Text(top)
	if !s.Modes().On(screen.CursorVisible) || !strings.HasPrefix(first, "›") && !strings.HasPrefix(first, "!") {
		return Editor{}
	}
	end := ruleBelow(s)
	if !isRule(s.Text(end)) {
		end = codexFooter(s)
	}
	e := readEditor(s, top, end)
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

// codexBackground reads "2 background terminals running" from above the editor.
func codexBackground(s *screen.Screen, e Editor) int {
	for y := e.Top - 1; y >= e.Top-3; y-- {
		if count, rest, ok := strings.Cut(s.Text(y), " background terminal"); ok && strings.Contains(rest, " running") {
			n, _ := strconv.Atoi(strings.TrimSpace(count)) // anything else is not that line
			return n
		}
	}
	return 0
}
