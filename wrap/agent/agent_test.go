package agent

import (
	"strings"
	"testing"

	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
)

func eachAgent(t *testing.T, names []string, test func(*bench)) {
	t.Helper()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, name)
			b.show(b.recorded("idle"))
			test(b)
		})
	}
}

func allAgents() []string {
	return profile.NewCatalog().Names()
}

// replayTurn shows a turn that ends in a scene. The scene has the reports of its whole
// turn, but an agent that sends none must first be seen to work.
func (b *bench) replayTurn(scene string) {
	if b.Profile().Watched() {
		b.show(b.recorded("working"))
	}
	b.show(b.recorded(scene))
}

func TestARecordedConversation(t *testing.T) {
	eachAgent(t, allAgents(), func(b *bench) {
		b.expectState(queue.Ready)

		b.Deliver(row.Row{ID: 7, Text: "half a sentence"})
		b.show(b.recorded("draft"))
		b.expectEnters(1)
		b.show(b.recorded("working"))
		b.expectState(queue.Working)
		b.show(b.recorded("done"))
		b.expectEvents(queue.Delivered(7), queue.Clean)

		if b.Profile().Transcript.HidesCancel {
			b.show(b.recorded("working"))
			b.press("esc")
		}
		b.replayTurn("cancelled")
		b.expectEvents(queue.Cancelled)
	})
}

func TestAFailedTurnHasTheAgentsMessage(t *testing.T) {
	const refusal = "The mock model refuses this request, as the test has asked it to, in words that fill more than one row. Reset at 5:51 AM."
	eachAgent(t, allAgents(), func(b *bench) {
		b.replayTurn("error")
		b.expectEvents(queue.Failed)
		if got := b.ErrorMessage(); !strings.Contains(got, refusal) || strings.Contains(got, "{") {
			b.t.Errorf("the message is %q", got)
		}
	})
}

func TestEveryAgentTakesAPromptWithoutFocus(t *testing.T) {
	eachAgent(t, allAgents(), func(b *bench) {
		b.show(b.recorded("unfocused"))
		if !b.readyForPrompt() {
			b.t.Errorf("the agent is %s, and its editor %s", b.State(), b.Editor())
		}
		b.show(b.recorded("dialog"), b.recorded("unfocused-dialog"))
		if b.Editor() == queue.Empty {
			b.t.Error("it takes a prompt in a dialog")
		}
	})
}

func TestAScreenThatHasDriftedIsNeverGuessedAt(t *testing.T) {
	for _, c := range []struct {
		name, title, transcript string
		want                    []queue.TurnEnded
	}{
		{"reply", "◇ Ready", "✦ A reply.", []queue.TurnEnded{queue.Clean}},
		{"long reply", "◇ Ready", strings.Repeat("  a long reply\n", 40), []queue.TurnEnded{queue.Clean}},
		{"long error", "◇ Ready", strings.Repeat("  a long error\n", 40) + "  ]", []queue.TurnEnded{queue.Unclear}},
		{"new notice", "◇ Ready", "✦ A reply.\n★ a new kind of notice", []queue.TurnEnded{queue.Unclear}},
		{"new title", "◐ a new spinner", "✦ Half a reply", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, "gemini")
			b.show(geminiFrame("◇ Ready", ""), geminiFrame("✦ Working", ""), geminiFrame(c.title, c.transcript))
			b.expectEnds(c.want...)
		})
	}
}

func TestADialogThatOnlyHidesTheEditorNeedsTheUser(t *testing.T) {
	const dialog = "\x1b]0;◇ Ready\a │ ? A potential loop was detected"
	b := newBench(t, "gemini")
	b.show(geminiFrame("◇ Ready", ""), geminiFrame("✦ Working", ""), dialog)
	b.expectState(queue.Blocked)
	b.expectEnds()

	b.show(geminiFrame("◇ Ready", "ℹ The request has been halted."))
	b.expectEnds(queue.Unclear)
}

func TestOnlyTheMainAgentsReportsEndATurn(t *testing.T) {
	b := idleClaude(t)
	tooLong := "state=done:x=" + strings.Repeat("y", maxReportBytes)
	for _, body := range []string{"state=working", "state=done:id=child", "state=finished", tooLong} {
		b.Report([]byte(body))
	}
	b.pass(0)
	b.expectEvents()
	b.expectState(queue.Working)
}

func TestADimSuggestionCountsAsEmpty(t *testing.T) {
	for text, want := range map[string]queue.Editor{
		"\x1b[7mr\x1b[0;2mun the tests\x1b[0m\x1b[3G": queue.Empty,
		"run the tests": queue.Draft,
	} {
		b := newBench(t, "demo")
		b.show(claudeFrame("", text))
		if b.Editor() != want {
			t.Errorf("%q is %s", text, b.Editor())
		}
	}
}

func TestAFrameBeforeItsReportIsRead(t *testing.T) {
	b := idleClaude(t)
	b.show(status("state=working") + claudeFrame("", "a draft"))
	b.show(claudeFrame("", "") + status("state=done"))
	if b.Editor() != queue.Empty {
		t.Errorf("the editor is %s", b.Editor())
	}
}
