package agent

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/queue"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// A bench is an agent whose screen and clock are the test's.
type bench struct {
	*Agent
	events []queue.Event
}

func newBench(p Profile) *bench {
	var clock deadline.Clock
	clock.Set(time.Unix(1, 0))
	return &bench{Agent: New(p, screen.New(80, 24), &clock)}
}

// show draws each frame, and leaves it up for two seconds.
func (b *bench) show(frames ...string) *bench {
	var scanner vt.Scanner
	for _, frame := range frames {
		scanner.Feed([]byte("\x1b[H\x1b[2J" + strings.ReplaceAll(frame, "\n", "\r\n")))
		for t := scanner.Next(); t != nil; t = scanner.Next() {
			b.screen.Apply(t)
		}
		b.Drawing()
		b.Drew()
		for range 2 {
			events, _ := b.Advance()
			b.events = append(b.events, events...)
			b.clock.Set(b.clock.Now().Add(time.Second))
		}
	}
	return b
}

// ends returns how the turns have ended.
func (b *bench) ends() (ends []queue.TurnEnded) {
	for _, e := range b.events {
		if end, ok := e.(queue.TurnEnded); ok {
			ends = append(ends, end)
		}
	}
	return ends
}

func geminiFrame(title, transcript string) string {
	return "\x1b]0;" + title + "\a" + transcript + "\n\n▄▄▄▄\n >   Type your message\n▀▀▀▀\x1b[A\x1b[4G"
}

func TestAScreenThatHasDriftedIsNeverGuessedAt(t *testing.T) {
	for _, c := range []struct {
		title, transcript string
		want              []queue.TurnEnded
	}{
		{"◇ Ready", "✦ A reply.", []queue.TurnEnded{queue.Clean}},
		{"◇ Ready", strings.Repeat("  a long reply\n", 30), []queue.TurnEnded{queue.Clean}},
		{"◇ Ready", strings.Repeat("  a long error\n", 30) + "  ]", []queue.TurnEnded{queue.Unclear}},
		{"◇ Ready", "✦ A reply.\n★ a new kind of notice", []queue.TurnEnded{queue.Unclear}},
		{"◐ a new spinner", "✦ Half a reply", nil},
	} {
		ends := newBench(gemini()).show(geminiFrame("◇ Ready", ""), geminiFrame("✦ Working", ""), geminiFrame(c.title, c.transcript)).ends()
		if !slices.Equal(ends, c.want) {
			t.Errorf("%q, %q: %v", c.title, c.transcript, ends)
		}
	}
}

func TestADialogThatOnlyHidesTheEditorNeedsTheUser(t *testing.T) {
	const dialog = "\x1b]0;◇ Ready\a │ ? A potential loop was detected"
	b := newBench(gemini()).show(geminiFrame("◇ Ready", ""), geminiFrame("✦ Working", ""), dialog)
	if b.State() != queue.Blocked || b.ends() != nil {
		t.Errorf("%s, %v", b.State(), b.events)
	}
	if b.show(geminiFrame("◇ Ready", "ℹ The request has been halted.")); !slices.Equal(b.ends(), []queue.TurnEnded{queue.Unclear}) {
		t.Errorf("after the answer: %v", b.events)
	}
}

func TestOnlyTheMainAgentsReportsEndATurn(t *testing.T) {
	a := newBench(Demo()).show("────\n❯\u00a0\n────\x1b[A\x1b[3G")
	for _, report := range []string{"state=working", "state=done:id=child", "state=finished", "state=done:x=" + strings.Repeat("y", maxReport)} {
		a.Report([]byte(report))
	}
	if events, _ := a.Advance(); events != nil || a.State() != queue.Working {
		t.Errorf("%v, %s", events, a.State())
	}
}

func TestADimSuggestionCountsAsEmpty(t *testing.T) {
	for text, want := range map[string]queue.Editor{"\x1b[7mr\x1b[0;2mun the tests\x1b[0m\x1b[3G": queue.Empty, "run the tests": queue.Draft} {
		if a := newBench(Demo()).show("────\n\n────\x1b[A\r❯\u00a0" + text); a.Editor() != want {
			t.Errorf("%q is %s", text, a.Editor())
		}
	}
}
