package e2e

import (
	"regexp"
	"strings"
	"testing"

	"lineup/internal/testing/testenv"
)

func TestAProgramThatSpeaksOSC7501NeedsNoProfile(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").demoAs("other").open().launch("lineup --debug-log ../trace other")
	w.see("other idle")
	w.enter("one [slow 1]")
	w.see("other working")
	w.enter("!note command", "two [slow 0] [ask]", "three [slow 0] [fail]", "never")
	w.see("May the demo", "needs your answer")
	w.expect("command")
	w.queued("three [slow 0] [fail]", "never")
	w.answer("May the demo", "Enter")
	w.reason("turn failed")
	w.see("Allowed.", "> three", "never")
}

func TestTheDemoRejectsAnUnknownCommand(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open().launch("lineup demo")
	w.enter("one [slow 1]", "/deplyo staging", "!note announced")
	w.see("Unknown command: /deplyo")
	w.reason("turn failed")
	w.expect()
}

func TestAnUnknownProgramsRowsWaitForTheUsersKey(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("reader", `while read -r line; do note "$line"; done`)
	w.open().launch("lineup reader")
	w.enter("!typed straight in")
	w.lineup("add", "queued")
	w.see("cannot tell if reader is ready", `Ctrl-\ Ctrl-S sends the next`)
	w.expect("!typed straight in")
	w.press(`C-\`, "C-s")
	w.expect("!typed straight in", "queued")
}

func TestAnAgentThatDoesNotReportIsWaitedFor(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("claude", `printf '────\n❯\302\240\n────\033[A\033[3G'; read -r line; note "$line"`)
	w.write("plan", "one\n")
	w.open().enter("lineup --load plan claude")
	w.see("cannot tell if claude is ready")
	w.expect()
}

func TestAREPLDescribedInTheConfiguration(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	w := newWorld(t, "bash")
	w.configure(documented(t, "profiles.md", "[agents.python3]"))
	w.write("plan", "import os, time\ntime.sleep(1); os.system('note slow')\n!note command\nos.system('note ' + input('Sure? '))\n1/0\nnever\n")
	w.open().enter("lineup --debug-log ../trace --load plan python3 -q")
	w.see("\nSure?", "needs your answer")
	w.enter("yes")
	w.reason("turn failed")
	w.expect("slow", "command", "yes")
}

func TestAgentsAreFoundBehindNpxOrByName(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").demoAs("npx").demoAs("wrapper").open()
	for _, line := range []string{"npx -y @anthropic-ai/claude-code@latest", "--agent claude wrapper"} {
		w.launch("lineup " + line)
		w.see("claude idle")
		w.enter("/exit")
		w.miss("claude idle")
		w.until("lineup to exit", func() bool { return strings.HasSuffix(strings.TrimSpace(w.screen()), strings.TrimSpace(outerPrompt)) })
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "zsh"))
	w.script("codex", "echo codex-cli 0.162.0")
	w.open().resize(200, 50)
	w.enter("lineup doctor; echo status $?")
	w.see("terminal  tmux", "zsh", "ran a command", "claude", "OSC 7501", "0.162.0", "PROBLEM", "npm install -g @openai/codex", "not installed", "status 1")
}

func TestTheDebugLogHoldsNoText(t *testing.T) {
	t.Parallel()
	w := claude().start(t, "bash")
	w.hold("private [mute] [tool await private]")
	w.enter("!echo private", "private {{output}}")
	w.write("private", "")
	w.model.Release()
	w.until("all to be through", func() bool { return len(w.journal()) == 4 })
	w.idle()

	log := w.read("../trace")
	for _, secret := range []string{"private", "fields=.*msg=", regexp.QuoteMeta(w.root)} {
		if regexp.MustCompile(secret).MatchString(log) {
			t.Errorf("the debug log holds %q:\n%s", secret, log)
		}
	}
	if !inOrder(log, "state=working", "rows=2", "turn ended: clean", "command ended: finished, status 0", "queue.Delivered") {
		t.Errorf("the debug log lacks an event:\n%s", log)
	}
}
