package agent

import (
	"strings"
	"time"
	"unicode"

	"lineup/wrap/screen"
)

// Qwen Code takes hooks for one launch only in place of the system's defaults
// file, so its title and screen are read.
func qwen() Profile {
	return Profile{
		Name: "qwen", Package: "@qwen-code/qwen-code", Tested: "0.24.4", Signals: "its window title and its screen",
		batchFlags:    []string{"-p", "--prompt", "-h", "-v", "-l", "--list-extensions", "--acp", "--input-format"},
		batchCommands: []string{"auth", "board", "channel", "extensions", "hooks", "mcp", "review", "sandbox", "serve", "sessions", "update"},
		readEditor:    qwenEditor, keys: pasteClosed, readState: qwenState, readOutcome: qwenOutcome, wakeWait: time.Second,
		background: func(v view) int {
			return v.countBefore(" shell", v.editor.End, everyRow) + v.countBefore(" local agent", v.editor.End, everyRow)
		},
	}
}

func qwenEditor(s *screen.Screen) Editor {
	top, end := indentedRows(s, "  ")
	if !s.Modes().On(screen.CursorVisible) || !isRule(s.Text(top-1)) || !hasAnyPrefix(s.Text(top), ">", "*", "!") {
		return Editor{}
	}
	e := box{top: top, end: end, left: 2, placeholder: "Type your message"}.read(s)
	e.Shell, e.Scrolled = strings.HasPrefix(s.Text(top), "!"), end-top >= 10
	return e
}

func qwenState(v view) state {
	switch title := v.Title(); {
	case strings.HasPrefix(title, "✳"):
		return blocked
	case hasAnyPrefix(title, "◐", "◑"), v.shows("esc to cancel)", v.editor.Top-3, v.editor.Top):
		return working
	case strings.IndexFunc(title, unicode.IsLetter) == 0:
		return idle
	}
	return cleared
}

func qwenOutcome(v view) state {
	y := v.editor.Top - 1
	item, at := v.itemAbove(y, 2)
	for strings.Contains(item, "Background ") && strings.HasPrefix(item, "●") {
		item, at = v.itemAbove(at, 2)
	}
	switch {
	case strings.HasPrefix(item, "◆"), at < 0 && y > noticeRows && !v.shows("to retry", y-4, y):
		return done
	case strings.HasPrefix(item, "✕ Unknown command"), strings.Contains(item, "Request cancelled"), strings.HasPrefix(item, "- "):
		return idle
	case strings.HasPrefix(item, "✕"):
		return failed
	}
	return unclear
}
