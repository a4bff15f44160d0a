package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"lineup/internal/lib/glyph"
	"lineup/wrap"
	"lineup/wrap/agent"
	"lineup/wrap/agent/profile"
	"lineup/wrap/screen"
)

// A profilePart is the wording for one part of the check of a profile.
type profilePart struct {
	passed, failed string
	// keys are those of the agent's table that can mend it.
	keys string
}

func profileParts() map[agent.Part]profilePart {
	return map[agent.Part]profilePart{
		agent.FindingEditor: {"found its editor", "cannot find its editor", "markers, indent, above, below or shows_cursor"},
		agent.ReadingState:  {"saw that it is idle", "cannot tell that it is idle", "busy, busy_title or idle_title"},
		agent.ReadingEmpty:  {"saw that its editor is empty", "its empty editor seems to hold text", "placeholders or indent"},
		agent.Pasting:       {"pasted two lines and read them back", "cannot read back two pasted lines", "indent, below or max_rows"},
		agent.Erasing:       {"erased the pasted lines", "its editor is not empty after the paste was erased", "placeholders"},
	}
}

// checkProfile tries an agent's profile on the agent itself.
func checkProfile(catalog profile.Catalog, name string) finding {
	f := finding{topic: "profile"}
	command := catalog.Recognise([]string{name})
	path, err := findProgram(name)
	if err != nil || !command.Profile.Known() {
		f.details = "not checked, because it needs an installed agent that is built in or described"
		return f
	}
	command.Args = []string{path}
	verdict, last, err := wrap.TryAgent(command, os.Environ())
	if err != nil {
		f.details = "not checked"
		f.problem = fmt.Errorf("cannot start it: %w", err)
		return f
	}

	parts := profileParts()
	var lines []string
	for part := range verdict.Part {
		lines = append(lines, "ok: "+parts[part].passed)
	}
	if verdict.Passed {
		lines = append(lines, "ok: "+parts[verdict.Part].passed, "not checked, because no prompt was sent: the submit key, and detecting the start and end of a turn")
	} else {
		lines = append(lines, describeScreen(last)...)
		f.problem = explainVerdict(verdict, command.Profile.Name)
	}
	f.details = strings.Join(lines, "\n")
	return f
}

func explainVerdict(verdict agent.Verdict, name string) error {
	part := profileParts()[verdict.Part]
	switch {
	case verdict.Exited:
		return errors.New("it exited before the check was over: see whether it starts without lineup")
	case verdict.Asking:
		return fmt.Errorf("it seems to be asking something: run %s here, answer it, and check again; if that is its editor, set markers under [agents.%s]", name, name)
	}
	return fmt.Errorf("%s: set %s under [agents.%s] in the configuration", part.failed, part.keys, name)
}

// describeScreen shows the rows that hold text, and what else a profile goes by.
func describeScreen(s *screen.Screen) []string {
	cursor := s.Cursor()
	visibility := "hidden"
	if s.Modes().On(screen.CursorVisible) {
		visibility = "visible"
	}
	lines := []string{fmt.Sprintf("its screen, with the title %q and a %s cursor at row %d, column %d:", s.Title(), visibility, cursor.Y, cursor.X)}
	_, rows := s.Size()
	for y := range rows {
		if text := s.Text(y); text != "" {
			lines = append(lines, fmt.Sprintf("%2d|%s", y, glyph.Inert(text)))
		}
	}
	return lines
}
