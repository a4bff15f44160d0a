package agent

import (
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

// These tests are about the evidence that takes the place of a wait, and the waits that remain.

const (
	geminiReply   = "✦ A reply."
	geminiSpinner = "\n ⠙ Thinking... (esc to cancel, 1s)"
)

func workingGemini(t *testing.T) *bench {
	t.Helper()
	b := newBench(t, "gemini")
	b.show(geminiFrame("◇ Ready", ""), geminiFrame("✦ Working", geminiReply+geminiSpinner))
	return b
}

func TestAReplyWithoutASpinnerEndsATurnAtOnce(t *testing.T) {
	b := workingGemini(t)
	b.draw(geminiFrame("◇ Ready", geminiReply))
	b.pass(frameLag)
	b.expectEnds(queue.Clean)
}

func TestATitleThatIsAheadOfTheScreenEndsNoTurn(t *testing.T) {
	b := workingGemini(t)
	b.draw(geminiFrame("◇ Ready", geminiReply+geminiSpinner))
	b.pass(restWait / 2)
	b.show(geminiFrame("◇ Ready", geminiReply+"\n✕ [API Error: it broke off]"))
	b.expectEnds(queue.Failed)
}

func TestAMessageThatTheAgentHasQueuedIsPartOfTheTurn(t *testing.T) {
	b := workingGemini(t)
	b.press("tab")
	b.show(geminiFrame("✦ Working", geminiReply+geminiSpinner))
	b.draw(geminiFrame("◇ Ready", geminiReply))
	b.pass(restWait / 2)
	b.show(geminiFrame("✦ Working", geminiReply+geminiSpinner))
	b.expectEnds()
}

func TestAReplyMayComeLongAfterTheTitle(t *testing.T) {
	b := workingGemini(t)
	b.draw(geminiFrame("◇ Ready", "▀▀▀▀"))
	b.pass(replyWait / 2)
	b.show(geminiFrame("◇ Ready", geminiReply))
	b.expectEnds(queue.Clean)
}

func TestOnlyAHookSparesTheWaitAfterATurn(t *testing.T) {
	for hook, want := range map[string][]queue.TurnEnded{status("state=done:id=lineup-turn"): {queue.Clean}, "": nil} {
		b := newBench(t, "copilot")
		b.show(copilotFrame("", "", "? help"), copilotFrame(" ● A reply.", "", "● Working"))
		b.draw(hook + copilotFrame(" ● A reply.", "", "? help"))
		b.expectEnds(want...)
	}
}

func TestClearEndsWhenTheNewConversationShows(t *testing.T) {
	const banner = " Claude Code v2.1.358"
	const old = banner + "\n❯ one\n● A reply."
	b := newBench(t, "claude")
	b.show(status("state=idle") + claudeFrame(old, ""))
	b.Deliver(row.Row{Text: "/clear"})
	b.draw(claudeFrame(old, "/clear"))
	b.draw(claudeFrame(old, ""))
	b.expectEnds()

	b.draw(claudeFrame(banner, ""))
	b.expectEnds(queue.Local)
}

func TestAnAgentThatClearsItsStatusForANewConversationIsStillAtWork(t *testing.T) {
	b := idleClaude(t)
	b.Deliver(row.Row{Text: "/clear"})
	b.draw(claudeFrame("", "/clear"))
	b.draw(status("state=clear") + claudeFrame("", ""))
	b.expectState(queue.Working)
}

func TestACommandThatIsRefusedForNowIsTriedAgain(t *testing.T) {
	const refusal = "■ '/clear' is disabled while a task is in progress."
	frame := func(transcript, draft string) string {
		return ansi.ShowCursor + ruledEditor(transcript+"\n", "› ", draft, "")
	}
	b := newBench(t, "codex")
	b.show(status("state=idle") + frame("", ""))
	b.Deliver(row.Row{ID: 7, Text: "/clear"})
	b.draw(frame("", "/clear"))
	b.pass(time.Second)
	b.expectEnters(1)

	b.show(frame(refusal, "/clear"))
	b.expectEnters(2) // and no more, until it has been seen to read that one
	b.show(frame("", ""))
	b.expectEvents(queue.Delivered(7), queue.Local)
}

func TestAMenuWithoutAMatchGetsTimeToFindOne(t *testing.T) {
	b := idleClaude(t)
	b.Typed(keys.Key{Kind: keys.Text, Text: "/compa"})
	b.draw(claudeFrame("  ❯ /add-dir", "/compa"))
	b.pass(2 * menuWait)
	if !b.MenuMayBeLate() {
		t.Errorf("the command is taken to be %+v", b.SlashCommand())
	}
	b.draw(ruledEditor("  ❯ /compact", "❯\u00a0", "/compa", ""))
	if b.MenuMayBeLate() || b.SlashCommand().Line != "/compact" {
		t.Errorf("the command is %+v", b.SlashCommand())
	}
}

func TestAPromptInHalfAFrameIsNoDraft(t *testing.T) {
	const prompt = "▄▄▄▄\n > first\n▀▀▀▀\n"
	b := newBench(t, "gemini")
	b.show(geminiFrame("◇ Ready", ""), geminiFrame("✦ Working", prompt+geminiSpinner))
	b.Typed(keys.Key{Kind: keys.Text, Text: "/compre"})
	b.show(ansi.SetWindowTitle("✦ Working") + prompt + geminiSpinner + "\n\n▄▄▄▄\n > /compre" + ansi.SaveCursor + "\n▀▀▀▀" + ansi.RestoreCursor)
	b.draw(prompt + geminiSpinner + "\n")
	if b.Editor() != queue.Unsettled {
		draft, _ := b.Draft()
		t.Errorf("the editor is %s: %q", b.Editor(), draft)
	}
}

func TestTheTurnsOwnPromptUnderThePassingCursorIsNoDraft(t *testing.T) {
	b := newBench(t, "gemini")
	b.show(geminiFrame("◇ Ready", ""))
	b.Deliver(row.Row{Text: "first"})
	b.show("▄▄▄▄\n > first", geminiFrame("✦ Working", geminiSpinner))
	b.draw("▄▄▄▄\n > first")
	if b.Editor() != queue.Unsettled {
		t.Errorf("the editor is %s", b.Editor())
	}
}

func TestTextThatComesWithATurnsEndIsADraftOnlyIfItStays(t *testing.T) {
	b := idleClaude(t)
	b.Deliver(row.Row{Text: "first"})
	b.show(claudeFrame("", "first"), status("state=working")+claudeFrame("❯ first", ""))
	b.Report([]byte(withMessage("state=error", "refused")))
	b.draw(claudeFrame("", "first\nAPI Error"))
	if b.Editor() != queue.Unsettled {
		t.Errorf("at first, the editor is %s", b.Editor())
	}
	b.pass(halfFrameWait)
	if b.Editor() != queue.Draft {
		t.Errorf("a second later, the editor is %s", b.Editor())
	}
}

func TestAnEditorThatIsLateAfterATurnIsNoMenu(t *testing.T) {
	b := idleClaude(t)
	b.show(status("state=working") + claudeFrame("", ""))
	b.draw(status("state=done") + "half a frame")
	b.pass(halfFrameWait / 2)
	if b.Editor() != queue.Unsettled {
		t.Errorf("the editor is %s", b.Editor())
	}
}

func TestAJobThatHalfAFrameHidesStaysWaived(t *testing.T) {
	withJob := geminiFrame("◇ Ready", " 1 Background process")
	without := geminiFrame("◇ Ready", "")
	b := newBench(t, "gemini")
	b.show(withJob)
	b.expectState(queue.Background)
	b.GoOn()

	b.draw(without)
	b.show(withJob)
	b.expectState(queue.Ready)

	b.show(without, withJob) // that one has ended, and this is another
	b.expectState(queue.Background)
}
