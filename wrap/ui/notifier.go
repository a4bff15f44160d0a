package ui

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Notifier is a way to tell the user something. Its value is written in the configuration.
type Notifier string

// The notifiers.
const (
	Auto      Notifier = "auto"
	OSC9      Notifier = "osc9"
	OSC777    Notifier = "osc777"
	Bell      Notifier = "bell"
	Off       Notifier = "off"
	ByCommand Notifier = "command"
)

// A Terminal is what is known of the user's terminal before asking it.
type Terminal struct {
	// Name is the terminal's program and TERM, in lower case, with a space between.
	Name string
	// Guessed is set if the program's name may have been inherited from another terminal.
	Guessed bool
	Tmux    bool
	// SafeScrollback is set if the user has ruled out trusting its scroll regions.
	SafeScrollback bool
}

// Notifier returns what the user's choice comes to on this terminal.
func (t Terminal) Notifier(chosen Notifier) Notifier {
	switch {
	case chosen != Auto:
		return chosen
	case t.dropsNotifications():
		return Bell
	case t.isOneOf("iterm2", "iterm.app", "ghostty", "wezterm", "kitty", "warp"):
		return OSC9
	case t.isOneOf("foot", "rxvt"):
		return OSC777
	}
	return Bell
}

// dropsNotifications reports whether the terminal is a multiplexer that passes none on,
// although TERM may still name the terminal around it.
func (t Terminal) dropsNotifications() bool {
	return strings.HasPrefix(t.Name, "zellij") || strings.HasPrefix(t.Name, "screen")
}

func (t Terminal) isOneOf(names ...string) bool {
	for _, name := range names {
		if strings.Contains(t.Name, name) {
			return true
		}
	}
	return false
}

// notification returns what to send the terminal to show text, if anything.
func (t Terminal) notification(notifier Notifier, text string) string {
	const bell = "\a"
	var sequence string
	switch notifier {
	case OSC9:
		sequence = ansi.Notify("lineup: " + text)
	case OSC777:
		sequence = "\x1b]777;notify;lineup;" + text + bell
	case Bell:
		return bell
	default:
		return ""
	}
	switch {
	case t.Tmux: // it passes the sequence on only if it has been allowed to, so the bell follows
		return ansi.TmuxPassthrough(sequence) + bell
	case t.Guessed:
		return sequence + bell
	}
	return sequence
}
