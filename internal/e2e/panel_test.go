package e2e

import (
	"fmt"
	"strings"
	"testing"
)

func TestRowsMovedByKeyAndByDragFireInTheOrderShown(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.hold("first [hold]")
		w.enter("alpha", "!note beta", "gamma")
		w.press(`C-\`, "Up", "K", "K")
		w.see("3   gamma", "1   alpha", "2 ! note beta")
		x, from := w.locate("! note beta")
		w.send(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<32;%[1]d;%[3]dM\x1b[<0;%[1]d;%[3]dm", x, from, from-1))
		w.see("3   gamma", "2 ! note beta", "1   alpha")
		w.model.Release()
		w.expect(turn("first [hold]"), turn("gamma"), "beta", turn("alpha"))
	})
}

func TestAnEditedCommandStaysACommand(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.hold("first [hold]")
		w.enter("!note old")
		w.press(`C-\`, "Up", "e", "C-w")
		w.enter("new")
		w.queued("!note new")
		w.model.Release()
		w.expect(turn("first [hold]"), "new")
	})
}

func TestAHeadUnderEditLandsInTheInput(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.hold("first [hold]")
		w.enter("!note head", "last")
		w.press(`C-\`, "Up", "Up", "e")
		w.send(" unsaved")
		w.see("head unsaved")
		w.model.Release()
		w.see("1 queued", "2   last", "! note head unsaved", "Enter send")
		w.expect(turn("first [hold]"))
		w.until("Enter to be taken", func() bool {
			w.press("Enter")
			return len(w.journal()) > 2
		})
		w.expect(turn("first [hold]"), "head unsaved", turn("last"))
	})
}

// demo returns a world in which the demo agent is ready.
func demo(t *testing.T) *world {
	t.Helper()
	t.Parallel()
	return newWorld(t, "bash").open().launch("lineup --debug-log ../trace demo")
}

func TestTheMouseIsReportedOnlyWhileThePanelHasTheKeyboard(t *testing.T) {
	w := demo(t)
	reporting := func(want string) {
		t.Helper()
		w.until("mouse reporting to be "+want, func() bool { return w.show("#{mouse_any_flag}") == want })
	}
	w.enter("work [slow 60]", "alpha", "beta")
	w.see("2 queued")
	reporting("0")
	w.press(`C-\`)
	reporting("1")
	x, y := w.locate("alpha")
	w.send(fmt.Sprintf("\x1b[<35;%d;%dM", x, y))
	x, y = w.locate("[delete")
	w.send(fmt.Sprintf("\x1b[<0;%d;%dM\x1b[<0;%[1]d;%[2]dm", x, y))
	w.queued("beta")
	w.press("Escape")
	w.see("Enter")
	w.press("Escape")
	reporting("0")
}

func TestTheRealCursorSitsAtTheCaret(t *testing.T) {
	w := demo(t)
	w.press(`C-\`)
	w.send("日本語x")
	w.press("Left")
	_, y := w.locate("日本語x")
	w.until("the cursor to be on the x", func() bool {
		return w.show("#{cursor_flag} #{cursor_x} #{cursor_y}") == fmt.Sprintf("1 9 %d", y-1)
	})
}

func TestTheUsersEditorEditsTheInput(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.script("my editor", `printf 'editing, with %s: ' "$1"; read -r more; printf '\357\273\277%s\r\n%s\r\n' "$(cat "$2")" "$more" >"$2"`)
	w.open().launch(`VISUAL="'my editor' --wait" lineup demo`)
	w.enter("work [slow 60]")
	w.send("start")
	w.press("C-g")
	w.see("editing, with --wait:")
	w.enter("and more")
	w.see("start", "and more", "Enter queue")
	w.press("Enter")
	w.queued("start\nand more")
}

func TestTabCompletesWhereTheRowWillRun(t *testing.T) {
	w := demo(t)
	w.write("sub dir/inner.txt", "")
	w.write("outer.txt", "")
	w.send("!cd su\t\r")
	w.see("command ended")
	w.enter("work [slow 60]")
	w.see("demo working")
	w.enter("!cat in\t", "read @ou\t")
	w.press(`C-\`) // or else the slash would go to the agent's own menu
	w.enter("/q\tthis")
	w.queued("!cat inner.txt ", "read @outer.txt", "this")
}

func TestAPasteOfOneMiBIsOneRowAndMoreIsRefused(t *testing.T) {
	w := demo(t)
	w.enter("work [slow 600]")
	w.see("demo working")
	most := strings.Repeat("0123456789abcde\n", 1<<16-1) + "0123456789abcdef"
	w.paste(most + "!")
	w.press("Enter")
	w.see("at most 1 MiB", "[Paste 1: 65536 lines]")
	w.press("Tab")
	w.see("0123456789abcdef!")
	w.press("BSpace", "Enter")
	w.queued(most)
}

func TestAMistakeInTheConfigurationStopsTheStart(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.configure("# mine\nauto_queu = false\n")
	w.open().enter("lineup demo; echo status $?")
	w.see("config.toml:2:", "write auto_queue", "status 2")
	w.configure("auto_queue = false\nqueue_word = '/later'\n[keys]\nopen = 'ctrl+q'\n")
	w.launch("lineup demo")
	w.see("auto-queue off", "Ctrl-Q queue")
	w.enter("work [slow 60]", "/later this")
	w.queued("this")
}
