package keys

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"lineup/internal/lib/deadline"
	"lineup/internal/testing/proptest"
)

func read(chunks ...string) []Key {
	var (
		r     Reader
		clock deadline.Clock
		out   []Key
	)
	start := time.Unix(1, 0)
	for _, chunk := range chunks {
		out = append(out, r.Feed([]byte(chunk), start)...)
	}
	clock.Set(start.Add(time.Minute))
	return append(out, r.Expire(&clock)...)
}

func TestAKeyHasOneNameInEveryEncoding(t *testing.T) {
	for want, encodings := range map[Chord][]string{
		`ctrl+\`:      {"\x1c", "\x1b[92;5u", "\x1b[92;69u", "\x1b[92;5:1u", "\x1b[27;5;92~"},
		"alt+q":       {"\x1bq", "\x1b[113;3u", "\x1b[27;3;113~"},
		"alt+j":       {"\x1bj", "\x1b[106;3u", "\x1b[27;3;106~"},
		"esc":         {"\x1b", "\x1b[27u", "\x1b[27;1:1u", "\x1b[91;5u"},
		"enter":       {"\r", "\x1b[13u", "\x1b[57414u", "\x1bOM"},
		"alt+enter":   {"\x1b\r", "\x1b[13;3u", "\x1b[27;3;13~"},
		"shift+enter": {"\x1b[13;2u", "\x1b[27;2;13~"},
		"ctrl+j":      {"\n", "\x1b[106;5u", "\x1b[27;5;106~"},
		"ctrl+c":      {"\x03", "\x1b[99;5u", "\x1b[1089::99;5u", "\x1b[27;5;99~"},
		"ctrl+_":      {"\x1f", "\x1b[45:95;6u", "\x1b[27;6;95~", "\x1b[47;5u"},
		"backspace":   {"\x7f", "\x1b[127u", "\x1b[127;2u"},
		"up":          {"\x1b[A", "\x1bOA", "\x1b[1;1:2A", "\x1b[1;129A"},
		"alt+left":    {"\x1b[1;3D", "\x1b\x1b[D"},
		"K":           {"K", "\x1b[107:75;2u", "\x1b[107;2u", "\x1b[27;2;75~"},
		"!":           {"!", "\x1b[49:33;2u", "\x1b[49;2;33u", "\x1b[27;2;33~"},
		" ":           {" ", "\x1b[32u", "\x1b[32;2u", "\x1b[27;2;32~"},
	} {
		for _, raw := range encodings {
			if got := read(raw); len(got) != 1 || got[0].Chord != want {
				t.Errorf("%q = %+v, want %q", raw, got, want)
			}
		}
	}
}

func TestKinds(t *testing.T) {
	for raw, want := range map[string]Kind{
		"日":                           Text,
		"\x1b[200~a\r\x1b[A\x1b[201~": Paste,
		"\x1b[<0;3;4M":                Mouse,
		"\x1b[M !!":                   Mouse,
		"\x1b[97;1:3u":                Release,
		"\x1b[57441;2u":               Release,
		"\x1b[I":                      Focus,
		"\x1b[?62;22c":                Reply,
		"\x1b[?7u":                    Reply,
		"\x1b[?2026;2$y":              Reply,
		"\x1b]11;rgb:00/00/00\x1b\\":  Reply,
		"\x1bP>|tmux 3.3a\x1b\\":      Reply,
		"\x1b[12;1R":                  Position,
		"\x1b]":                       Press,
	} {
		if got := read(raw); len(got) != 1 || got[0].Kind != want {
			t.Errorf("%q = %+v, want kind %d", raw, got, want)
		}
	}
}

func TestEscIsHeldOnlyBriefly(t *testing.T) {
	var (
		r     Reader
		clock deadline.Clock
	)
	start := time.Unix(1, 0)
	clock.Set(start)
	if got := append(r.Feed([]byte("\x1b"), start), r.Expire(&clock)...); len(got) > 0 {
		t.Fatalf("a lone ESC was not held: %+v", got)
	}
	if wait := clock.Wake().Sub(start); wait != escapeWait {
		t.Fatalf("waits %v", wait)
	}
}

func TestSplittingChangesNothingAndLosesNoByte(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"a", "日", "\xe6", "\x1b", "[", "]", "O", "M", "P", "1", ";", ":", "u", "~", "R", "D", "<", "\r", "\a", "\\", PasteStart, PasteEnd,
	})
	proptest.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		whole, split := read(in), read(proptest.Split(t, in)...)
		if !slices.Equal(whole, split) {
			t.Fatalf("whole %+v\nsplit %+v", whole, split)
		}
		var raw strings.Builder
		for _, k := range whole {
			raw.WriteString(k.Raw)
		}
		if raw.String() != in {
			t.Fatalf("read back %q", raw.String())
		}
	})
}

// FuzzReader checks that every byte comes out in exactly one key.
func FuzzReader(f *testing.F) {
	f.Add("a\x1b[97;5u\x1b[27;2;13~\x1b[<0;1;2M\x1b[200~x\x1b[201~\x1b]11;x\a\x1b\x1b[C\xff\x1b[M  ", uint8(3))
	f.Fuzz(func(t *testing.T, input string, at uint8) {
		var r Reader
		var clock deadline.Clock
		clock.Set(time.Unix(100, 0))
		cut := min(int(at), len(input))
		var raw strings.Builder
		for _, k := range slices.Concat(r.Feed([]byte(input[:cut]), time.Unix(1, 0)), r.Feed([]byte(input[cut:]), time.Unix(1, 0)), r.Expire(&clock)) {
			raw.WriteString(k.Raw)
		}
		if raw.String() != input {
			t.Fatalf("%q came out", &raw)
		}
	})
}
