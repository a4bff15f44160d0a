package prompt

import (
	"regexp"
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
)

var sgr = regexp.MustCompile("\x1b\\[[0-9;]*m")

func newPanel(theme Theme, lines ...string) *Panel {
	q := queue.New(queue.Options{Word: queue.Word})
	p := New(q, keymap.Default(), theme, &deadline.Clock{})
	for _, line := range lines {
		p.step(queue.Add{Rows: []queue.Row{queue.Typed(line)}})
	}
	return p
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
		p.SetProposal(text.Draw(t, "proposal"))
		p.SetTabs([]Tab{{Name: text.Draw(t, "tab")}})
		cols, height := rapid.IntRange(24, 300).Draw(t, "cols"), rapid.IntRange(1, 40).Draw(t, "height")
		status := Status{Text: text.Draw(t, "status"), Key: "Ctrl-S goes on"}
		for _, input := range rapid.SliceOfN(rapid.SampledFrom(inputs), 1, 8).Draw(t, "keys") {
			p.typed(input)
			p.Warn(text.Draw(t, "notice"))
			f := p.Render(status, cols, height)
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
	if got := sgr.ReplaceAllString(strings.Join(p.Render(Status{Text: "claude working"}, 40, 4).Lines, "\n"), ""); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestColoursAreFromThePaletteAndNoColorHasNone(t *testing.T) {
	for theme, allowed := range map[Theme]string{{}: `^(0|1|2|7|1;34|31|33)$`, {NoColor: true}: `^(0|1|2|7)$`} {
		p := newPanel(theme, "!one", "two")
		p.typed("\x1b[A")
		p.Warn("a warning")
		for _, sequence := range sgr.FindAllString(strings.Join(p.Render(Status{Text: "paused", Alert: true}, 80, 8).Lines, ""), -1) {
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
		if p.Complete([]string{"a b;$(c)", "-rf", "dir/", "a\x1b[2J"}); p.Draft() != want {
			t.Errorf("%q became %q", typed, p.Draft())
		}
	}
}
