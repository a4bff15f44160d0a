package agent

import (
	_ "embed" // the plugin
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/screen"
)

//go:embed opencode.js
var opencodePlugin string

func opencode() Profile {
	return Profile{
		Name: "opencode", Package: "opencode-ai", Tested: "1.19.5",
		Signals:    "a plugin added for the launch, unless both OPENCODE_TUI_CONFIG and OPENCODE_CONFIG_DIR are set",
		batchFlags: []string{"-h", "-v"},
		batchCommands: []string{
			"acp", "agent", "auth", "completion", "db", "debug", "export", "github", "import", "mcp", "models", "plugin", "providers",
			"run", "serve", "session", "stats", "uninstall", "upgrade", "web",
		},
		prepare: opencodeLaunch, readEditor: opencodeEditor, keys: opencodeKeys,
	}
}

// opencodeLaunch adds a configuration by a variable that the user is not using.
func opencodeLaunch(l *Launch) {
	l.Files = map[string]string{"lineup.js": opencodePlugin, "tui.json": `{"plugin": ["./lineup.js"]}`}
	if file, _ := program.Getenv(l.Env, "OPENCODE_TUI_CONFIG"); file == "" {
		l.Set = []string{"OPENCODE_TUI_CONFIG=" + program.Private + "/tui.json"}
	} else if dir, _ := program.Getenv(l.Env, "OPENCODE_CONFIG_DIR"); dir == "" {
		l.Set = []string{"OPENCODE_CONFIG_DIR=" + program.Private}
	}
}

// opencodeEditor reads a box with a bar down its left. Under the text come a blank
// row, the agent's name, and an edge that is as wide as the box.
func opencodeEditor(s *screen.Screen) Editor {
	cursor := s.Cursor()
	before, _, _ := strings.Cut(s.Text(cursor.Y), "┃")
	x := len(before)
	barred := func(y int) bool { return s.Span(y, x, x+1) == "┃" }
	if !s.Modes().On(screen.CursorVisible) || !barred(cursor.Y) {
		return Editor{}
	}
	top, edge := cursor.Y, cursor.Y
	for barred(edge) {
		edge++
	}
	right := x + 1 + strings.Count(s.Text(edge), "▀")
	if right == x+1 { // a theme without a background has no edge
		right, _ = s.Size()
	}
	for barred(top-2) && s.Span(top-2, right-1, right) != "┃" { // a list of completions has a bar on both sides
		top--
	}
	if edge-2 <= cursor.Y || s.Span(edge-1, x+3, right) == "" {
		return Editor{}
	}
	e := box{top: top, end: edge - 2, left: x + 3, right: right, placeholder: "Ask anything"}.read(s)
	e.Shell, e.Scrolled = strings.HasPrefix(s.Span(edge-1, x+3, right), "Shell"), edge-2-top >= 6
	return e
}

// opencodeKeys leaves no space after a lone slash word, as only the list of
// completions runs the built-in commands.
func opencodeKeys(text string) (string, string) {
	if slashWord(text) == text {
		return paste(text), "\r"
	}
	return pasteThenEnter(text)
}
