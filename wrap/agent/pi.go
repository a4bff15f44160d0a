package agent

import (
	"strings"

	"lineup/wrap/screen"
)

func pi() Profile {
	return Profile{
		Name: "pi", Package: "@earendil-works/pi-coding-agent", Tested: "1.11.0", Signals: "its own OSC 7501 reports", oldest: []int{1, 1},
		batchFlags:    []string{"-p", "--print", "-h", "-v", "--mode", "--export", "--list-models"},
		batchCommands: []string{"auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"},
		readEditor:    piEditor, keys: pasteJoined, revise: piRevise,
	}
}

// piEditor reads the rows between two rules. A menu lies between them too, but
// starts with a blank row.
func piEditor(s *screen.Screen) Editor {
	_, rows := s.Size()
	top, end := s.Cursor().Y, s.Cursor().Y
	for top > 0 && !isRule(s.Text(top-1)) {
		top--
	}
	for end < rows && !isRule(s.Text(end)) {
		end++
	}
	scrolled := strings.Contains(s.Text(top-1), "↑") || strings.Contains(s.Text(end), "↓")
	if top == 0 || end == rows || end == s.Cursor().Y || end-top > 1 && s.Text(top) == "" && !scrolled {
		return Editor{}
	}
	e := box{top: top, end: end}.read(s)
	e.Shell, e.Scrolled = strings.HasPrefix(s.Text(top), "!") && !scrolled, scrolled
	return e
}

func piRevise(r report) state {
	if r.state == failed && (strings.Contains(r.message, "Nothing to compact") || strings.Contains(r.message, "Already compacted")) {
		return idle
	}
	return r.state
}
