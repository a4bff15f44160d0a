package prompt

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/internal/lib/glyph"
	"lineup/internal/testing/proptest"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/queue/row"
)

var sgr = regexp.MustCompile("\x1b\\[[0-9;]*m")

// A bareQueue is a conversation whose agent never starts.
type bareQueue struct {
	*queue.Queue
	snapshot api.Snapshot
}

func (c *bareQueue) Snapshot() *api.Snapshot { return &c.snapshot }
func (c *bareQueue) Decide(bool) error       { return nil }
func (c *bareQueue) Restore(string)          {}

func (c *bareQueue) Sequences() []string { return []string{"release", "review", "ship"} }

func (c *bareQueue) Do(command queue.Command) error {
	_, err := c.Step(command)
	c.snapshot.View = *c.View()
	c.snapshot.Rows = c.Rows()
	return err
}

func newPanel(theme Theme, lines ...string) *Panel {
	c := &bareQueue{Queue: queue.New(queue.Options{Syntax: row.Syntax{QueueWord: row.QueueWord, Sequences: true}})}
	c.snapshot.Agent = "claude"
	c.snapshot.Reason = reason.Working
	p := New(c, Options{Keymap: keymap.Default(), Theme: theme}, &deadline.Clock{})
	for _, line := range lines {
		p.do(queue.Add{Rows: []row.Row{row.Typed(line)}})
	}
	return p
}

func (p *Panel) render(cols, height int) Frame {
	p.Resize(cols, height)
	return p.View()
}

func (p *Panel) typed(input string) {
	var reader keys.Reader
	for _, k := range reader.Feed([]byte(input), p.clock.Now()) {
		p.Open()
		p.Key(k)
	}
}

func TestEveryFrameFitsAndHoldsOnlyTextAndColour(t *testing.T) {
	pieces := []string{"a ", "日本語", "👩‍💻", "é", "\n", "\t", "\x1b[2J", "\x1b]0;x\a", "\u009b2J", "\u202e", "\xff", strings.Repeat("long", 90), "!"}
	inputs := []string{"\x1b[A", "e", "?", "v", "c", "K", "d", "u", "\x12", "\n", "日", "\r", "\x1b[27u", strings.Repeat("word ", 80)}
	proptest.Check(t, func(t *rapid.T) {
		text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 5), func(s []string) string { return strings.Join(s, "") })
		p := newPanel(Theme{}, rapid.SliceOfN(text, 0, 30).Draw(t, "rows")...)
		s := p.snapshot()
		s.Review = &api.Review{Request: api.Request{Op: api.Edit, Text: text.Draw(t, "proposal")}}
		s.Agent = text.Draw(t, "agent")
		s.Place = api.Place{AgentDir: "/a", ShellDir: text.Draw(t, "directory")}
		s.Reason = rapid.SampledFrom(reason.All()).Draw(t, "reason")
		p.SetScene(Scene{}, []Tab{{Name: text.Draw(t, "tab")}})
		cols := rapid.IntRange(24, 300).Draw(t, "cols")
		height := rapid.IntRange(1, 40).Draw(t, "height")
		for _, input := range rapid.SliceOfN(rapid.SampledFrom(inputs), 1, 8).Draw(t, "keys") {
			p.typed(input)
			p.Notify(Warning, text.Draw(t, "notice"))
			f := p.render(cols, height)
			if again := p.View(); !slices.Equal(again.Lines, f.Lines) {
				t.Fatal("drawing has changed the panel")
			}
			if len(f.Lines) != height || f.CaretX >= cols || f.CaretY >= height {
				t.Fatalf("%+v", f)
			}
			for _, l := range f.Lines {
				bare := sgr.ReplaceAllString(l, "")
				if glyph.Width(bare) > cols || strings.ContainsFunc(bare, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
					t.Fatalf("%q at %d columns", l, cols)
				}
			}
		}
	})
}

