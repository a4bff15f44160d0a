package profile

import (
	_ "embed" // for the plugin and the launcher
	"strings"

	"lineup/internal/lib/program"
	"lineup/wrap/agent/locate"
	"lineup/wrap/screen"
)

var (
	//go:embed opencode.js
	opencodePlugin string
	//go:embed opencode.sh
	opencodeLauncher string
)

func opencode() Profile {
	return Profile{
		Name:    "opencode",
		Package: "opencode-ai",
		Tested:  "1.19.5",
		Signals: "a plugin added for the launch, unless both OPENCODE_TUI_CONFIG and OPENCODE_CONFIG_DIR are set",

		BatchFlags: []string{"-h", "-v"},
		BatchCommands: []string{
			"acp", "agent", "auth", "completion", "db", "debug", "export", "github", "import", "mcp", "models", "plugin", "providers",
			"run", "serve", "session", "stats", "uninstall", "upgrade", "web",
		},
		Prepare:  prepareOpencode,
		Locate:   opencodeRules(),
		Resume:   opencodeResume(),
		Controls: Controls{New: "/new", Cancel: escTwice},

		Immediate: []string{"/agents", "/help", "/mcps", "/models", "/sessions", "/status", "/themes", "/timeline"},
		SlashMenu: SlashMenu{In: AboveEditor, Selected: re(`^ *┃ (/\S+)`), ByColour: true},

		Editor: Layout{
			Indent:       3,
			Placeholders: []string{"Ask anything"},
			MaxRows:      6,
			ShowsCursor:  true,
			Find:         findOpencodeEditor,
		},
		Input: Input{AttachesImages: true, Slash: Nothing},

		Variants: []Variant{
			{Flag: "--pure", Change: opencodeWithoutPlugins},
			{Flag: "--mini", Change: opencodeMini},
		},
	}
}

// prepareOpencode adds a configuration through a variable that the user is not using.
func prepareOpencode(l *Launch) {
	l.Files = map[string]string{
		"lineup.js": opencodePlugin,
		"tui.json":  `{"plugin": ["./lineup.js"]}`,
	}
	usersFile, _ := program.Getenv(l.Env, "OPENCODE_TUI_CONFIG")
	usersDir, _ := program.Getenv(l.Env, "OPENCODE_CONFIG_DIR")
	switch {
	case usersFile == "":
		l.Set = []string{"OPENCODE_TUI_CONFIG=" + program.Private + "/tui.json"}
	case usersDir == "":
		l.Args = append([]string{"sh", "-c", opencodeLauncher, program.Private}, l.Args...)
	}
}

// findOpencodeEditor reads a box with a bar down its left. Under the text come a blank
// row, a caption that names the mode, and an edge that is as wide as the box.
func findOpencodeEditor(l Layout, s *screen.Screen) Editor {
	const bar = "┃"
	isBar := func(x, y int) bool { return s.Span(y, x, x+1) == bar }

	cursor := s.Cursor()
	margin, _, _ := strings.Cut(s.Text(cursor.Y), bar)
	barX := len(margin)
	if !l.cursorFits(s) || !isBar(barX, cursor.Y) {
		return Editor{}
	}

	edge := cursor.Y
	for isBar(barX, edge) {
		edge++
	}
	b := box{top: cursor.Y, end: edge - 2, left: barX + l.Indent}
	b.right, _ = s.Size() // a theme without a background draws no edge
	if edgeWidth := strings.Count(s.Text(edge), "▀"); edgeWidth > 0 {
		b.right = barX + 1 + edgeWidth
	}
	// Above the text is a blank row, and maybe a list of completions with a bar on both sides.
	for isBar(barX, b.top-2) && !isBar(b.right-1, b.top-2) {
		b.top--
	}

	caption := s.Span(edge-1, b.left, b.right)
	if b.end <= cursor.Y || caption == "" {
		return Editor{}
	}
	editor := l.read(s, b, cell{x: cursor.X, y: cursor.Y})
	editor.Shell = strings.HasPrefix(caption, "Shell")
	return editor
}

// opencodeRules find its directory.
// It changes directory for its path argument, but not for a resumed or moved session.
// The path wraps in a column, with other text two or more spaces to its right.
func opencodeRules() locate.Rules {
	const nextRow = `(?:.*\n +(\S+(?: \S+)*))?`
	return locate.Rules{
		Processes:     locate.ProcessesOf("opencode"),
		ElsewhereArgs: []string{"-s", "--session", "-c", "--continue", "attach"},
		Footer: locate.Footer{
			Role:     locate.Only,
			Path:     re(`(?m)^ +([/~]\S*(?: \S+)*)` + nextRow + nextRow),
			Suffixes: []string{":"},
		},
	}
}
