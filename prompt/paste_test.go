package prompt

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"pgregory.net/rapid"

	"lineup/intercept/keys"
	"lineup/internal/testing/proptest"
	"lineup/prompt/editor"
)

var longText = strings.Repeat("a line\n", 399) + "the end"

func pasted(text string) string { return ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd }

func (p *Panel) shown() string {
	return sgr.ReplaceAllString(strings.Join(p.render(80, 12).Lines, "\n"), "")
}

func TestALongPasteIsOneLabelAndIsSentWhole(t *testing.T) {
	p := newPanel(Theme{})
	p.typed("see " + pasted(longText) + " and " + pasted(strings.Repeat("é", 2000)))
	if want := "› see [Paste 1: 400 lines] and [Paste 2: 2000 characters]"; !strings.Contains(p.shown(), want) {
		t.Errorf("no %q in\n%s", want, p.shown())
	}
	want := "see " + longText + " and " + strings.Repeat("é", 2000)
	if p.Draft().Text != want {
		t.Errorf("the draft that is saved is %.60q", p.Draft().Text)
	}
	p.typed("\r")
	if got := p.snapshot().Rows[0].Text; got != want {
		t.Errorf("queued %.60q", got)
	}
}

func TestALabelIsEditedAsAUnit(t *testing.T) {
	for name, c := range map[string]struct{ keys, want string }{
		"backspace":          {"\x7f", "see "},
		"delete":             {"\x1b[D\x1b[3~", "see "},
		"a word's kill":      {"\x17", "see "},
		"undo":               {"\x7f\x1f", "see " + longText},
		"left":               {"\x1b[Dx", "see x" + longText},
		"a word left":        {"\x1bbx", "see x" + longText},
		"a yank in the next": {"\x17\x03now \x19", "now " + longText},
		"unfolding":          {"\t\x7f\x7f\x7f", "see " + strings.TrimSuffix(longText, "end")},
	} {
		p := newPanel(Theme{})
		p.typed("see " + pasted(longText) + c.keys)
		if got := p.Draft().Text; got != c.want {
			t.Errorf("%s leaves %d bytes: %.40q", name, len(got), got)
		}
	}
}

func TestNoKeyLeavesAPartOfALabel(t *testing.T) {
	inputs := []string{
		pasted(longText), "x", " ", "\n", "\x7f", "\x1b[3~", "\x1b[D", "\x1b[C", "\x1b[B", "\x1bb", "\x1bf", "\x1bd",
		"\x17", "\x15", "\x0b", "\x19", "\x14", "\x1f", "\x01", "\x05",
	}
	proptest.Check(t, func(t *rapid.T) {
		p := newPanel(Theme{})
		p.Resize(24, 8)
		p.typed(strings.Join(rapid.SliceOfN(rapid.SampledFrom(inputs), 1, 30).Draw(t, "keys"), ""))
		if rest := strings.ReplaceAll(p.Draft().Text, longText, ""); strings.Trim(rest, "x \n") != "" {
			t.Fatalf("%.80q is left", rest)
		}
	})
}

func TestAPastedCommandIsNeverFolded(t *testing.T) {
	for _, input := range []string{"!" + pasted(longText), pasted("!" + longText), "/gate " + pasted(longText)} {
		p := newPanel(Theme{})
		p.typed(input)
		if !strings.Contains(p.shown(), "the end") {
			t.Errorf("%.20q shows as\n%s", input, p.shown())
		}
	}
}

func TestAPasteInPartsIsOneLabel(t *testing.T) {
	p := newPanel(Theme{})
	p.Open()
	p.Key(keys.Key{Kind: keys.Paste, Part: keys.First, Text: longText})
	p.Key(keys.Key{Kind: keys.Paste, Part: keys.Last, Text: "\nmore"})
	if p.Draft().Text != longText+"\nmore" || !strings.HasSuffix(p.input.String(), ": 401 lines]") {
		t.Errorf("the input holds %.60q", p.input.String())
	}
}

func TestAnAttachedFileKeepsItsLabel(t *testing.T) {
	p := newPanel(Theme{})
	label := p.input.freeLabel("[Image %d]")
	p.input.Attach(editor.Attachment{Label: label, Text: label, File: "shot.png"})
	p.typed("\t here")
	if got := p.input.Attachments(); len(got) != 1 || p.Draft().Text != "[Image 1] here" {
		t.Errorf("%q has %v", p.Draft().Text, got)
	}
	p.typed("\x01\x1b[3~")
	if got := p.input.Attachments(); len(got) != 0 {
		t.Errorf("%v outlives its label", got)
	}
}
