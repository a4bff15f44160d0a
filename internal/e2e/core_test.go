package e2e

import (
	"fmt"
	"strings"
	"testing"

	"lineup/internal/e2e/mock"
	"lineup/queue"
	"lineup/queue/api"
)

func TestRowsRunInOrderEachOnce(t *testing.T) {
	eachPair(t, func(_ *testing.T, w *world, _ agent) {
		w.hold("one [hold]")
		w.enter("!note began; await go; note ended; false", "two [hold]", "three")
		w.see("3 queued", "1 ! note began", "2   two [hold]", "3   three")
		w.expect("> one [hold]")
		w.model.Release()
		w.expect(turn("one [hold]"), "began")
		w.queued("two [hold]", "three")
		w.write("go", "")
		w.until("the second turn", w.model.Holding)
		w.queued("three")
		w.model.Release()
		w.idle()
		w.expect(turn("one [hold]"), "began", "ended", turn("two [hold]"), turn("three"))
	})
}

// correct checks that the head is in the input, and that a correction resumes from it.
func correct(w *world, first string) {
	w.t.Helper()
	w.await("paused with a command offered", func(s api.Status) bool {
		return s.State == queue.Paused && s.Offered != nil && s.Offered.Line() == "!note head"
	})
	w.see("paused", "2   last", "! note head")
	w.expect(first)
	w.enter("a correction")
	w.expect(first, turn("a correction"), "head", turn("last"))
	w.idle()
}

func TestAnErrorPausesUntilACleanTurn(t *testing.T) {
	eachPair(t, func(_ *testing.T, w *world, _ agent) {
		w.hold("one [mute] [fail]")
		w.enter("!note head", "last")
		w.queued("!note head", "last")
		w.model.Release()
		correct(w, turn("one [mute] [fail]"))
	})
}

func TestEscPausesUntilACleanTurn(t *testing.T) {
	eachPair(t, func(_ *testing.T, w *world, a agent) {
		w.hold("one [hold]")
		w.enter("!note head", "last")
		w.queued("!note head", "last")
		w.see(mock.Streaming)
		a.interrupt(w)
		correct(w, turn("one [hold]"))
	})
}

func TestADialogGetsNoKeysMeantForTheQueue(t *testing.T) {
	eachPair(t, func(t *testing.T, w *world, a agent) {
		const first = "one [mute] [ask touch approved]"
		w.hold(first)
		w.enter("two")
		w.send("half a ")
		w.see("half a")
		w.model.Release()
		w.see(a.dialog)
		w.enter("sentence 1 y", "")
		w.queued("two", "half a sentence 1 y")
		w.see(a.dialog, "needs your answer")
		w.expect(turn(first))
		if w.exists("approved") {
			t.Fatal("the dialog was answered")
		}
		w.press("Escape")
		w.miss("Esc to answer")
		w.answer(a.dialog, "Enter")
		w.expect(turn(first), turn("two"), turn("half a sentence 1 y"))
		if !w.exists("approved") {
			t.Fatal("the user's answer did not reach the dialog")
		}
	})
}

func TestWithAutoQueueOffOnlyTheWordQueues(t *testing.T) {
	eachPair(t, func(_ *testing.T, w *world, _ agent) {
		w.press("M-j")
		w.see("auto-queue off")
		w.enter("/queue")
		w.see("there is nothing to queue")
		w.hold("/queue one [hold]")
		w.enter("/queue two", "/queue !note three")
		w.queued("two", "!note three")
		w.send("steer")
		w.see("steer", "2 queued")
		w.press("Enter")
		w.until("the agent to take its own Enter", func() bool {
			w.model.Release()
			return len(w.journal()) > 2
		})
		w.expect(turn("one [hold]"), turn("steer"), turn("two"), "three")
	})
}

func TestADraftAndTheAgentsScreenSurviveACommand(t *testing.T) {
	eachPair(t, func(t *testing.T, w *world, a agent) {
		w.hold("one [hold]")
		w.enter("!seq -f row%g 3; await go")
		w.send("my draft")
		w.see("1 queued", "my draft")
		w.model.Release()
		w.see("inner$ seq", "row1\nrow2\nrow3", "running seq", "my draft")
		w.write("go", "")
		w.see("row3", "command ended", "my draft")
		w.enter(" goes on")
		w.expect(turn("one [hold]"), turn("my draft goes on"))
		w.see("one [hold]", mock.Reply, "my draft goes on", mock.Reply, a.name+" idle")
		w.miss("row1")
		w.enter("/quit")
		w.miss("lineup ·")
		if all := w.scrollback(); strings.Count(all, "row1\nrow2\nrow3") != 1 || strings.Contains(all, "auto-queue") {
			t.Errorf("the scrollback should hold the block once, and no panel:\n%s", all)
		}
	})
}

func TestKeysForACommandReachNothingElse(t *testing.T) {
	eachPair(t, func(t *testing.T, w *world, _ agent) {
		w.script("password", `stty -echo; printf 'Password: '; read -r p; stty echo; note "password $p"`)
		w.script("confirm", `printf 'Go on? [y/N] '; read -r a; note "answer $a"`)
		w.hold("one [hold]")
		w.enter("!password", "!confirm", "!seq -f page%g 500 | less; note paged", "last")
		w.see("4 queued")
		w.model.Release()
		w.see("Password:", "the command has the keyboard")
		w.enter("hunter2")
		w.see("[y/N]", "the command has the keyboard")
		w.enter("y")
		w.see("page1\n", "the command has the keyboard")
		w.send("q")
		w.expect(turn("one [hold]"), "password hunter2", "answer y", "paged", turn("last"))
		w.idle()
		w.press(`C-\`, "C-r")
		w.send("hunter")
		w.see("no match")
		if strings.Contains(w.scrollback(), "hunter2") {
			t.Error("the password was shown")
		}
	})
}

func TestALongPromptArrivesAsTyped(t *testing.T) {
	eachPair(t, func(_ *testing.T, w *world, _ agent) {
		lines := make([]string, 200)
		for i := range lines {
			lines[i] = fmt.Sprintf("%s line %d: 日本語のテキスト 한국어 👩‍💻 🚀 é", []string{"a", "!", "/", "  @", "#"}[i%5], i)
		}
		long := strings.Join(lines, "\n")
		w.hold("one [hold]")
		w.paste(long)
		w.press("Enter")
		w.queued(long)
		w.model.Release()
		w.expect(turn("one [hold]"), turn(long))
	})
}
