package profile

import (
	"strings"

	"lineup/wrap/screen"
)

// flatLayout is the editor of a mode for screen readers: a marker and two spaces, with no
// edges and no indentation. It ends at the cursor.
func flatLayout(markers []string, placeholders []string) Layout {
	return Layout{Markers: markers, ShellMarker: "!", Indent: 3, Placeholders: placeholders, Find: findFlatEditor}
}

func findFlatEditor(l Layout, s *screen.Screen) Editor {
	caret := s.Cursor().Y
	top := caret
	for top >= 0 && !l.startsFlatEditor(s, top) {
		top--
	}
	if top < 0 {
		return Editor{}
	}

	width, _ := s.Size()
	editor := Editor{Showing: true, Shell: l.hasShellMarker(s.Text(top)), Top: top, End: caret + 1}
	left := l.Indent
	for y := top; y <= caret; y++ {
		editor.Lines = append(editor.Lines, strings.TrimRight(s.Span(y, left, width), " \u200b"))
		left = 0
	}
	text := strings.TrimLeft(editor.Text(), " ")
	if text == "" || (top == caret && hasAnyPrefix(text, l.Placeholders)) {
		editor.Lines = nil
		editor.AtStart = true
	}
	return editor
}

func (l Layout) startsFlatEditor(s *screen.Screen, y int) bool {
	gap := strings.TrimSpace(s.Span(y, 1, l.Indent))
	return l.hasMarker(s.Text(y)) && gap == ""
}
