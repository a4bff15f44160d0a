package profile

import (
	"lineup/wrap/agent/locate"
	"lineup/wrap/screen"
)

func pi() Profile {
	return Profile{
		Name:    "pi",
		Package: "@earendil-works/pi-coding-agent",
		Tested:  "1.11.0",
		Oldest:  "1.1",
		Signals: "its own OSC 7501 reports",

		BatchFlags:    []string{"-p", "--print", "-h", "-v", "--mode", "--export", "--list-models"},
		BatchCommands: []string{"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"},
		Locate:        piRules(),
		Replies:       Replies{Hook: hookPi},
		Resume:        piResume(),
		Controls:      Controls{New: "/new", Cancel: esc},

		Immediate: []string{"/changelog", "/copy", "/hotkeys", "/model", "/name", "/session", "/settings", "/thinking"},
		SlashMenu: SlashMenu{In: BelowEditor, Selected: re(`^→ (\S+)`)},

		Editor: Layout{
			ShellMarker:  "!",
			ScrollArrows: true,
			Find:         findPiEditor,
		},
		Input: Input{
			Guard: re(`^\s*!`),
			// In Terminal.app, it takes a plain Enter for a newline while Shift is held down.
			Submit: "\x1b[13u",
		},

		Revisions: []Revision{
			{Reported: Failed, Message: re(`Nothing to compact|Already compacted`), Means: Idle},
		},
	}
}

// findPiEditor reads the rows between two rules, which have no marker. A menu lies
// between them too, but starts with a blank row.
func findPiEditor(l Layout, s *screen.Screen) Editor {
	width, height := s.Size()
	cursor := s.Cursor()
	b := box{top: cursor.Y, end: cursor.Y, right: width}
	for b.top > 0 && !isRule(s.Text(b.top-1)) {
		b.top--
	}
	for b.end < height && !isRule(s.Text(b.end)) {
		b.end++
	}

	betweenRules := b.top > 0 && b.end < height && b.end > cursor.Y
	isMenu := b.end-b.top > 1 && s.Text(b.top) == "" && !l.scrolled(s, b)
	if !betweenRules || isMenu {
		return Editor{}
	}
	b.left = piPadding(s, b)
	editor := l.read(s, b, cell{x: cursor.X, y: cursor.Y})
	startsWithMarker := l.hasShellMarker(s.Span(b.top, b.left, width))
	editor.Shell = startsWithMarker && !editor.Scrolled // only the first line's ! counts
	return editor
}

// piPadding returns how many columns the user has asked to be left blank beside the text.
func piPadding(s *screen.Screen, b box) int {
	const most = 3
	padding := min(most, s.Cursor().X)
	for y := b.top; y < b.end; y++ {
		for padding > 0 && s.Span(y, 0, padding) != "" {
			padding--
		}
	}
	return padding
}

// piRules find its directory.
// It runs a resumed session in that session's directory, without changing its own.
func piRules() locate.Rules {
	return locate.Rules{
		Processes:     locate.ProcessesOf("pi"),
		ElsewhereArgs: []string{"--session", "-r", "--resume", "-c", "--continue", "--fork"},
		Footer: locate.Footer{
			Role:     locate.Only,
			Path:     re(`(?m)^([/~].*)`),
			Suffixes: []string{" (", " •"},
		},
	}
}
