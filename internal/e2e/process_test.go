package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue"
)

// These tests are about lineup as a process: its signals, descriptors and terminals.

func (w *world) terminalIsRaw() bool {
	return strings.Contains(w.shell("stty -a <"+w.show("#{pane_tty}")), "-opost")
}

// stopOutput makes the terminal take no more output, as a stalled connection does.
func (w *world) stopOutput() {
	w.t.Helper()
	const script = "import os, sys, termios; termios.tcflow(os.open(sys.argv[1], os.O_WRONLY | os.O_NOCTTY), termios.TCOOFF)"
	must(w.t, exec.Command(testenv.Program(w.t, "python3"), "-c", script, w.show("#{pane_tty}")).Run())
}

func (w *world) untilExited(process int) {
	w.t.Helper()
	w.until("the process to exit", func() bool {
		state := strings.TrimSpace(w.shell(fmt.Sprint("ps -o stat= -p ", process)))
		return state == "" || strings.HasPrefix(state, "Z")
	})
}

func TestSIGSTOPAndFgAreLikeCtrlZ(t *testing.T) {
	w := demo(t)
	w.enter("work [slow 60]", "waiting")
	w.see("1 queued")
	must(t, syscall.Kill(w.state(queue.Busy).ID.Process, syscall.SIGSTOP))
	w.see("Stopped")
	w.enter("clear; fg")
	w.until("raw mode", w.terminalIsRaw)
	w.see("work [slow 60]", "1 queued", "waiting")
	w.enter("typed after fg")
	w.queued("waiting", "typed after fg")

	must(t, syscall.Kill(w.state(queue.Busy).ID.Process, syscall.SIGTERM))
	w.see("typed after fg", outerPrompt)
	restored(w)
}

func TestManyInheritedDescriptors(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	w.launch(`ulimit -Sn 2048; for ((fd = 10; fd < 1110; fd++)); do ((fd == 255)) || eval "exec $fd</dev/null"; done; ` +
		`lineup demo 3<&0 4<&0 5<&0 6<&0 7<&0 8<&0 9<&0`)
	w.enter("one [slow 0]", "!note ran")
	w.expect("ran")
}

func TestAnExitOnAStuckTerminalStillCleansUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("stubborn", `trap '' HUP; echo $$ >pid; echo "$1" >file; note editing; exec sleep 100`)
	w.open().launch("VISUAL=stubborn lineup demo")
	process := w.state(queue.Idle).ID.Process
	w.press(`C-\`)
	w.send("a private draft")
	w.press("C-g")
	w.expect("editing")
	editor := w.pid("pid")
	defer func() { _ = syscall.Kill(editor, syscall.SIGKILL) }()

	w.stopOutput()
	must(t, syscall.Kill(process, syscall.SIGTERM))
	w.untilExited(process)
	file := strings.TrimSpace(w.read("file"))
	if _, err := os.Stat(file); err == nil {
		t.Errorf("%s remains", file)
	}
}

func TestASuspendOnAStuckTerminalDoesNotBlockAnExit(t *testing.T) {
	w := demo(t)
	w.enter("!note began; await never")
	w.expect("began")
	process := w.state(queue.Busy).ID.Process
	w.stopOutput()
	must(t, syscall.Kill(process, syscall.SIGTSTP))
	w.until("the agent to be stopped", func() bool {
		return strings.Contains(w.shell(fmt.Sprint("ps -o stat= --ppid ", process)), "T")
	})
	must(t, syscall.Kill(process, syscall.SIGTERM))
	w.untilExited(process)
	if log := w.lineup("log", "--json"); !strings.Contains(log, `"ended"`) {
		t.Errorf("the session never closed its row:\n%s", log)
	}
}

func TestANotifyCommandThatHangsIsKilled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("hang", "echo $$ >pid; note notifying; exec sleep 100")
	w.configure(`notify_command = "hang"`)
	w.open().launch("lineup demo")
	w.enter("one [slow 1] [fail]", "two")
	w.expect("notifying")
	w.untilExited(w.pid("pid"))
	w.see("notify_command: killed")
}

func TestACommandsTerminalHasTheUsersSettings(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open().launch("stty iutf8 werase ^G; lineup demo")
	w.lineup("add", "!stty -a >settings; note done")
	w.expect("done")
	if settings := w.read("settings"); strings.Contains(settings, "-iutf8") || !strings.Contains(settings, "werase = ^G") {
		t.Errorf("the settings are\n%s", settings)
	}
}
