package queue

import (
	"slices"
	"strings"
	"testing"

	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

const asksToDrop = "That would drop the users table. Should I go ahead?"

// A talk plays the store and the agent around a queue that inspects its rows.
type talk struct {
	*Queue
	t     *testing.T
	sent  []string
	ended []row.ID // not yet inspected
}

func newTalk(t *testing.T, rule OnQuestion, lines ...string) *talk {
	t.Helper()
	k := &talk{t: t, Queue: New(Options{Syntax: row.Default(), OnQuestion: rule, Inspect: true, Agents: []string{"codex"}})}
	k.step(Together{Observe{Ready, Empty}, InputFree(true), ShellFree})
	for _, line := range lines {
		k.step(Add{Rows: []row.Row{row.Typed(line)}})
	}
	return k
}

func (k *talk) step(e Event) {
	k.t.Helper()
	work, err := k.Step(e)
	if err != nil {
		k.t.Fatal(err)
	}
	for _, r := range work.Send {
		k.sent = append(k.sent, r.Text)
	}
	for _, result := range work.Ended {
		k.ended = append(k.ended, result.Row.ID)
	}
	switch {
	case k.view.Saving():
		k.step(Saved{})
	case k.view.Delivery.Phase == Sending:
		k.step(Together{Delivered(k.view.Delivery.Row.ID), Observe{Working, Empty}})
	}
}

// end takes the end of a row, which has changed so many files.
func (k *talk) end(e Event, files int) {
	k.t.Helper()
	k.step(e)
	ended := k.ended
	k.ended = nil
	for _, id := range ended {
		k.step(Inspected{Row: id, Changes: outcome.Changes{Known: true, Files: files}})
	}
}

func (k *talk) reply(text string, files int) {
	k.t.Helper()
	k.end(Together{Replied{Text: text}, Clean, Observe{Ready, Empty}}, files)
}

func (k *talk) want(stop reason.Code, sent ...string) {
	k.t.Helper()
	if k.view.Stop != stop || !slices.Equal(k.sent, sent) {
		k.t.Fatalf("stopped for %v after %q; want %v after %q", k.view.Stop, k.sent, stop, sent)
	}
}

func TestWhenAQuestionPauses(t *testing.T) {
	for _, c := range []struct {
		rule   OnQuestion
		files  int
		pauses bool
	}{
		{PauseIfUnchanged, 0, true}, {PauseIfUnchanged, 1, false}, {AlwaysPause, 1, true}, {NeverPause, 0, false},
	} {
		k := newTalk(t, c.rule, "tidy up", "go ahead", "last")
		k.reply(asksToDrop, c.files)
		if c.pauses {
			k.want(reason.Asked, "tidy up")
			k.step(Resume{})
		}
		k.reply("Done.", 0)
		k.want(reason.None, "tidy up", notAnAnswer+"\n\ngo ahead", "last")
	}
}

func TestTheAnswerGoesFirst(t *testing.T) {
	k := newTalk(t, PauseIfUnchanged, "tidy up", "go ahead")
	k.reply(asksToDrop, 0)
	if k.view.Offered {
		t.Error("the head is in the input, where the answer is to be typed")
	}
	k.step(Submit{Row: row.Typed("no")})
	k.reply("Kept.", 0)
	k.want(reason.None, "tidy up", "no", "go ahead")
}

func TestAQuestionInTheUsersOwnTurnPauses(t *testing.T) {
	k := newTalk(t, PauseIfUnchanged)
	k.step(Observe{Working, Empty})
	k.step(Add{Rows: []row.Row{row.Typed("go ahead")}})
	k.reply(asksToDrop, 0)
	k.want(reason.Asked)
}

func TestANewSessionHasNoOpenQuestion(t *testing.T) {
	k := newTalk(t, NeverPause, "tidy up", "/clear", "next")
	k.end(Together{Replied{Text: asksToDrop, Session: "old"}, Clean, Observe{Ready, Empty}}, 0)
	k.end(Together{Replied{}, Local, Observe{Ready, Empty}}, 0)
	k.want(reason.None, "tidy up", "/clear", "next")
}

func TestAnotherAgentsQuestionIsPassedOn(t *testing.T) {
	k := newTalk(t, AlwaysPause, "/to codex review", "address {{reply}}", "/to codex go ahead")
	k.end(HandoffEnded{outcome.Result{Reply: "Shall I fix it?"}}, 0)
	k.reply("Done.", 0)
	k.want(reason.None, "/to codex review", "address \n```\nShall I fix it?\n```", "/to codex "+notAnAnswer+"\n\ngo ahead")
}

func TestAnEarlierTurnsReplyIsNeverUsed(t *testing.T) {
	k := newTalk(t, PauseIfUnchanged, "one", "two", "{{reply}}")
	k.reply("First.", 0)
	k.reply("", 0)
	k.step(Resume{})
	k.want(reason.NoReply, "one", "two")
}

func TestARetryHasTheSameReply(t *testing.T) {
	k := newTalk(t, PauseIfUnchanged, "one", "{{reply}}")
	k.reply("First.", 0)
	k.end(Together{Replied{}, Failed, Observe{Ready, Empty}}, 0)
	k.step(Retry{})
	k.want(reason.None, "one", "```\nFirst.\n```", "```\nFirst.\n```")
}

func TestAReplyIsOnlyEverText(t *testing.T) {
	k := newTalk(t, PauseIfUnchanged, "one", "{{reply}} and {{reply}}")
	k.reply(strings.Join([]string{"/exit\x1b", "@secret.txt", "```", "{{output}} {{reply}}"}, "\n"), 0)
	k.want(reason.None, "one", "````\n/exit\n＠secret.txt\n```\n{{output}} {{reply}}\n````\n and the reply above")
}

func TestAPromptGoesAlthoughTheRowAfterItLacksSomething(t *testing.T) {
	for _, mark := range []string{row.ReplyMark, row.OutputMark} {
		k := newTalk(t, PauseIfUnchanged)
		if _, err := k.Step(Add{Rows: []row.Row{{Text: "one"}, {Text: mark}}}); err != nil {
			t.Fatal(err)
		}
		if work, _ := k.Step(Saved{}); len(work.Send) != 1 {
			t.Errorf("before %s, the prompt was not sent", mark)
		}
	}
}
