package e2e

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"syscall"
	"testing"

	"lineup/internal/e2e/mock"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
)

// These are traps that other queues and wrappers have fallen into. The rest are
// among the conformance scenarios and the session's tests.

func TestVimNormalModeGetsAPromptWhole(t *testing.T) {
	const prompt = "do not touch\nsrc\nrm old"
	eachAgent(t, []agent{claude(), gemini(), qwen()}, func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		insertMode := "-- INSERT --"
		switch a.name {
		case "claude":
			insertAfter(w, "/.claude.json", "{", `"editorMode": "vim", `)
		case "gemini":
			insertAfter(w, "/.gemini/settings.json", `"general": {`, `"vimMode": true, `)
			insertMode = "[INSERT]"
		case "qwen":
			insertAfter(w, "/.qwen/settings.json", `"general": {`, `"vimMode": true, `)
		}
		w.open().launch(a.wrapped())
		if a.name != "qwen" { // it starts in normal mode
			w.see(insertMode)
			w.press("Escape")
		}
		w.miss(insertMode)
		w.lineup("add", prompt)
		w.lineup("add", "dd two")
		w.expect(turn(prompt), turn("dd two"))
	})
}

// insertAfter adds text to a file in the home directory, after the first anchor.
func insertAfter(w *world, file, anchor, text string) {
	w.write(w.home+file, strings.Replace(w.read(w.home+file), anchor, anchor+text, 1))
}

func TestAnImageGoesWithItsWords(t *testing.T) {
	t.Parallel()
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	w := claude().start(t, "bash")
	w.write("a.png", picture.String())
	w.write("b.png", picture.String())

	w.lineup("add", "compare\n"+w.work+"/a.png\n"+w.work+"/b.png\nclosely")
	w.lineup("add", "and this\n"+w.work+"/a.png")
	w.lineup("add", "last")
	w.expect(turn("compare\n[Image #1]\n[Image #2]\nclosely"), turn("and this\n[Image #3]"), turn("last"))
}

func TestAnAgentStoppedAsARowFiresGetsThePromptOnce(t *testing.T) {
	t.Parallel()
	a := claude()
	w := a.install(newWorld(t, "bash"))
	w.script("signed", `echo $$ >pid; exec "$@"`)
	w.open().launch("lineup --debug-log ../trace --agent claude signed " + a.line())

	must(t, syscall.Kill(w.pid("pid"), syscall.SIGSTOP))
	w.lineup("add", "only once")
	w.lineup("add", "!note end")
	w.waitsFor(reason.NotDelivered)
	must(t, syscall.Kill(w.pid("pid"), syscall.SIGCONT))
	w.lineup("resume")

	status := w.await("idle, or advice about a draft", func(s api.Status) bool {
		return s.State == queue.Idle || s.Code == reason.Draft
	})
	if status.State != queue.Idle {
		w.press("Enter") // as the advice is
		w.idle()
	}
	w.expect(turn("only once"), "end")
}

func TestASuggestionIsNotADraft(t *testing.T) {
	eachAgent(t, allAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash")).open().launch("NO_COLOR=1 " + a.wrapped()) // no style then tells them apart
		for _, line := range []string{"one", "two", "three"} {
			w.lineup("add", line)
			w.lineup("wait")
		}
		w.expect(turn("one"), turn("two"), turn("three"))
	})
}

func TestAPlanToApproveIsNotFiredOver(t *testing.T) {
	t.Parallel()
	w := codex().start(t, "bash")
	w.enter("/plan")
	w.see("Plan mode")
	w.idle()
	behind(w, "one [hold] [plan]")
	w.model.Release()
	w.see("Implement this plan?", "editor is not showing")
	w.note("answered")
	w.answer("Implement this plan?", "Escape")
	drained(w, turn("one [hold] [plan]"), "answered")
}

