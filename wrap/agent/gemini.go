package agent

import (
	"strings"
	"time"

	"lineup/wrap/screen"
)

// Gemini CLI takes hooks only from settings files, so its title and screen are read.
func gemini() Profile {
	return Profile{
		Name: "gemini", Package: "@google/gemini-cli", Tested: "0.72.0",
		Signals:       "its window title, unless ui.hideWindowTitle or ui.dynamicWindowTitle has changed that, and its screen",
		batchFlags:    []string{"-p", "--prompt", "-h", "-v", "-l", "--list-extensions", "--list-models", "--list-sessions", "--delete-session", "--acp", "--experimental-acp"},
		batchCommands: []string{"mcp", "extensions", "skills", "hooks", "gemma", "models"},
		readEditor:    geminiEditor, keys: pasteClosed, burstGap: 80 * time.Millisecond, pasteGap: 80 * time.Millisecond,
		readState: geminiState, readOutcome: geminiOutcome,
		background: func(v view) int { return v.countBefore(" Background process", v.editor.Top-4, v.editor.Top) },
	}
}

func geminiEditor(s *screen.Screen) Editor {
	top, end := indentedRows(s, "   ")
	if !hasAnyPrefix(s.Text(top-1), "▄▄", "──") || !hasAnyPrefix(s.Text(top), " >", " *", " !") {
		return Editor{}
	}
	e := box{top: top, end: end, left: 3, placeholder: "Type your message"}.read(s)
	e.Shell, e.Scrolled = strings.HasPrefix(s.Text(top), " !"), end-top >= 10
	return e
}

func geminiState(v view) state {
	switch title := v.Title(); {
	case strings.HasPrefix(title, "✋") && !v.editor.Showing: // a silent tool gets that title too
		return blocked
	case hasAnyPrefix(title, "✦", "⏲", "✋"), v.shows("Compressing chat history", v.editor.Top-9, v.editor.Top):
		return working
	case strings.HasPrefix(title, "◇"):
		return idle
	}
	return cleared
}

// geminiOutcome goes by the last item of the transcript, as the title is the same
// however a turn ends.
func geminiOutcome(v view) state {
	y := v.editor.Top - 1
	if item, rule := v.itemAbove(y, 0); isRule(item) {
		y = rule
	}
	switch item, at := v.itemAbove(y, 0); {
	case strings.HasPrefix(item, "✦"), at < 0 && y > noticeRows && !v.shows("]", y-4, y):
		return done
	case strings.HasPrefix(item, "✕"), strings.HasPrefix(item, "ℹ This request failed"):
		return failed
	case strings.HasPrefix(item, "ℹ Request cancelled"):
		return idle
	}
	return unclear
}
