package profile

import (
	"slices"

	"lineup/internal/lib/glyph"
	"lineup/wrap/screen"
)

// Patterns describe a program that lineup does not know. Each is matched against
// one row of the screen at a time, and all but Ready may be nil.
type Patterns struct {
	// Ready matches the program's prompt, at the start of the cursor's row.
	Ready Pattern
	// Busy matches any row while it works. Without it, the program is working
	// whenever its prompt is not showing.
	Busy Pattern
	// Dialog matches the cursor's row, or one near it, when it asks something.
	Dialog Pattern
	// Error matches a row of the last answer if that was a failure.
	Error Pattern
}

// dialogReach is how far above the cursor a dialog is looked for.
const dialogReach = 8

// Profile returns the profile of a program with these patterns.
func (p Patterns) Profile(name string) Profile {
	return Profile{
		Name:     name,
		Signals:  "the patterns in the configuration",
		Input:    Input{Unpadded: true},
		Patterns: &p,
	}
}

// promptWidth returns the width of the prompt that row y starts with, if it has one.
func (p Patterns) promptWidth(s *screen.Screen, y int) (width int, ok bool) {
	row := s.Text(y) + " " // the screen does not keep the space after a prompt
	match := p.Ready.FindStringIndex(row)
	if match == nil || match[0] != 0 {
		return 0, false
	}
	return glyph.Width(row[:match[1]]), true
}

// answerTop returns the row after the nearest prompt above row end.
func (p Patterns) answerTop(s *screen.Screen, end int) int {
	for y := end - 1; y >= 0; y-- {
		if _, isPrompt := p.promptWidth(s, y); isPrompt {
			return y + 1
		}
	}
	return 0
}

func (p Patterns) readEditor(s *screen.Screen) Editor {
	top := s.Cursor().Y
	for s.Wrapped(top - 1) {
		top--
	}
	left, isPrompt := p.promptWidth(s, top)
	if !isPrompt {
		return Editor{}
	}

	width, _ := s.Size()
	editor := Editor{Showing: true, Top: top, End: s.Cursor().Y + 1}
	for y := editor.Top; y < editor.End; y++ {
		if line := s.Span(y, left, width); line != "" {
			editor.Lines = append(editor.Lines, line)
		}
		left = 0
	}
	return editor
}

func (p Patterns) readState(v View) State {
	switch {
	case !v.Editor.Showing && p.showsDialog(v):
		return Blocked
	case p.showsBusy(v):
		return Working
	case v.Editor.Showing:
		return Idle
	default:
		return Cleared
	}
}

func (p Patterns) showsDialog(v View) bool {
	y := v.Screen.Cursor().Y
	top := max(y-dialogReach, p.answerTop(v.Screen, y))
	return anyMatch(p.Dialog, v.rows(top, y+1))
}

func (p Patterns) showsBusy(v View) bool {
	if p.Busy == nil {
		return !v.Editor.Showing
	}
	return Sign{In: Anywhere, Pattern: p.Busy}.shows(v)
}

func (p Patterns) lastAnswer(v View) []string {
	return v.rows(p.answerTop(v.Screen, v.Editor.Top), v.Editor.Top)
}

func (p Patterns) readOutcome(v View) State {
	if anyMatch(p.Error, p.lastAnswer(v)) {
		return Failed
	}
	return Done
}

// readError returns the last row of the last answer that tells of an error.
func (p Patterns) readError(v View) string {
	for _, row := range slices.Backward(p.lastAnswer(v)) {
		if matches(p.Error, row) {
			return row
		}
	}
	return ""
}
