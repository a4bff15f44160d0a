package cli

import (
	"strings"
	"testing"

	"lineup/internal/config"
	"lineup/wrap/ui"
)

const terminalVariables = `TERM TERM_PROGRAM LC_TERMINAL TMUX STY ZELLIJ TERMINAL_EMULATOR VTE_VERSION
	GHOSTTY_RESOURCES_DIR KITTY_WINDOW_ID WEZTERM_PANE WARP_IS_LOCAL_SHELL_SESSION`

func TestTheNotifierSuitsTheTerminalThatIsReallyThere(t *testing.T) {
	cases := []struct {
		name    string
		env     string
		want    ui.Notifier
		guessed bool
	}{
		{"iTerm2", "TERM_PROGRAM=iTerm.app LC_TERMINAL=iTerm2", ui.OSC9, false},
		{"Warp", "TERM_PROGRAM=WarpTerminal", ui.OSC9, false},
		{"kitty", "TERM=xterm-kitty KITTY_WINDOW_ID=1", ui.OSC9, false},
		{"foot started from kitty", "TERM=foot KITTY_WINDOW_ID=1", ui.OSC777, false},
		{"GNOME Terminal started from kitty", "VTE_VERSION=7006 KITTY_WINDOW_ID=1", ui.Bell, false},
		{"foot", "TERM=foot", ui.OSC777, false},
		{"iTerm2 over ssh", "LC_TERMINAL=iTerm2", ui.OSC9, true},
		{"iTerm2 under tmux", "TERM_PROGRAM=tmux TMUX=x TERM=screen LC_TERMINAL=iTerm2", ui.OSC9, true},
		{"Ghostty under tmux", "TERM_PROGRAM=tmux TMUX=x TERM=tmux-256color GHOSTTY_RESOURCES_DIR=/x", ui.OSC9, true},
		{"an unknown terminal under tmux", "TERM_PROGRAM=tmux TMUX=x TERM=screen", ui.Bell, false},
		{"iTerm2 under screen", "TERM_PROGRAM=iTerm.app STY=x TERM=screen", ui.Bell, false},
		{"kitty under zellij", "TERM=xterm-kitty ZELLIJ=0", ui.Bell, false},
		{"VS Code started from iTerm2", "TERM_PROGRAM=vscode LC_TERMINAL=iTerm2", ui.Bell, false},
		{"Alacritty started from iTerm2", "TERM_PROGRAM=iTerm.app TERM=alacritty", ui.Bell, false},
		{"JetBrains started from iTerm2", "TERM_PROGRAM=iTerm.app TERMINAL_EMULATOR=JetBrains-JediTerm", ui.Bell, false},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for name := range strings.FieldsSeq(terminalVariables) {
				t.Setenv(name, "")
			}
			for entry := range strings.FieldsSeq(c.env) {
				name, value, _ := strings.Cut(entry, "=")
				t.Setenv(name, value)
			}
			found := describeTerminal(config.Config{})
			if got := found.Notifier(ui.Auto); got != c.want || found.Guessed != c.guessed {
				t.Errorf("%+v notifies by %s, want %s with Guessed %t", found, got, c.want, c.guessed)
			}
		})
	}
}
