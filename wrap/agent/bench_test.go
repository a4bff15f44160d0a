package agent

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/queue"
	"lineup/wrap/agent/profile"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// A bench is an agent whose screen and clock are the test's.
type bench struct {
	*Agent
	t *testing.T
	// events and written are all that has come out of Advance.
	events  []queue.Event
	written string
}

// newBench follows the agent with this name, on a screen of the size that was recorded.
func newBench(t *testing.T, name string) *bench {
	t.Helper()
	p, err := profile.NewCatalog(profile.Demo()).Named(name)
	if err != nil {
		t.Fatal(err)
	}
	var clock deadline.Clock
	clock.Set(time.Unix(1, 0))
	b := &bench{Agent: New(p, screen.New(100, 29), &clock), t: t}
	b.feed(ansi.SetModeBracketedPaste)
	return b
}

// feed takes the agent's output.
func (b *bench) feed(output string) {
	var scanner vt.Scanner
	scanner.Feed([]byte(output))
	for token := scanner.Next(); token != nil; token = scanner.Next() {
		if token.Kind != vt.OSC {
			b.Drawing()
		} else if number, body := token.Command(); number == StatusCommand {
			b.Report(body)
		} else if number == "2" {
			b.Retitling()
		}
		b.screen.Apply(token)
	}
	b.Drew()
}

// pass lets time go by.
func (b *bench) pass(d time.Duration) {
	const tick = 50 * time.Millisecond
	for range d/tick + 1 {
		events, written := b.Advance()
		b.events = append(b.events, events...)
		b.written += string(written)
		b.clock.Set(b.clock.Now().Add(tick))
	}
}

// draw replaces the screen, and gives the Agent one step.
func (b *bench) draw(frame string) {
	b.feed(ansi.CursorHomePosition + ansi.EraseEntireScreen + strings.ReplaceAll(frame, "\n", "\r\n"))
	b.pass(0)
}

// show draws each frame, and leaves it up for two seconds.
func (b *bench) show(frames ...string) {
	for _, frame := range frames {
		b.draw(frame)
		b.pass(2 * time.Second)
	}
}

// recorded returns a screen of the real agent, after the reports that came before it.
func (b *bench) recorded(scene string) string {
	b.t.Helper()
	frame, err := os.ReadFile("profile/testdata/" + b.Profile().Name + "/" + scene + ".screen")
	if err != nil {
		b.t.Fatal(err)
	}
	return string(frame)
}

func (b *bench) press(chord keys.Chord) {
	b.Typed(keys.Key{Kind: keys.Press, Chord: chord})
}

// expectEvents checks the events since the last check.
func (b *bench) expectEvents(want ...queue.Event) {
	b.t.Helper()
	if !slices.Equal(b.events, want) {
		b.t.Errorf("the events are %#v, want %#v", b.events, want)
	}
	b.events = nil
}

// expectEnds checks how the turns since the last check have ended.
func (b *bench) expectEnds(want ...queue.TurnEnded) {
	b.t.Helper()
	var ends []queue.TurnEnded
	for _, event := range b.events {
		if end, ok := event.(queue.TurnEnded); ok {
			ends = append(ends, end)
		}
	}
	if !slices.Equal(ends, want) {
		b.t.Errorf("turns ended as %v, want %v", ends, want)
	}
	b.events = nil
}

func (b *bench) expectState(want queue.Agent) {
	b.t.Helper()
	if got := b.State(); got != want {
		b.t.Errorf("the agent is %s, want %s", got, want)
	}
}

func (b *bench) expectEnters(want int) {
	b.t.Helper()
	if got := strings.Count(b.written, b.Profile().Input.SubmitKeys()); got != want {
		b.t.Errorf("Enter was sent %d times, want %d: %q", got, want, b.written)
	}
}

func status(body string) string {
	return "\x1b]7501;" + body + "\a"
}

// ruledEditor draws an editor between rules, with the cursor after its draft.
func ruledEditor(transcript, marker, draft, footer string) string {
	text := marker + strings.ReplaceAll(draft, "\n", "\n  ")
	return transcript + "\n────\n" + text + ansi.SaveCursor + "\n────\n " + footer + ansi.RestoreCursor
}

func claudeFrame(transcript, draft string) string {
	return ruledEditor(transcript+"\n", "❯\u00a0", draft, "")
}

func copilotFrame(transcript, draft, footer string) string {
	return ruledEditor(transcript+"\n\n /project", "❯ ", draft, footer)
}

func geminiFrame(title, transcript string) string {
	editor := "▄▄▄▄\n >   Type your message\n▀▀▀▀" + ansi.CursorUp(1) + ansi.CursorHorizontalAbsolute(4)
	return ansi.SetWindowTitle(title) + transcript + "\n\n" + editor
}

// idleClaude returns a bench on which Claude Code is ready for a prompt.
func idleClaude(t *testing.T) *bench {
	t.Helper()
	b := newBench(t, "claude")
	b.show(status("state=idle") + claudeFrame("", ""))
	return b
}
