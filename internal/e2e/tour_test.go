package e2e

import (
	"os"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

func TestTheTourShowsAGateAPlanAndTheLogAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "git")
	w := newWorld(t, "bash")
	temporary := w.root + "/tmp"
	must(t, os.MkdirAll(temporary, 0o700))
	w.open().resize(80, 24)
	w.enter("clear; LINEUP_DEMO_HERE=0 TMPDIR=" + temporary + " XDG_STATE_HOME=$PWD/state lineup demo")
	w.see("Step 1 of 4", "Write greet.sh", "demo idle")
	w.press("Enter")
	w.see("Step 2 of 4", "/gate --fix sh test.sh", "/run plan", "demo working")
	w.enter("/gate --fix sh test.sh")
	w.see("1 queued")
	w.enter("/run plan")
	for _, reply := range []string{"I fixed the typo", "I added farewell.sh."} {
		w.until(reply, func() bool { return strings.Contains(w.scrollback(), reply) })
	}
	w.see("I wrote README.md.", "Step 4 of 4", "demo idle")

	w.enter("!lineup log")
	w.see("exit 1", "1 file +1 -1", "exit 0", "Add farewell.sh", "Write a README", "command ended")
	w.enter("!lineup diff")
	w.see("+# Greeter", "command ended")
	w.enter("!lineup undo")
	w.see("undid", "command ended")
	w.press("Escape")
	w.see("Step 4 of 4", "demo idle")
	w.press("C-c")
	w.see("that was the tour", outerPrompt)

	for _, dir := range []string{w.work, temporary} {
		left, err := os.ReadDir(dir)
		must(t, err)
		if len(left) > 0 {
			t.Errorf("%s holds %v", dir, left)
		}
	}
	if log := w.lineup("log", "--all"); log != "" {
		t.Errorf("the user's log has:\n%s", log)
	}
}
