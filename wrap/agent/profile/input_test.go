package profile

import (
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

// typed returns the keys of each piece, with ‹ and › around a paste.
func typed(p Profile, prompt string, rows int) []string {
	s := draw(ansi.SetModeBracketedPaste)
	s.Resize(100, rows)
	readable := strings.NewReplacer(ansi.BracketedPasteStart, "‹", ansi.BracketedPasteEnd, "›")
	var pieces []string
	for _, piece := range p.Input.Pieces(prompt, s) {
		pieces = append(pieces, readable.Replace(piece.Keys))
	}
	return pieces
}

func TestHowAPromptIsTyped(t *testing.T) {
	long := strings.Repeat("x", 780)
	wide := strings.Repeat("🚀", 390)
	for _, c := range []struct {
		profile Profile
		prompt  string
		rows    int
		want    []string
	}{
		{codex(), "!ls\n@x", 24, []string{"‹ !ls\n@x ›"}},
		{pi(), " !ls", 24, []string{"‹\u2060 !ls ›"}},
		{qwen(), "/shots/a.png", 24, []string{"‹\u2060/shots/a.png ›"}},
		{qwen(), "see a.png", 24, []string{"‹see a.png ›"}},
		{gemini(), "/compress", 24, []string{"‹/compress\n›"}},
		{opencode(), "/new", 24, []string{"‹/new›"}},
		{opencode(), "/review all", 24, []string{"‹/review all ›"}},
		{copilot(), "a", 24, []string{"‹a ›" + leftRight}},
		{claude(), "a\n\nb\nc", 24, []string{"‹a\n\nb›‹\nc ›"}},
		{claude(), "a\nb\nc", 11, []string{"‹a\nb›‹\nc ›"}},
		{claude(), wide + "y", 24, []string{"‹" + wide + "›‹y ›"}},
		{claude(), "a\nb", 10, []string{"‹a›" + shiftEnter + "‹b ›"}},
		{claude(), long + "y", 24, []string{"‹" + long + "›‹y ›"}},
		{claude(), "see\n/a.PNG\nnow", 24, []string{"‹see\n›‹/a.PNG›", "‹\nnow ›"}},
	} {
		if got := typed(c.profile, c.prompt, c.rows); !slices.Equal(got, c.want) {
			t.Errorf("%s gets %.20q as %q", c.profile.Name, c.prompt, got)
		}
	}
}

func TestAProgramWithoutPastesGetsOneLine(t *testing.T) {
	pieces := Input{}.Pieces("a\n\tb", draw(""))
	if len(pieces) != 1 || pieces[0].Keys != "a  b" {
		t.Errorf("%q", pieces)
	}
}

func TestAPasteShowsDespiteStaleCellsAfterAJoinedEmoji(t *testing.T) {
	const sent = "日本語 👩‍💻 done"
	for shown, want := range map[string]bool{"日本語 👩‍💻in done": true, "日本語 👩‍💻in do": false, "日本語 👩‍💻 in done": false} {
		if got := (Editor{Showing: true, Lines: []string{shown}}).ShowsPasted(sent); got != want {
			t.Errorf("%q shows it: %t", shown, got)
		}
	}
}

func TestALabelMayStartWithThePastedText(t *testing.T) {
	const sent = "Paste a[0]\ninto\nthe\nfirst\nfield"
	editor := Editor{Showing: true, Lines: []string{"[Paste a[0] into the first field... Pasted +5", "lines]"}}
	if !editor.ShowsPasted(sent) {
		t.Errorf("the text around the label is %q", editor.parts())
	}
	editor.Lines[1] += " a draft"
	if editor.ShowsPasted(sent) {
		t.Error("the user's own text passes for a part of the label")
	}
}
