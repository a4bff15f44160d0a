package agent

import (
	"regexp"

	"lineup/internal/lib/glyph"
	"lineup/wrap/screen"
)

// Patterns describe a program that lineup does not know. Each is matched against
// one row of the screen at a time, and all but Ready may be nil.
type Patterns struct {
	// Ready matches the program's prompt, at the start of the cursor's row.
	Ready *regexp.Regexp
	// Busy matches any row while it works. Without it, the program is working
	// whenever its prompt is not showing.
	Busy *regexp.Regexp
	// Dialog matches the cursor's row, or one near it, when it asks something.
	Dialog *regexp.Regexp
	// Error matches a row of the last answer if that was a failure.
	Error *regexp.Regexp
}

// dialogReach is how far above the cursor a dialog is looked for.
const dialogReach = 8

// Profile returns the profile of a program with these patterns.
func (p Patterns) Profile(name string) Profile {
	return Profile{
		Name: name, Signals: "the patterns in the configuration",
		readEditor: p.editor, readState: p.state, readOutcome: p.outcome,
		keys:     func(text string) (string, string) { return paste(text), "\r" },
		finished: func(view) bool { return p.Busy == nil },
	}
}

// prompt returns the width of the prompt that row y starts with, or -1.
func (p Patterns) prompt(s *screen.Screen, y int) int {
	row := s.Text(y) + " " // the space after a prompt is not kept
	if match := p.Ready.FindStringIndex(row); match != nil && match[0] == 0 {
		return glyph.Width(row[:match[1]])
	}
	return -1
}

func (p Patterns) editor(s *screen.Screen) Editor {
	top := s.Cursor().Y
	for s.Wrapped(top - 1) {
		top--
	}
	width := p.prompt(s, top)
	if width < 0 {
		return Editor{}
	}
	cols, _ := s.Size()
	e := Editor{Showing: true, Top: top, End: s.Cursor().Y + 1}
	for y, left := top, width; y < e.End; y, left = y+1, 0 {
		if line := s.Span(y, left, cols); line != "" {
			e.Lines = append(e.Lines, line)
		}
	}
	return e
}

func matches(pattern *regexp.Regexp, v view, from, to int) bool {
	return pattern != nil && v.anyRow(from, to, pattern.MatchString)
}

func (p Patterns) state(v view) state {
	switch y := v.Cursor().Y; {
	case !v.editor.Showing && matches(p.Dialog, v, max(y-dialogReach, p.lastPrompt(v, y)+1), y+1):
		return blocked
	case matches(p.Busy, v, 0, everyRow), p.Busy == nil && !v.editor.Showing:
		return working
	case v.editor.Showing:
		return idle
	}
	return cleared
}

// lastPrompt returns the nearest row above y that has the prompt, or -1.
func (p Patterns) lastPrompt(v view, y int) int {
	for y--; y >= 0 && p.prompt(v.Screen, y) < 0; {
		y--
	}
	return y
}

func (p Patterns) outcome(v view) state {
	if matches(p.Error, v, p.lastPrompt(v, v.editor.Top)+1, v.editor.Top) {
		return failed
	}
	return done
}
