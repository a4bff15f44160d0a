package display

import "strings"

// KeepsScrollback reports whether the terminal that gives this name is known to keep
// rows that leave the top of a scroll region.
func KeepsScrollback(name string) bool {
	for _, known := range []string{"xterm", "tmux", "kitty", "wezterm", "ghostty", "vte", "alacritty"} {
		if strings.HasPrefix(strings.ToLower(name), known) {
			return true
		}
	}
	return false
}
