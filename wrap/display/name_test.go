package display

import (
	"testing"

	"lineup/wrap/screen"
)

func TestOnlyAlacrittyIsTrustedOnTheEnvironmentsWord(t *testing.T) {
	for name, want := range map[string]scrollbackState{"alacritty alacritty": trusted, "kitty xterm-kitty": unverified} {
		if got := New(80, 24, 1, screen.New(80, 23), name, false).scrollback; got != want {
			t.Errorf("%s: %d", name, got)
		}
	}
}
