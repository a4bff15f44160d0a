package keys

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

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
		`ctrl+\`:      {"\x1c", "\x1b[92;5u", "\x1b[92;69u", "\x1b[92;5:1u", "\x1b[27;5;92~", "\x1b[52;5u", "\x1b[27;5;52~", "\x1b[39:52;6u"},
		"ctrl+space":  {"\x00", "\x1b[32;5u", "\x1b[50;5u", "\x1b[50:64;6u", "\x1b[27;6;64~"},
		"ctrl+]":      {"\x1d", "\x1b[53;5u", "\x1b[27;5;53~"},
		"ctrl+^":      {"\x1e", "\x1b[54;5u", "\x1b[54:94;6u", "\x1b[27;6;94~"},
		"alt+>":       {"\x1b>", "\x1b[46:62;4u", "\x1b[27;4;62~"},
		"alt+?":       {"\x1b?", "\x1b[223:63:45;4u"},
		"alt+shift+q": {"\x1bQ", "\x1b[113:81;4u", "\x1b[27;4;81~"},
		"ctrl+w":      {"\x17", "\x1b[1094;5u", "\x1b[962;5u", "\x1b[27;5;87~"},
		"ctrl+left":   {"\x1b[1;5D", "\x1b[57417;5u"},
		"7":           {"7", "\x1b[57406;129u", "\x1bOw"},
		"Ж":           {"Ж", "\x1b[1078:1046:59;2u"},
		"alt+q":       {"\x1bq", "\x1b[113;3u", "\x1b[27;3;113~"},
		"alt+j":       {"\x1bj", "\x1b[106;3u", "\x1b[27;3;106~"},
		"esc":         {"\x1b", "\x1b[27u", "\x1b[27;1:1u", "\x1b[91;5u", "\x1b[51;5u"},
		"enter":       {"\r", "\x1b[13u", "\x1b[57414u", "\x1bOM"},
		"alt+enter":   {"\x1b\r", "\x1b[13;3u", "\x1b[27;3;13~"},
		"shift+enter": {"\x1b[13;2u", "\x1b[27;2;13~"},
		"ctrl+j":      {"\n", "\x1b[106;5u", "\x1b[27;5;106~"},
		"ctrl+c":      {"\x03", "\x1b[99;5u", "\x1b[1089::99;5u", "\x1b[27;5;99~", "\x1b[27;5;1089~", "\x1b[1489;5u"},
		"ctrl+_":      {"\x1f", "\x1b[45:95;6u", "\x1b[27;6;95~", "\x1b[47;5u", "\x1b[55;5u"},
		"backspace":   {"\x7f", "\x1b[127u", "\x1b[127;2u", "\x1b[56;5u"},
		"up":          {"\x1b[A", "\x1bOA", "\x1b[1;1:2A", "\x1b[1;129A", "\x1b[57419u"},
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

func TestLegacyIsWhatAPlainTerminalSends(t *testing.T) {
	for want, encodings := range map[string][]string{
		"\x03":      {"\x1b[99;5u", "\x1b[99;133u", "\x1b[99:67;6u", "\x1b[1089::99;5u", "\x1b[27;5;99~", "\x1b[27;5;1089~"},
		"\x1c":      {"\x1b[92;5u", "\x1b[52;5u", "\x1b[27;5;52~"},
		"\x00":      {"\x1b[32;5u", "\x1b[50;5u", "\x1b[50:64;6u"},
		"\x1f":      {"\x1b[45:95;6u", "\x1b[47;5u"},
		"\x1b":      {"\x1b[27u", "\x1b[27;129u", "\x1b[91;5u"},
		"\r":        {"\x1b[13;2u", "\x1b[13;5u", "\x1b[27;2;13~", "\x1b[57414u"},
		"\x1b\r":    {"\x1b[13;3u"},
		"\b":        {"\x1b[127;5u"},
		"\x1b\x7f":  {"\x1b[127;3u"},
		"\x1b[Z":    {"\x1b[9;2u", "\x1b[27;2;9~"},
		"\x1bb":     {"\x1b[98;3u", "\x1b[27;3;98~"},
		"\x1bB":     {"\x1b[98;4u", "\x1b[98:66;4u", "\x1b[27;4;66~"},
		"\x1b>":     {"\x1b[46:62;4u", "\x1b[27;4;62~"},
		"\x1bй":     {"\x1b[1081::113;3u"},
		"\x1b\x06":  {"\x1b[102;7u"},
		"1":         {"\x1b[49;5u", "\x1b[57400;129u"},
		"A":         {"\x1b[27;2;65~"},
		"\x1b[A":    {"\x1b[1;129A", "\x1b[1;1:1A", "\x1b[57419u"},
		"\x1b[1;5D": {"\x1b[1;133D", "\x1b[57417;5u"},
		"\x1b[3~":   {"\x1b[3;65~", "\x1b[57426u"},
		"\x1bOP":    {"\x1b[P"},
		"":          {"\x1b[97;1:3u", "\x1b[57441;2u", "\x1b[99;9u", "\x1b[57428u"},
	} {
		for _, raw := range encodings {
			if got := read(raw)[0].Legacy(); got != want {
				t.Errorf("%q gives %q, want %q", raw, got, want)
			}
		}
	}
}

func TestLegacyLeavesOtherInputAlone(t *testing.T) {
	for _, raw := range []string{
		"a", "\xff", "\x03", "\x1b", "\x1bb", "\x1bOA", "\x1bOw", "\x1b[1~", "\x1b[1;9D", "\x1b[Z", "\x1b[999x", "\x1b[I",
		"\x1b[<0;3;4M", "\x1b[?1u", "\x1b[12;1R", PasteStart + "\x1b[99;5u" + PasteEnd,
	} {
		if got := read(raw)[0].Legacy(); got != raw {
			t.Errorf("%q gives %q", raw, got)
		}
	}
}

func TestParseChord(t *testing.T) {
	for written, want := range map[string]Chord{
		"K": "K", "-": "-", "shift+k": "K", "Space": " ", "Alt-Enter": "alt+enter", "shift-CTRL-Up": "ctrl+shift+up",
		"alt++": "alt++", "ctrl+4": `ctrl+\`, "ctrl--": "ctrl+_",
		"": "", "ctrl+": "", "cmd+k": "", "f13": "",
	} {
		got, err := ParseChord(written)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %q and %v, want %q", written, got, err, want)
		}
	}
}

func TestAHugePasteComesInPartsAndIsNeverKeys(t *testing.T) {
	const line = "日本語\x03\x1b[A\r\n"
	text := strings.Repeat(line, 5*MaxLength/2/len(line))
	var (
		r   Reader
		got []Key
	)
	for chunk := range slices.Chunk([]byte(PasteStart+text+PasteEnd), 64<<10) {
		got = append(got, r.Feed(chunk, time.Unix(1, 0))...)
		if len(r.held) > MaxLength {
			t.Fatalf("the reader holds %d bytes", len(r.held))
		}
	}

	var (
		parts       []Part
		raw, pasted strings.Builder
	)
	for _, k := range got {
		if k.Kind != Paste || !utf8.ValidString(k.Text) || strings.HasSuffix(k.Text, "\r") {
			t.Fatalf("a key of kind %d ends in %q", k.Kind, k.Raw[max(0, len(k.Raw)-20):])
		}
		parts = append(parts, k.Part)
		raw.WriteString(k.Raw)
		pasted.WriteString(k.Text)
	}
	if !slices.Equal(parts, []Part{First, Middle, Last}) {
		t.Errorf("the parts are %v", parts)
	}
	if pasted.String() != text || raw.String() != PasteStart+text+PasteEnd {
		t.Error("the parts do not add up to the paste")
	}
}

func TestAnEndIsFoundWhereverTheLimitFalls(t *testing.T) {
	for _, c := range []struct {
		kind       Kind
		start, end string
	}{{Paste, PasteStart, PasteEnd}, {Reply, "\x1b]52;c;", "\x1b\\"}} {
		for over := range len(c.end) + 2 {
			body := strings.Repeat("x", MaxLength+over-len(c.start)-len(c.end))
			got := read(c.start + body + c.end + "\r")
			last := len(got) - 1
			if last > 2 || got[last].Chord != "enter" || got[last-1].Kind != c.kind || !strings.HasSuffix(got[last-1].Raw, c.end) {
				t.Errorf("%q, %d bytes over the limit: %d keys, and the last is %q", c.start, over, len(got), got[last].Chord)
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
	got := r.Feed([]byte("\x1b"), start)
	got = append(got, r.Expire(&clock)...)
	if len(got) > 0 {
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
		whole := read(in)
		split := read(proptest.Split(t, in)...)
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
		cut := min(int(at), len(input))
		var raw strings.Builder
		for _, k := range read(input[:cut], input[cut:]) {
			_ = k.Legacy() // must not panic
			raw.WriteString(k.Raw)
		}
		if raw.String() != input {
			t.Fatalf("%q came out", &raw)
		}
	})
}
