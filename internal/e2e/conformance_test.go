package e2e

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/internal/e2e/mock"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// A scenario is something that every agent must get right, bar those that have no
// such thing.
type scenario struct {
	name   string
	run    func(*world, agent)
	lacked []string
	// prepare, if set, replaces the usual start.
	prepare func(*world, agent)
}

func TestConformance(t *testing.T) {
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		for _, s := range scenarios() {
			if slices.Contains(s.lacked, a.name) {
				continue
			}
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				w := a.install(newWorld(t, "bash"))
				if s.prepare != nil {
					s.prepare(w, a)
				} else {
					w.open().launch(a.wrapped())
				}
				s.run(w, a)
			})
		}
	})
}

func scenarios() []scenario {
	return []scenario{
		{name: "order", run: order},
		{name: "error", run: failure},
		{name: "retry", run: retry},
		{name: "cancel-before-first-token", run: cancelled("one [mute]", "")},
		{name: "cancel-mid-stream", run: cancelled("one [hold]", mock.Streaming)},
		{name: "cancel-in-tool", run: cancelled("one [tool await go]", "")},
		{name: "approve", run: approve, lacked: []string{"pi"}},
		{name: "deny", run: deny, lacked: []string{"pi"}},
		{name: "question", run: question, lacked: []string{"pi"}},
		{name: "start-up-dialog", run: startUpDialog, prepare: distrust, lacked: []string{"opencode", "opencode2", "cline"}},
		{name: "menu", run: menu},
		{name: "background", run: background, lacked: []string{"opencode", "pi", "cline"}},
		{name: "subagent", run: subagent, lacked: []string{"pi"}},
		{name: "slash-rows", run: slashRows},
		{name: "draft", run: draft},
		{name: "awkward-text", run: awkwardText},
	}
}

// order queues rows and then leaves for another window, as a user does.
func order(w *world, _ agent) {
	w.hold("one [hold]")
	w.enter("!note command; false", "two", "three [lines 60]", "four")
	w.send(ansi.Blur)
	w.queued("!note command; false", "two", "three [lines 60]", "four")
	w.expect("> one [hold]")
	w.model.Release()
	w.expect(turn("one [hold]"), "command", turn("two"), turn("three [lines 60]"), turn("four"))
	w.idle()
}

// behind starts a turn, and queues two rows behind it.
func behind(w *world, first string) {
	w.t.Helper()
	w.hold(first)
	w.enter("!note head", "last")
	w.queued("!note head", "last")
}

func drained(w *world, before ...string) {
	w.t.Helper()
	w.expect(append(before, "head", turn("last"))...)
	w.idle()
}

func failure(w *world, _ agent) {
	const first = "one [mute] [fail]"
	behind(w, first)
	w.model.Release()
	w.reason("turn failed")
	correct(w, turn(first))
}

func retry(w *world, _ agent) {
	w.lineup("add", "one [retry]")
	w.lineup("add", "!note head")
	w.lineup("add", "last")
	drained(w, turn("one [retry]"))
}

func cancelled(first, shown string) func(*world, agent) {
	return func(w *world, a agent) {
		w.script("await", "touch began; exec sleep 60")
		w.enter(first)
		w.until("the turn to be under way", func() bool { return w.model.Holding() || w.exists("began") })
		w.enter("!note head", "last")
		w.queued("!note head", "last")
		w.see(shown)
		a.interrupt(w)
		w.expect(turn(first))
		if w.state(queue.Paused).Running != nil {
			w.t.Error("the command has fired")
		}
	}
}

const asking = "one [mute] [ask touch approved]"

// ask has the agent ask before it runs a command, if it does not by default.
func ask(w *world, a agent) {
	if a.name == "cline" {
		w.press("BTab")
		w.see("Auto-approve all disabled")
	}
}

func approve(w *world, a agent) {
	ask(w, a)
	behind(w, asking)
	w.model.Release()
	w.reason("needs your answer")
	w.see(a.dialog)
	w.expect(turn(asking))
	if w.exists("approved") {
		w.t.Fatal("the dialog was answered")
	}
	w.answer(a.dialog, "Enter")
	drained(w, turn(asking))
	if !w.exists("approved") {
		w.t.Fatal("the user's answer did not reach the dialog")
	}
}

func deny(w *world, a agent) {
	ask(w, a)
	behind(w, asking)
	w.model.Release()
	w.answer(a.dialog, "Escape")
	w.reason("cancelled")
	if a.name == "copilot" {
		// It looks idle while it is still cancelling, and drops an Enter then. Nothing shows when
		// that is over, so only its other scenarios send a correction.
		w.see("Operation cancelled by user", "paused", "2   last")
		w.expect(turn(asking))
	} else {
		correct(w, turn(asking))
	}
	if w.exists("approved") {
		w.t.Fatal("the command ran")
	}
}

func question(w *world, a agent) {
	const first = "one [mute] [question]"
	if a.name == "codex" { // it asks only when it plans
		w.enter("/plan")
		w.see("Plan mode")
		w.idle()
	}
	behind(w, first)
	w.model.Release()
	w.reason("needs your answer")
	w.expect(turn(first))
	w.answer("Blue", "Enter")
	if a.name == "kimi" {
		w.answer("Ready to submit", "Enter")
	}
	drained(w, turn(first))
}

