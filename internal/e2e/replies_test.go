package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"syscall"
	"testing"

	"lineup/internal/e2e/mock"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
)

const (
	asksToDrop  = "tidy up [say That would drop the users table. Should I go ahead?]"
	notAnAnswer = "(This was queued before you asked your question, and is not an answer to it.)\n\n"
)

// quickAgents are all the agents on request. By default, other tests read the others' replies.
func quickAgents(more ...agent) []agent {
	if allSettings() {
		return allAgents()
	}
	return append(mainAgents(), more...)
}

func TestAQuestionPausesTheQueueAndTheAnswerGoesFirst(t *testing.T) {
	eachAgent(t, quickAgents(gemini(), pi()), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		told := w.notifications()
		w.write("plan", asksToDrop+"\ngo ahead with the docs: {{reply}}\n")
		w.open().launch(a.wrapped()).lineup("load", "plan")
		w.stopsFor(reason.Asked)
		w.until("the notification", func() bool { return inOrder(strings.Join(told(), "\n"), "asked you a question") })

		const answer = "no [say Kept, café and all.]"
		w.send(answer)
		w.see(answer)
		w.press("Enter")
		w.expect(turn(asksToDrop), turn(answer), turn("go ahead with the docs: \n```\nKept, café and all.\n```"))
	})
}

func TestContinueAfterAKill(t *testing.T) {
	eachAgent(t, mainAgents(), func(t *testing.T, a agent) {
		w := a.install(newWorld(t, "bash"))
		const first = "first [say Remember me.]"
		w.open().enter(a.wrapped() + " '" + first + "'")
		w.expect(turn(first))
		w.idle()
		if got := w.lineup("ask", "second [say Noted.]"); got != "Noted.\n" {
			t.Errorf("ask printed %q", got)
		}
		w.lineup("pause")
		w.lineup("add", "third")
		w.fails(1, "still running", "continue")
		must(t, syscall.Kill(w.state(queue.Held).ID.Process, syscall.SIGKILL))

		w.tmux("new-window", "-c", w.work, "lineup continue")
		w.waitsFor(reason.Restored)
		w.see("Remember me.", "Noted.")
		w.lineup("resume")
		w.expect(turn(first), turn("second [say Noted.]"), turn("third"))
		w.lineup("wait")

		var sessions []string
		for _, entry := range w.logEntries() {
			if entry.Session != "" {
				sessions = append(sessions, entry.Session)
			}
		}
		if len(sessions) != 2 || sessions[0] != sessions[1] {
			t.Errorf("the rows before and after the kill ran in the sessions %q", sessions)
		}
	})
}

