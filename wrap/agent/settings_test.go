package agent

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"lineup/queue"
	"lineup/queue/row"
)

func TestAnEditorIsReadWhateverItsSettings(t *testing.T) {
	idle := status("state=idle") + ansi.ShowCursor
	for _, c := range []struct{ agent, setting, frame string }{
		{"codex", "another marker", idle + ruledEditor("", "» ", "", "")},
		{"claude", "a name over the rule", idle + "\n a long name… ─\n❯\u00a0"},
		{"claude", "screen reader", idle + "manual mode on\n$"},
		{"pi", "padding", idle + ruledEditor("", "   ", "", "")},
		{"gemini", "no title", geminiFrame("", "")},
		{"gemini", "screen reader", ansi.SetWindowTitle("◇ Ready") + ">    Type your message"},
		{"qwen", "screen reader", ansi.ShowCursor + "────\n>    Type your message"},
		{"copilot", "screen reader", ansi.ShowCursor + ruledEditor("", "Start of Prompt Indicator", "", "")},
	} {
		b := newBench(t, c.agent)
		b.show(c.frame)
		if b.State() != queue.Ready || b.Editor() != queue.Empty {
			t.Errorf("%s, %s: the agent is %s, and its editor %s", c.agent, c.setting, b.State(), b.Editor())
		}
	}
}

func TestHalfOfAFrameDoesNotChooseAVariant(t *testing.T) {
	b := newBench(t, "qwen")
	b.draw("────\n>")
	b.show(b.recorded("idle"))
	b.replayTurn("done")
	b.expectEnds(queue.Clean)
}

func TestWithoutATitleTheScreenTellsOfATurn(t *testing.T) {
	b := newBench(t, "gemini")
	b.show(geminiFrame("", ""), geminiFrame("", "✦ Half a reply\n ⠏ Thinking... (esc to cancel, 1s)"))
	b.expectState(queue.Working)
	b.show(geminiFrame("", "✦ A reply."))
	b.expectEnds(queue.Clean)
}

func TestEnterThatIsBoundToANewlineGivesWayToAnotherKey(t *testing.T) {
	b := idleClaude(t)
	b.Deliver(row.Row{ID: 1, Text: "one"})
	b.show(claudeFrame("", "one"), claudeFrame("", "one\n"))
	if !strings.HasSuffix(b.written, "\r\x18\r") {
		t.Errorf("it was sent %q", b.written)
	}
}

func TestWhereACancelLooksCleanOnlyAnUndisturbedTurnIs(t *testing.T) {
	frame := func(transcript string) string {
		return ansi.ShowCursor + "█▀▀█  OpenCode\n" + transcript + "\n\n" + ansi.SaveCursor + "\n\n BUILD" + ansi.RestoreCursor
	}
	working := frame("› one")
	ended := frame("› one\n▣ Build · model · 1.2s")
	b := newBench(t, "opencode")
	b.Agent = New(b.Profile().Command([]string{"opencode", "--mini"}).Profile, b.screen, b.clock)

	b.show(frame(""), working, ended)
	b.expectEnds(queue.Clean)

	b.show(working)
	b.press("esc")
	b.show(working, ended)
	b.expectEnds(queue.Cancelled)

	b.show(working, ansi.HideCursor+"Permission required", working, ended)
	b.expectEnds(queue.Unclear)

	b.show(working, frame("› one\n\n\x1b[1;38;5;1mAn error.\x1b[m\n\n▣ Build · model · 1.2s"))
	b.expectEnds(queue.Unclear)
}