func TestThePanelInFortyColumns(t *testing.T) {
	p := newPanel(Theme{ASCII: true}, "add tests for the parser and the lexer too", "!go test ./...", "/gate make", "four")
	p.typed("!git push")
	const want = ` v 4 queued | claude working | auto on
   1   add tests for the parser and th~
   2 ! go test ./...           v 2 more
 ! git push    Enter queue | Ctrl-S now`
	if got := sgr.ReplaceAllString(strings.Join(p.render(40, 4).Lines, "\n"), ""); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestColoursAreFromThePaletteAndNoColorHasNone(t *testing.T) {
	for theme, allowed := range map[Theme]string{{}: `^(|1|2|4|7|1;94|31|32|35)$`, {NoColor: true}: `^(|1|2|4|7)$`} {
		p := newPanel(theme, "!one", "two")
		p.typed("\x1b[A")
		p.snapshot().Reason = reason.TurnFailed
		p.Notify(Warning, "a warning")
		for _, sequence := range sgr.FindAllString(strings.Join(p.render(80, 8).Lines, ""), -1) {
			if !regexp.MustCompile(allowed).MatchString(sequence[2 : len(sequence)-1]) {
				t.Errorf("%+v: %q", theme, sequence)
			}
		}
	}
}

func TestCompletionKeepsNamesAsText(t *testing.T) {
	for typed, want := range map[string]string{
		"!cat a":     `!cat a\ b\;\$\(c\) `,
		"/gate x a":  `/gate x a\ b\;\$\(c\) `,
		"!rm -":      "!rm ./-rf ",
		"see @a":     `see @"a b;$(c)" `,
		"see @src/d": "see @src/dir/",
	} {
		p := newPanel(Theme{})
		p.typed(typed + "\t")
		p.Complete([]string{"a b;$(c)", "-rf", "dir/", "a\x1b[2J"})
		if p.Draft().Line() != want {
			t.Errorf("%q became %q", typed, p.Draft().Line())
		}
	}
}

func TestEveryReasonHasWordsOfItsOwn(t *testing.T) {
	for _, code := range reason.All() {
		var s api.Snapshot
		s.Reason = code
		if words := Describe(&s); words == "paused" && code != reason.HeldByUser {
			t.Errorf("%s has none", code)
		}
	}
}

func TestKeysThatThePanelDoesNotUseArePassedOn(t *testing.T) {
	for _, c := range []struct {
		before string
		chord  keys.Chord
		want   Request
	}{
		{"half", "shift+tab", PassKey},
		{"half", "ctrl+o", PassKey},
		{"half", "ctrl+b", Nothing},
		{"x\x7f", "ctrl+b", PassKey},
		{"\x1b[A", "shift+tab", PassKey},
		{"\x1b[A", "backspace", Nothing},
		{"\x1b[A\r", "ctrl+o", PassKey},
	} {
		p := newPanel(Theme{}, "one")
		p.typed(c.before)
		if got := p.Key(keys.Key{Chord: c.chord}); got != c.want || !p.IsOpen() {
			t.Errorf("after %q, %s asks for %d", c.before, c.chord, got)
		}
	}
}

func TestEveryStopIsCalledPaused(t *testing.T) {
	for _, code := range reason.All() {
		var s api.Snapshot
		s.Reason = code
		if words := Describe(&s); code.Stops() && !strings.HasPrefix(words, "paused") {
			t.Errorf("%s is described as %q", code, words)
		}
	}
}

func TestTheStatusNamesTheRunningTask(t *testing.T) {
	p := newPanel(Theme{})
	p.snapshot().Turn.Phase = queue.Running
	p.snapshot().Turn.Row = row.Row{ID: 7, Task: &row.Task{Title: "Rank by title", Number: 2, Of: 3, Role: row.Working}}
	const want = `"Rank by title", task 2 of 3, working: claude working`
	if got := p.render(80, 1).Lines[0]; !strings.Contains(got, want) {
		t.Errorf("got %q", got)
	}
}
