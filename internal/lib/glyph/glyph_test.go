package glyph

import "testing"

func TestWidth(t *testing.T) {
	for s, want := range map[string]int{
		"abc": 3, "日本": 4, "e\u0301": 1, "👨‍👩‍👧": 2, "❤️": 2, "🇯🇵": 2, "─·…": 3,
	} {
		if got := Width(s); got != want {
			t.Errorf("Width(%q) = %d, want %d", s, got, want)
		}
	}
}

func TestCutNeverSplitsACharacter(t *testing.T) {
	for _, c := range []struct {
		in    string
		width int
		want  string
	}{
		{"abcd", 4, "abcd"}, {"abcde", 4, "abc…"}, {"日本語", 4, "日…"},
		{"👨‍👩‍👧xyz", 3, "👨‍👩‍👧…"}, {"abc", 0, ""},
	} {
		if got := Cut(c.in, c.width, "…"); got != c.want {
			t.Errorf("Cut(%q, %d) = %q, want %q", c.in, c.width, got, c.want)
		}
	}
}

func TestControlBytesAreRemoved(t *testing.T) {
	const in = "a\r\nb\rc\td\x1b[201~\x03\u009b\xff\u202e"
	const plain = "a\nb\nc\td[201~\ufffd\u202e"
	const inert = "a bc d[201~\ufffd"
	if got := Plain(in); got != plain {
		t.Errorf("Plain = %q, want %q", got, plain)
	}
	if got := Inert(in); got != inert {
		t.Errorf("Inert = %q, want %q", got, inert)
	}
}
