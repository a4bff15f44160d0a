package vt

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
)

// scan describes the tokens of chunks, joining neighbouring text and fragments.
func scan(chunks ...string) []string {
	var (
		s    Scanner
		out  []string
		last = Control
	)
	for _, chunk := range chunks {
		s.Feed([]byte(chunk))
		for t := s.Next(); t != nil; t = s.Next() {
			switch {
			case t.Kind == last && (last == Text || last == Fragment):
				out[len(out)-1] += string(t.Raw)
			case t.Kind == CSI:
				out = append(out, fmt.Sprintf("csi %x %v", t.Function(), t.Params))
			case t.Kind == OSC || t.Kind == String:
				out = append(out, fmt.Sprintf("%c %s", t.Final, t.Data))
			default:
				out = append(out, string(t.Raw))
			}
			last = t.Kind
		}
	}
	return out
}

func TestTokens(t *testing.T) {
	for name, c := range map[string]struct {
		in   string
		want []string
	}{
		"text and controls":           {"a日\r\n", []string{"a日", "\r", "\n"}},
		"private CSI":                 {"\x1b[?25;1h", []string{"csi 3f0068 [{25 false} {1 false}]"}},
		"colon parameters":            {"\x1b[4:3m", []string{"csi 6d [{4 false} {3 true}]"}},
		"huge parameter":              {"\x1b[99999999999999999999b", []string{"csi 62 [{65535 false}]"}},
		"control inside a CSI":        {"\x1b[1\n2A", []string{"\n", "csi 41 [{12 false}]"}},
		"cancelled CSI":               {"\x1b[1\x18A", []string{"\x18", "A"}},
		"overlong CSI":                {"\x1b[" + strings.Repeat("1;", 999) + "mx", []string{"x"}},
		"0x9C inside a title":         {"\x1b]0;✳ hi\a", []string{"] 0;✳ hi"}},
		"string ended by an escape":   {"\x1b]0;t\x1b7", []string{"] 0;t", "\x1b7"}},
		"tmux passthrough":            {"\x1bPtmux;\x1b\x1b]9;x\a\x1b\\", []string{"P tmux;\x1b\x1b]9;x\a"}},
		"unfinished input is held":    {"a\xe6\x97", []string{"a"}},
		"escape with an intermediate": {"\x1b(0", []string{"\x1b(0"}},
	} {
		if got := scan(c.in); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestEndlessStringIsPassedOnInBoundedMemory(t *testing.T) {
	var s Scanner
	in := "\x1b]52;c;" + strings.Repeat("A", 1<<20)
	passed := 0
	s.Feed([]byte(in))
	for tok := s.Next(); tok != nil; tok = s.Next() {
		passed += len(tok.Raw)
	}
	if !s.InString() || cap(s.held) > 2*maxString || passed+len(s.held) != len(in) {
		t.Fatalf("in string %v, holding %d, passed %d of %d", s.InString(), cap(s.held), passed, len(in))
	}
	s.Feed([]byte("\a"))
	tok := s.Next()
	if tok.Kind != Fragment || s.InString() {
		t.Fatal("BEL did not end the string")
	}
}

func TestSplittingTheInputChangesNothing(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"a", "日", "👍", "\xe6", "\x97", "\x1b", "[", "]", "P", "tmux;", "\\", "\a", "\n", "\x18", "1", ";", ":", "?", " ", "m",
		strings.Repeat("x", maxString-3),
	})
	proptest.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		whole := scan(in)
		split := scan(proptest.Split(t, in)...)
		if !slices.Equal(whole, split) {
			t.Fatalf("whole %q\nsplit %q", whole, split)
		}
	})
}

// FuzzScanner checks that where the input is split changes no byte that is passed on.
func FuzzScanner(f *testing.F) {
	f.Add("a\x1b[1;38:2::3m日\x1b]0;✳\a\x1bPtmux;\x1b\x1b]9\a\x1b\\\x1b[99999999999\x18", uint8(7))
	f.Fuzz(func(t *testing.T, input string, at uint8) {
		passed := func(chunks ...string) (raw []byte) {
			var s Scanner
			for _, chunk := range chunks {
				s.Feed([]byte(chunk))
				for t := s.Next(); t != nil; t = s.Next() {
					raw = append(raw, t.Raw...)
				}
			}
			return raw
		}
		input += "\x1b\\\x18" // which ends anything
		cut := int(at) % len(input)
		whole := passed(input)
		split := passed(input[:cut], input[cut:])
		if !bytes.Equal(whole, split) {
			t.Fatalf("%q whole, and %q split", whole, split)
		}
	})
}
