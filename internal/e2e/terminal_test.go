package e2e

import (
	"strings"
	"syscall"
	"testing"

	"lineup/queue"
)

// restored checks that the outer shell has its whole terminal back, in order.
func restored(w *world) {
	w.t.Helper()
	w.see(outerPrompt)
	w.enter(`seq 40; stty -a | grep -o ' -*opost\|^-*opost'`)
	w.see("40\nopost\n" + outerPrompt)
	const format = "#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{scroll_region_upper}-#{scroll_region_lower} #{cursor_y}"
	if got := w.show(format); got != "0 0 1 0-29 29" {
		w.t.Errorf("%s is %s", format, got)
	}
	if all := w.scrollback(); strings.Contains(all, "auto-queue") {
		w.t.Errorf("the panel was left behind:\n%s", all)
	}
}

func TestCtrlZAndFg(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.hold("one [hold]")
		w.enter("two")
		w.see("1 queued")
		w.press("C-z")
		w.see("Stopped")
		restored(w)
		w.enter("fg")
		w.see("one [hold]", "1 queued")
		w.model.Release()
		w.expect(turn("one [hold]"), turn("two"))
	})
}

func TestAKilledAgentLeavesTheTerminalInOrder(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		w.write("bin/"+a.name, "#!/bin/sh\necho $$ >pid\nexec "+a.name+` "$@"`)
		w.open().launch("lineup bin/" + a.line() + "; echo status $?")
		w.hold("one [hold]")
		w.enter("never sent")
		w.see("1 queued")
		must(t, syscall.Kill(-w.pid("pid"), syscall.SIGKILL))
		w.see("never sent", "status 137")
		restored(w)
	})
}

func TestASignalLeavesTheTerminalInOrder(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			w := demo(t)
			w.enter("work [slow 60]", "never sent")
			w.press(`C-\`)
			w.see("1 queued", "Esc back")
			must(t, syscall.Kill(w.state(queue.Busy).ID.Process, signal))
			w.see("never sent", outerPrompt)
			restored(w)
		})
	}
}

func TestBadInputGetsAClearMessage(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	for line, want := range map[string][]string{
		"lineup no-such-agent":        {`cannot run "no-such-agent"`, "status 127"},
		"lineup --frob demo":          {"-frob", "lineup --help", "status 2"},
		"lineup --shell /bin/sh demo": {"not sh", "--shell", "status 2"},
		"lineup help add":             {"--front", "status 0"},
		"lineup ls":                   {"no lineup is running", "status 1"},
		"lineup sh -c 'exit 7'":       {"status 7"},
		"echo piped | lineup cat":     {"\npiped\nstatus 0"},
	} {
		w.enter(line + "; echo status $?")
		w.see(append(want, outerPrompt)...)
		w.enter("clear")
		w.miss("status")
	}
}

func TestAnUnsupportedShellRefusesOnlyCommands(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open().launch("SHELL=/bin/sh lineup demo")
	w.enter("work [slow 60]", "a prompt", "!ls")
	w.see("not sh", "! ls")
	w.queued("a prompt")
}

func TestATerminalThatIsTooSmallLosesNothing(t *testing.T) {
	w := demo(t)
	w.enter("work [slow 60]", "kept")
	w.send("a draft")
	w.see("a draft")
	w.resize(23, 7)
	w.see("too small")
	w.resize(40, 10)
	w.see("1 queued", "kept", "a draft")
	w.miss("too small")
}

func TestShellTroubleIsNeverASilentStall(t *testing.T) {
	for _, shell := range []string{"bash", "zsh"} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, shell).open().launch("lineup demo")
			w.enter("!fi")
			w.see("did not run, because of a syntax error")
			w.enter("!echo 'open")
			w.see("row 2 did not run, because of a syntax error or an open quote")
			w.write(w.home+"/."+shell+"rc", "await ~/never\n")
			w.enter("!exit 3")
			w.see(shell + " exited with status 3")
			w.enter("!note ran")
			w.see(shell+" has not reached its prompt", "Ctrl-C gives up")
			w.press("C-c")
			w.state(queue.Held)
			w.write(w.home+"/never", "")
			w.press("C-s")
			w.expect("ran")
		})
	}
}

func TestALineThatACommandNeverReadCanBeHadBack(t *testing.T) {
	eachShell(t, func(t *testing.T, shell string) {
		w := newWorld(t, shell).open().launch("lineup demo")
		w.enter("!printf 'Building... '; await go")
		w.see("\nBuilding...")
		w.press("M-o")
		w.see("the command has the keyboard")
		w.enter("note now fix the tests")
		w.see("Building... note now")
		w.write("go", "")
		w.see("did not read what you typed")
		w.press("C-p", "Enter")
		w.see("> note now fix the tests")
		w.expect()
	})
}
