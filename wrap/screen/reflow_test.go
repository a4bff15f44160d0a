package screen

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
)

func TestAReflowedScreenIsAsIfPrintedAtTheNewWidth(t *testing.T) {
	const rows = 200 // so that nothing scrolls
	pieces := []string{"a", "word", "two words", "日本語", "e\u0301", "\x1b[31mred\x1b[m", "\r\n"}
	width := rapid.IntRange(3, 30)
	proptest.Check(t, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20).Draw(t, "output"), "")
		s := New(width.Draw(t, "first width"), rows).write(output)
		for _, cols := range rapid.SliceOfN(width, 1, 3).Draw(t, "widths") {
			s.Reflow(cols, rows, Quirks{})
			fresh := New(cols, rows).write(output)
			got := string(s.AppendMainHere(nil, 0))
			want := string(fresh.AppendMainHere(nil, 0))
			if got != want {
				t.Fatalf("at %d columns it paints as %q, want %q", cols, got, want)
			}
		}
	})
}

func TestRowsThatReflowOffAHiddenScreenAreKept(t *testing.T) {
	s := New(12, 3)
	s.Hide()
	s.write("abcdefghij\r\nklmnopqrst\r\n$")
	s.Reflow(4, 3, Quirks{})
	backlog, _ := s.TakeBacklog()
	if got := string(s.AppendMainHere(backlog, 0)); !strings.HasPrefix(got, "abcdefghij\r\nklmnopqrst\r\n$") {
		t.Errorf("it paints as %q", got)
	}
}

func TestAShadedRowWrapsOnlyWhereTheTerminalWrapsIt(t *testing.T) {
	for quirks, want := range map[Quirks]int{{}: 1, {WrapsShading: true}: 2} {
		s := New(12, 5).write("\x1b[44ma\x1b[K\x1b[m\r\n$")
		s.Reflow(8, 5, quirks)
		if got := s.Cursor().Y; got != want {
			t.Errorf("%+v: the cursor is on row %d", quirks, got)
		}
	}
}
