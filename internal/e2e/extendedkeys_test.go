package e2e

import (
	"strings"
	"testing"
)

// tmux tells Shift-Enter from Enter only for a program that has asked it to.
func TestShiftEnterIsANewlineUnderAnAgentThatAskedForNoKeys(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	w.tmux("set", "-s", "extended-keys", "on")
	w.launch("lineup demo")
	w.enter("work [slow 60]")
	w.send("first")
	w.see("Esc back")
	w.press("S-Enter")
	w.enter("second")
	w.queued("first\nsecond")
}

func TestAHugePasteReachesTheProgramWhole(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	w.script("program", `stty raw -echo; printf '\033[?2004hreading'; exec cat >pasted`)
	w.enter("lineup program")
	w.see("reading", "auto-queue")

	// lineup reads this in two parts. Its own keys are in both, and must stay text.
	text := strings.Repeat("\x1bq!"+strings.Repeat("x", 1000), 5000)
	want := "\x1b[200~" + text + "\x1b[201~"
	w.send(want)
	w.until("the paste to arrive", func() bool { return w.exists("pasted") && w.read("pasted") == want })
}
