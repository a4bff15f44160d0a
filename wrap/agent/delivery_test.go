package agent

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

func TestEnterWaitsForAllOfThePrompt(t *testing.T) {
	const prompt = "do not touch\nsrc\nrm old"
	b := idleClaude(t)
	b.Deliver(row.Row{Text: prompt})
	for _, draft := range []string{"do not touch", "do not touch\nsrc", "do not touchsrcrm old", "rm old"} {
		b.draw(claudeFrame("", draft))
		b.expectEnters(0)
	}
	b.draw(claudeFrame("", prompt))
	b.expectEnters(1)
}

func TestWhatFollowsAnImageWaitsForItsLabel(t *testing.T) {
	b := idleClaude(t)
	b.Deliver(row.Row{Text: "compare\n/a.png\n/b.png\nclosely"})
	for _, c := range []struct{ draft, unsent string }{
		{"compare\n", "/b.png"},
		{"compare\n[Image #1]", "closely"},
		{"compare\n[Image #1]\n", "closely"},
		{"compare\n[Image #1]\n[Image #2]", "\r"},
	} {
		b.show(claudeFrame("", c.draft))
		if strings.Contains(b.written, c.unsent) {
			t.Errorf("%q was sent when the editor held %q", c.unsent, c.draft)
		}
	}
	b.draw(claudeFrame("", "compare\n[Image #1]\n[Image #2]\nclosely"))
	b.expectEnters(1)
}

// unfocusedGemini draws a frame with no caret.
func unfocusedGemini(title, draft string) string {
	return ansi.SetWindowTitle(title) + "✦ A reply.\n\n▄▄▄▄\n > " + draft + "\n▀▀▀▀\n footer\n"
}

func geminiAfterEnter(t *testing.T, prompt string) *bench {
	t.Helper()
	b := newBench(t, "gemini")
	b.show(unfocusedGemini("◇", "Type your message"))
	b.Deliver(row.Row{ID: 7, Text: prompt})
	b.show(unfocusedGemini("◇", prompt))
	b.expectEnters(1)
	return b
}

func TestTheSamePromptGoesTwiceInARowWithoutACaret(t *testing.T) {
	b := newBench(t, "gemini")
	b.show(unfocusedGemini("◇", "Type your message"))
	for sent := 1; sent <= 2; sent++ {
		b.Deliver(row.Row{ID: 7, Text: "go on"})
		b.show(unfocusedGemini("◇", "go on"))
		b.expectEnters(sent)
		b.show(unfocusedGemini("✦", "go on"), unfocusedGemini("✦", "go on"), unfocusedGemini("◇", "Type your message"))
		b.expectEvents(queue.Delivered(7), queue.Clean)
	}
}

func TestATurnIsNotThePromptsIfThatNeverLeftTheEditor(t *testing.T) {
	b := geminiAfterEnter(t, "go on")
	b.draw(unfocusedGemini("✦", "go on"))
	b.show(unfocusedGemini("◇", "go on"), unfocusedGemini("◇", "go on"))
	b.expectEnds(queue.Unclear)
}

func TestATurnThatComesAndGoesInOneReadIsSeen(t *testing.T) {
	b := geminiAfterEnter(t, "go on")
	b.show(ansi.SetWindowTitle("✦") + unfocusedGemini("◇", "Type your message"))
	b.expectEvents(queue.Delivered(7), queue.Clean)
}

func TestAPromptIsDeliveredAlthoughItsEnterSeemedToAddALine(t *testing.T) {
	for name, titles := range map[string][]string{"the turn shows first": {"✦"}, "the editor empties first": {"◇", "✦"}} {
		t.Run(name, func(t *testing.T) {
			b := geminiAfterEnter(t, "go on")
			b.draw(unfocusedGemini("◇", "go on\n   \x1b[7m \x1b[m"))
			for _, title := range append(titles, "◇") {
				b.show(unfocusedGemini(title, "Type your message"))
			}
			b.expectEvents(queue.Delivered(7), queue.Clean)
			b.expectEnters(1)
		})
	}
}

func TestACommandsUsageIsNotForeignTextWithoutACaret(t *testing.T) {
	b := newBench(t, "copilot")
	b.show(ansi.HideCursor + copilotFrame("", "", "? help"))
	b.Deliver(row.Row{Text: "/compact"})
	b.show(copilotFrame("", "/compact [focus instructions]", "? help"))
	b.expectEnters(1)
}

var heldRow = row.Row{ID: 7, Text: "only once"}

// stoppedClaude returns a bench on which lineup has given up on heldRow, because the
// agent stopped after it had drawn these drafts.
func stoppedClaude(t *testing.T, drafts ...string) *bench {
	t.Helper()
	b := idleClaude(t)
	b.Deliver(heldRow)
	for _, draft := range drafts {
		b.draw(claudeFrame("", draft))
	}
	b.pass(time.Minute)
	b.expectEvents(queue.Undelivered{})
	if b.readyForPrompt() {
		t.Error("it takes the row again while it is stopped")
	}
	b.written = ""
	return b
}

func TestAPasteThatArrivesLateIsErased(t *testing.T) {
	b := stoppedClaude(t)
	b.draw(claudeFrame("", ""))
	if b.readyForPrompt() {
		t.Error("it takes the row again before it has read its input")
	}

	b.draw(claudeFrame("", heldRow.Text))
	if strings.Count(b.written, backspaceKey) <= len(heldRow.Text) {
		t.Errorf("it was sent %q", b.written)
	}
	b.show(claudeFrame("", ""))
	b.expectEnters(0)
	b.expectEvents()
	if !b.readyForPrompt() {
		t.Errorf("the editor is %s", b.Editor())
	}
}

func TestAPasteThatNeverArrivesIsForgotten(t *testing.T) {
	b := stoppedClaude(t)
	b.show(claudeFrame("", ""), claudeFrame("", ""))
	if !b.readyForPrompt() {
		t.Errorf("the editor is %s", b.Editor())
	}

	b.Typed(keys.Key{Kind: keys.Paste, Text: "mine"})
	b.show(claudeFrame("", "mine"))
	b.press("enter")
	b.show(status("state=working") + claudeFrame("", ""))
	b.expectEvents(queue.Entered("mine"))
}

func TestALatePasteThatTheUserSendsIsTheRow(t *testing.T) {
	b := stoppedClaude(t)
	b.Typed(keys.Key{Kind: keys.Text, Text: "x"})
	b.show(claudeFrame("", heldRow.Text+" x"))
	if _, exact := b.Draft(); exact {
		t.Error("the draft could become a second row")
	}

	b.press("enter")
	b.show(status("state=working") + claudeFrame("", ""))
	b.expectEvents(queue.Entered(""), queue.Delivered(7))
}

func TestAnEnterThatArrivesLateIsAcknowledged(t *testing.T) {
	for _, report := range []string{"state=working", "state=done"} {
		b := stoppedClaude(t, heldRow.Text)
		if _, exact := b.Draft(); exact {
			t.Error("the draft could become a second row")
		}
		b.press("left")

		b.show(status(report) + claudeFrame("", ""))
		if len(b.events) == 0 || b.events[0] != queue.Delivered(7) || b.written != "" {
			t.Errorf("after %s, the events are %v, and it was sent %q", report, b.events, b.written)
		}
	}
}

func (b *bench) readyForPrompt() bool { return b.State() == queue.Ready && b.Editor() == queue.Empty }
