package profile

import (
	"strings"
	"time"
	"unicode/utf8"

	"lineup/wrap/agent/locate"
	"lineup/wrap/agent/reply"
	"lineup/wrap/screen"
)

func kimi() Profile {
	return Profile{
		Name:    "kimi",
		Package: "@moonshot-ai/kimi-code",
		Tested:  "2.11.1",
		Signals: "its own OSC 7501 reports",

		BatchFlags: []string{"-p", "--prompt", "-h", "-V"},
		BatchCommands: []string{
			"acp", "app", "doctor", "export", "fork", "import-sessions", "install-desktop", "login", "migrate", "provider", "rc",
			"remote", "session", "update", "upgrade", "vis", "web",
		},
		Prepare:  prepareKimi,
		Locate:   kimiRules(),
		Replies:  Replies{Files: reply.Kimi()},
		Resume:   kimiResume(),
		Controls: Controls{New: "/new", Cancel: esc},

		Immediate: []string{"/btw", "/effort", "/help", "/mcp", "/model", "/permission", "/settings", "/status", "/tasks", "/theme", "/usage"},
		SlashMenu: SlashMenu{In: BelowEditor, Selected: re(`^[ │]*→ (\S+)`)},

		Editor: Layout{
			Markers:      []string{">"},
			ShellMarker:  "!",
			Indent:       4,
			ScrollArrows: true,
			Find:         findKimiEditor,
		},
		Input: Input{BurstGap: 150 * time.Millisecond},

		ReportsEarly: true,
		Transcript: Transcript{
			Gap:    1,
			Prompt: re(`^ ❯ `),
			Denial: re(`^ +Rejected\b`),
		},
		StartsNewSlowly: true,
		NewConversation: []Sign{
			{In: AboveEditor, Pattern: re(`^ +Started a new session`)},
			{In: AboveEditor, Pattern: re(`^ ❯ `), Missing: true},
		},

		Jobs: []Sign{
			{In: BelowEditor, Pattern: re(`\[(\d+) tasks? running\]`)},
			{In: BelowEditor, Pattern: re(`\[(\d+) agents? running\]`)},
		},
		WakeWait: 2 * time.Second,
	}
}

// kimiRules find its directory. It resumes a session where that began, and its process stays behind.
func kimiRules() locate.Rules {
	return locate.Rules{
		Processes:     locate.ProcessesOf("kimi"),
		Records:       locate.KimiRecords,
		HomeVariables: []string{"KIMI_CODE_HOME"},
		ElsewhereArgs: []string{"-S", "--session"},
	}
}

// prepareKimi turns its reports on. Inside a multiplexer, it does not ask whether its
// terminal takes them.
func prepareKimi(l *Launch) {
	l.Set = []string{"PI_PROGRAM_STATUS=1"}
}

// findKimiEditor reads the rounded box around the cursor. Its other boxes have no marker.
func findKimiEditor(l Layout, s *screen.Screen) Editor {
	const side = "│"
	cursor := s.Cursor()
	margin, _, _ := strings.Cut(s.Text(cursor.Y), side)
	sideX := len(margin)
	border := func(y int) string { return s.Span(y, sideX, sideX+1) }

	b := box{top: cursor.Y, end: cursor.Y, left: sideX + l.Indent}
	for border(b.top-1) == side {
		b.top--
	}
	for border(b.end) == side {
		b.end++
	}
	if border(b.top-1) != "╭" || border(b.end) != "╰" || b.end == cursor.Y {
		return Editor{}
	}
	b.right = utf8.RuneCountInString(s.Text(b.end)) - 1 // the column of the corner

	marker := strings.TrimSpace(s.Span(b.top, sideX+1, b.left))
	if !l.hasMarker(marker) {
		return Editor{}
	}
	editor := l.read(s, b, cell{x: cursor.X, y: cursor.Y})
	editor.Shell = l.hasShellMarker(marker)
	return editor
}