func TestClaudeCodeKeepsTheUsersOwnHooks(t *testing.T) {
	t.Parallel()
	a := claude()
	a.flags = " --settings ../settings.json"
	w := a.install(newWorld(t, "bash"))
	w.write(w.root+"/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch stopped"}]}]}}`)
	w.open().launch(a.wrapped())
	long := w.lineup("ask", "write a lot [lines 2000]")
	if !inOrder(long, "line 0\n", "line 1000\n", "line 1999\n") || !w.exists("stopped") {
		t.Errorf("the reply has %d bytes, and the user's hook has run: %v", len(long), w.exists("stopped"))
	}
}

func TestAskSaysWhyItHasNoReply(t *testing.T) {
	w := demo(t)
	if got := w.lineup("ask", "one [slow 0] [say Yes.]"); got != "Yes.\n" {
		t.Errorf("ask printed %q", got)
	}
	w.fails(1, "the turn did not finish (failed)", "ask", "two [slow 0] [fail]")
	w.lineup("pause")
	w.fails(1, "row 3 is still queued", "ask", "three")
	w.fails(2, "the text is empty", "ask", " ")
	w.fails(1, "lineup has not run an agent in this directory", "continue")
}

func (w *world) logEntries() (entries []api.Entry) {
	w.t.Helper()
	must(w.t, json.Unmarshal([]byte(w.lineup("log", "--json")), &entries))
	return entries
}

func TestARunDoesNotTickATaskThatAsks(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").repository("- [ ] one [slow 0] [say Should I go ahead?]\n- [ ] two [slow 0]\n")
	args := w.demoAfter("plan.md")
	w.runs(1, args, "ended in a question", "Should I go ahead?", "asked you a question")
	w.prints("cut -c1-9 plan.md", "- [ ] one\n- [ ] two\n")
	w.runs(1, append([]string{"--on-fail", "skip"}, args...), "ended in a question")
	w.prints("cut -c1-9 plan.md", "- [ ] one\n- [x] two\n")
}

func TestATaskGoesOnToItsCheckAfterTheAnswer(t *testing.T) {
	w := demo(t)
	w.write("plan.md", "- [ ] one [slow 0] [say Should I go ahead?]\n")
	w.lineup("load", "--gate", "note checked", "plan.md")
	w.stopsFor(reason.Asked)
	w.expect()
	w.enter("yes [slow 0]")
	w.expect("checked")
	w.lineup("wait")
}

func TestAQuestionAfterChangesDoesNotPause(t *testing.T) {
	t.Parallel()
	const build = "build it [hold] [say Built. Shall I deploy it?]"
	const docs = "go ahead with the docs [say Written.]"
	w := claude().install(newWorld(t, "bash")).repository(build + "\n" + docs + "\n!true\n")
	w.open().launch(claude().wrapped()).lineup("load", "plan.md")
	w.until("the model to hold", w.model.Holding)
	w.write("feature", "a change during the turn")
	w.model.Release()
	w.lineup("wait")
	w.expect(turn(build), turn(notAnAnswer+docs))

	w.prints("lineup reply", "Written.\n")
	entries := w.logEntries()
	first := entries[slices.IndexFunc(entries, func(e api.Entry) bool { return e.Event == api.Ended })]
	if got := w.lineup("reply", first.Receipt); !strings.HasSuffix(got, "Shall I deploy it?\n") {
		t.Errorf("the first row's reply is %q", got)
	}
	if first.Reopen != "claude --resume "+first.Session {
		t.Errorf("session %q is reopened by %q", first.Session, first.Reopen)
	}
}

func TestWithoutALogNoReplyIsWritten(t *testing.T) {
	t.Parallel()
	w := claude().install(newWorld(t, "bash"))
	w.configure("log = false\n")
	w.open().launch(claude().wrapped())
	w.prints("lineup ask hello", mock.Reply+"\n")
	w.lineup("pause")
	w.lineup("add", "saved after the reply")
	w.prints("cd ~/.local/state/lineup; grep -rl 'saved after' . | wc -l | tr -d ' '; grep -r '"+mock.Reply+"' . || true", "1\n")
}

func TestAnAgentsAskNeedsApproval(t *testing.T) {
	t.Parallel()
	w := claude().start(t, "bash")
	const first = "one [tool lineup ask sneaked]"
	w.enter(first)
	w.await("one approval", func(s api.Status) bool { return s.Approvals == 1 && s.State == queue.Idle })
	w.expect(turn(first))
}

func TestTheExitMessageRecommendsContinue(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.open().launch("lineup " + strings.Join(w.demoAfter(), " "))
	w.lineup("pause")
	w.lineup("add", "left over")
	w.enter("/exit")
	w.see("Run `lineup continue` to get", outerPrompt)
	w.enter("lineup continue")
	w.waitsFor(reason.Restored)
	w.queued("left over")
}

func TestARestoredRowIsStillNotAnAnswer(t *testing.T) {
	t.Parallel()
	w := claude().start(t, "bash")
	w.write("plan", asksToDrop+"\ngo ahead with the docs\n")
	w.lineup("load", "plan")
	w.stopsFor(reason.Asked)
	must(t, syscall.Kill(w.state(queue.Paused).ID.Process, syscall.SIGKILL))

	w.tmux("new-window", "-c", w.work, "lineup continue")
	w.waitsFor(reason.Restored)
	w.lineup("resume")
	w.expect(turn(asksToDrop), turn(notAnAnswer+"go ahead with the docs"))
}
