package vt

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
)

func TestAStretchIsTextAndSGRAndNothingElse(t *testing.T) {
	const sgr = `\x1b\[[0-9;]*m`
	stretch := regexp.MustCompile(`^(` + sgr + `|[^\x00-\x1f\x7f])*`)
	sequences := regexp.MustCompile(sgr)
	good := rapid.SampledFrom([]string{"m", "[", "1;", " ", "日本", "\xff", "some longer text", "\x1b[m", "\x1b[0m", "\x1b[38;2;100;200;255m"})
	bad := rapid.SampledFrom([]string{"", "\r", "\x7f", "\x1b", "\x1b[", "\x1b[1", "\x1bm", "\x1b[K", "\x1b[4:3m", "\x1b[>4m", "\x1b[1\nm", "\x1b[[m"})
	proptest.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(good, 0, 40)
		p := strings.Join(pieces.Draw(t, "before"), "") + bad.Draw(t, "end") + strings.Join(pieces.Draw(t, "after"), "")
		want := stretch.FindString(p[:min(len(p), maxSequence)])
		got := ReadStretch([]byte(p))
		if got.Length != len(want) || got.Text != len(sequences.ReplaceAllString(want, "")) {
			t.Fatalf("%+v, want %q", got, want)
		}
		if rest := sequences.ReplaceAllString(want[:got.Plain], "") + want[got.Plain:]; strings.Contains(rest, "\x1b") {
			t.Fatalf("%q is not plain from %d", want, got.Plain)
		}
	})
}