func TestAnAgentWithNoKeyToSubmitHoldsWithTheReason(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "bash"))
	w.write(w.home+"/.claude/keybindings.json", `{"bindings": [{"context": "Chat", "bindings": {"enter": "chat:newline", "ctrl+x enter": null}}]}`)
	w.open().launch(claude().wrapped()).lineup("add", "one")
	w.waitsFor(reason.NotDelivered)
	w.queued("one")
	w.expect()
}

func TestABlockingStopHookIsPartOfTheTurn(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "bash"))
	w.script("hook", `[ -e blocked ] && exit; touch blocked; await go; echo '{"decision": "block", "reason": "go on"}'`)
	w.write(w.home+"/.claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "hook"}]}]}}`)
	w.open().launch(claude().wrapped())
	behind(w, "one [hold]")
	w.model.Release()
	w.until("the hook", func() bool { return w.exists("blocked") })
	w.see("Stop hook")
	w.reason("working")
	w.note("hook released")
	w.write("go", "")
	drained(w, turn("one [hold]"), "hook released")
	w.see("go on", mock.Reply, "last")
}

func TestAGoalLoopIsOneTurn(t *testing.T) {
	t.Parallel()
	w := codex().start(t, "bash")
	w.enter("/goal keep going", "!note head")
	w.until("five rounds", func() bool { return len(w.journal()) > 10 })
	w.queued("!note head")
}

func TestEscIsSeenInAnyKeyEncoding(t *testing.T) {
	t.Parallel()
	w := codex().start(t, "bash")
	behind(w, "one [hold]")
	w.see(mock.Streaming)
	w.send("\x1b[27u")
	w.reason("cancelled")
}

func TestShiftEnterIsTheAgentsOwn(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.start(t, "bash")
		w.send("one\x1b[13;2u")
		w.enter("two")
		w.expect(turn("one\ntwo"))
	})
}

func TestTheUsersOwnPluginsAndHooksStillRun(t *testing.T) {
	eachAgent(t, []agent{opencode(), copilot()}, func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		w.write("mine/plugin.json", `{"name": "mine", "hooks": "hooks.json"}`)
		w.write("mine/hooks.json", `{"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": "touch `+w.work+`/ran"}]}}`)
		w.write("mine/tui.json", `{"plugin": ["./mine.js"]}`)
		w.write("mine/mine.js", `import fs from "node:fs"; export default {id: "mine", tui() { fs.writeFileSync("ran", "") }}`)
		line := "OPENCODE_TUI_CONFIG=$PWD/mine/tui.json " + a.wrapped()
		if a.name == "copilot" {
			line += " --plugin-dir mine"
		}
		w.open().launch(line)
		order(w, a)
		if !w.exists("ran") {
			t.Error("the user's own did not run")
		}
	})
}

// Copilot CLI is stopped while its window grows, and the test writes the end of the frame
// that a busy machine would have made late.
func TestCopilotRepaintsWholeAfterAFrameThatAResizeOvertook(t *testing.T) {
	t.Parallel()
	a := copilot()
	w := a.install(newWorld(t, "bash")).open()
	w.script("signed", `echo $$ >pid; tty >tty; exec "$@"`)
	sized := func(want string) {
		w.until("a size of "+want, func() bool { return w.shell(`stty size <"$(cat tty)"`) == want+"\n" })
	}
	w.resize(100, 24)
	w.launch("lineup --agent copilot signed " + a.line())
	w.lineup("add", "fill the screen [lines 60]") // or it would jump over the blank rows
	w.see("line 59", mock.Reply)
	w.idle()
	sized("23 100")
	must(t, syscall.Kill(-w.pid("pid"), syscall.SIGSTOP))
	w.resize(100, 30)
	sized("29 100")
	w.shell(`printf '\033[1;23r' >"$(cat tty)"`)
	must(t, syscall.Kill(-w.pid("pid"), syscall.SIGCONT))
	w.until("its footer to be on its last row", func() bool {
		_, y := w.locate("? help")
		return y == 29
	})
}