// distrust starts the agent, with rows queued, where it has not been before.
func distrust(w *world, a agent) {
	w.write(w.root+"/new/.pi/extensions/any.js", "export default () => {}")
	w.write(w.root+"/new/plan", "!note head\nlast\n")
	w.write(w.home+"/.qwen/settings.json", strings.Replace(qwenSettings, `"security": {`, `"security": {"folderTrust": {"enabled": true}, `, 1))
	w.open().enter("cd ../new; git init -q; " + strings.Replace(a.wrapped(), "lineup", "lineup --load plan", 1))
}

func startUpDialog(w *world, a agent) {
	w.see(a.trust)
	w.await("waiting for the user", func(s api.Status) bool {
		waits := strings.Contains(s.Reason, "needs your answer") || strings.Contains(s.Reason, "starting")
		return waits && s.Queued == 2
	})
	w.note("answered")
	trust(w, a)
	if a.name == "qwen" {
		w.clearAbandonedLock()
	}
	drained(w, "answered")
}

// clearAbandonedLock waits for the first row. Qwen Code restarts once a folder is trusted. If it
// holds its lock at that moment, the new process waits for the lock, also without lineup.
func (w *world) clearAbandonedLock() {
	w.t.Helper()
	lock := w.home + "/.qwen/extension-store/lock.lock"
	w.until("Qwen Code to restart", func() bool {
		info, err := os.Stat(lock)
		if err == nil && time.Since(info.ModTime()) > 5*time.Second {
			w.t.Log("Qwen Code has abandoned its lock")
			must(w.t, os.RemoveAll(lock))
		}
		return len(w.journal()) > 1
	})
}

// trust answers the dialog with yes. Claude Code's first choice is to exit, and it goes
// back to that if it draws the dialog again, so each key depends on the screen.
func trust(w *world, a agent) {
	w.t.Helper()
	var pressed time.Time
	w.until("the dialog to go", func() bool {
		screen := w.screen()
		showing := strings.Contains(screen, a.trust)
		if showing && time.Since(pressed) > 2*time.Second {
			w.press(either(strings.Contains(screen, "❯ No"), "Down", "Enter"))
			pressed = time.Now()
		}
		return !showing
	})
}

func menu(w *world, a agent) {
	w.hold("one [hold]")
	command := cmp.Or(a.menuCommand, "/model")
	w.lineup("add", command) // typed, it might go straight through
	w.enter("!note head", "last")
	w.queued(command, "!note head", "last")
	w.model.Release()
	w.reason("editor is not showing")
	w.expect(turn("one [hold]"))
	w.answer(a.menu, "Escape")
	drained(w, turn("one [hold]"))
}

func background(w *world, _ agent) {
	const first = "one [mute] [bg await go]"
	behind(w, first)
	w.model.Release()
	w.reason("background work")
	w.expect(turn(first))
	w.write("go", "")
	drained(w, turn(first))

	// Once the user has gone on past a job, it holds nothing again.
	const server = "two [mute] [bg await never]"
	w.write(w.root+"/journal", "")
	w.hold(server)
	w.enter("!note head", "last", "!note end")
	w.model.Release()
	w.reason("background work running")
	w.press(`C-\`, "C-s")
	w.expect(turn(server), "head", turn("last"), "end")
	w.write("never", "")
}

func subagent(w *world, a agent) {
	const first = "one [mute] [subagent]"
	behind(w, first)
	w.model.Release()
	w.until("the subagent", w.model.Holding)
	if a.backgroundSubagents {
		w.see(mock.Reply) // the main agent has said its last
		w.reason("background work")
	} else {
		w.reason("working")
	}
	w.note("subagent released")
	w.model.Release()
	drained(w, turn(first), "subagent released")
}

func slashRows(w *world, a agent) {
	w.hold("one [hold]")
	w.enter(a.compact, "!note compacted", a.fresh, "two", "/no-such-command", "!note end")
	w.see("6 queued")
	w.send(ansi.Blur) // without a caret, a command's usage looks like part of the draft
	w.model.Release()
	before := []string{turn("one [hold]"), "compacted", turn("two")}
	switch a.unknownCommand {
	case rejected:
		w.reason("turn failed")
		w.expect(before...)
	case ignored:
		w.waitsFor(reason.NotDelivered)
		w.queued("/no-such-command", "!note end")
		w.expect(before...)
	case passed:
		w.expect(append(before, turn("/no-such-command"), "end")...)
	}
}

func draft(w *world, _ agent) {
	w.hold("one [hold]")
	w.enter("two")
	w.press("M-j")
	w.see("auto-queue off")
	w.send("half a sentence")
	w.see("half a sentence", "1 queued")
	w.press("Home", "M-j")
	w.model.Release()
	w.waitsFor(reason.Draft)
	w.expect(turn("one [hold]"))
	w.press("Enter")
	w.expect(turn("one [hold]"), turn("two"), turn("half a sentence"))
}

func awkwardText(w *world, _ agent) {
	var want []string
	w.lineup("pause")
	for _, text := range []string{
		"!note a prompt ran as a command", `ends in a backslash\`, "ends in @par", "/tmp/x is a path", "? and # $HOME `x` 'y' \"z\"",
		"two\n\n!lines\n/and more", "日本語 👩‍💻 é", strings.Repeat("a long line, ", 1500) + "at last", "a\x1b[201~b\x03c",
		strings.Repeat("- [ ] many lines\n", 40) + "at last",
	} {
		w.lineup("add", "--prompt", text)
		want = append(want, turn(strings.NewReplacer("\x1b", "", "\x03", "").Replace(text)))
	}
	w.lineup("resume")
	w.expect(want...)
}
