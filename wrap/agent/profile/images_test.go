package profile

import (
	"slices"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

func TestAnImageIsAPasteOfItsOwnOrElseAWordOfItsOwn(t *testing.T) {
	s := screen.New(80, 24)
	var scanner vt.Scanner
	scanner.Feed([]byte(ansi.SetModeBracketedPaste))
	s.Apply(scanner.Next())

	const a, b = "/c/a.png", "/my c/b.png"
	const quoted = `"` + b + `"`
	for _, c := range []struct {
		attaches bool
		prompt   string
		want     []string
	}{
		{true, "is" + b + " " + a + "?", []string{paste("is"), paste(quoted), paste(a), paste("? ")}},
		{true, " " + a + "\n", []string{paste(a)}},
		{false, "is" + b + " " + a + "?", []string{paste("is " + quoted + " " + a + " ? ")}},
		{false, a, []string{paste("Image: " + a + " ")}},
	} {
		var got []string
		for _, piece := range (Input{AttachesImages: c.attaches}).PiecesWith(c.prompt, []string{a, b}, s) {
			got = append(got, piece.Keys)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q is typed as %q, not %q", c.prompt, got, c.want)
		}
	}
}
