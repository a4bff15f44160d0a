package editor

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
	"lineup/internal/testing/proptest"
)

// at returns a buffer with the caret where text has a bar.
func at(text string) *Buffer {
	var b Buffer
	b.Reset(strings.Replace(text, "|", "", 1))
	b.caret = strings.Index(text, "|")
	return &b
}

func (b *Buffer) withBar() string { return string(b.text[:b.caret]) + "|" + string(b.text[b.caret:]) }

func TestKeys(t *testing.T) {
	for _, c := range []struct{ start, chords, want string }{
		{"a👨‍👩‍👧|", "backspace", "a|"},
		{"e\u0301🇯🇵|x", "left left delete", "|🇯🇵x"},
		{"one two|", "alt+b", "one |two"},
		{"|one, two", "ctrl+right ctrl+right", "one, two|"},
		{"a\nb|c\nd", "ctrl+a", "a\n|bc\nd"},
		{"a\nb|c\nd", "end", "a\nbc|\nd"},
		{"go test ./a/b|", "ctrl+w", "go test |"},
		{"go test ./a/b|", "alt+backspace", "go test ./a/|"},
		{"a b c|", "ctrl+w ctrl+w home ctrl+y", "b c|a "},
		{"a|b\nc", "ctrl+k ctrl+k", "a|c"},
		{"a\nb|", "ctrl+u ctrl+u ctrl+u ctrl+y", "a\nb|"},
		{"|a b", "alt+d", "| b"},
		{"ab|", "ctrl+t", "ba|"},
		{"a|", "ctrl+j shift+enter alt+enter", "a\n\n\n|"},
		{"a b|c", "ctrl+u delete ctrl+_ ctrl+_", "a b|c"},
		{"|", "backspace delete left right ctrl+t ctrl+w ctrl+k ctrl+_", "|"},
	} {
		b := at(c.start)
		for chord := range strings.FieldsSeq(c.chords) {
			if !b.Press(keys.Chord(chord)) {
				t.Errorf("%s is not an editing key", chord)
			}
		}
		if got := b.withBar(); got != c.want {
			t.Errorf("%q then %s = %q, want %q", c.start, c.chords, got, c.want)
		}
	}
}

func TestUndoTakesBackAWordAtATime(t *testing.T) {
	var b Buffer
	for _, r := range "one two" {
		b.Insert(string(r))
	}
	b.Press("ctrl+_")
	if b.String() != "one" {
		t.Fatalf("got %q", b.String())
	}
}

func TestViewWrapsAtSpacesAndByWidth(t *testing.T) {
	for _, c := range []struct {
		text string
		want View
	}{
		{"one two three|", View{[]string{"one two ", "three"}, 5, 1}},
		{"日本語日本|語", View{[]string{"日本語日", "本語"}, 2, 1}},
		{"a\n\tb|\n", View{[]string{"a", "    b", ""}, 5, 1}},
		{"1\n2\n3\n4\n5|", View{[]string{"3", "4", "5"}, 1, 2}},
	} {
		got := at(c.text).View(9, 3)
		if !slices.Equal(got.Rows, c.want.Rows) || got.CaretX != c.want.CaretX || got.CaretY != c.want.CaretY {
			t.Errorf("%q = %#v, want %#v", c.text, got, c.want)
		}
	}
}

func TestMoveRowKeepsTheColumn(t *testing.T) {
	b := at("日本語\nabcd|e")
	for _, want := range []bool{true, false} { // the second time, there is no row above
		moved := b.MoveRow(-1, 20)
		if moved != want || b.withBar() != "日本|語\nabcde" {
			t.Fatalf("moved %t, to %q", moved, b.withBar())
		}
	}
}

func TestAnyEditsKeepTheTextWholeAndCanBeUndone(t *testing.T) {
	inputs := []string{
		"a", " ", "日", "👍🏽", "\t", "\x1b", "long word ", strings.Repeat("x", block),
		"left", "right", "backspace", "delete", "ctrl+j", "ctrl+u", "ctrl+k", "ctrl+w", "ctrl+y", "ctrl+t", "alt+b", "home", "up", "down",
	}
	proptest.Check(t, func(t *rapid.T) {
		var b Buffer
		width := rapid.IntRange(tabWidth, 30).Draw(t, "width")
		for _, in := range rapid.SliceOfN(rapid.SampledFrom(inputs), 0, 12).Draw(t, "inputs") {
			if step, ok := map[string]int{"up": -1, "down": 1}[in]; ok {
				b.MoveRow(step, width)
			} else if !b.Press(keys.Chord(in)) {
				b.Insert(in)
			}
		}
		v := b.View(width, 4)
		if !utf8.Valid(b.text[:b.caret]) || !utf8.Valid(b.text) || v.CaretY >= len(v.Rows) {
			t.Fatalf("text %q, view %+v", b.withBar(), v)
		}
		for _, r := range v.Rows {
			if glyph.Width(strings.TrimRight(r, " ")) > width {
				t.Fatalf("row %q is wider than %d", r, width)
			}
		}
		for len(b.undo) > 0 {
			b.Press("ctrl+_")
		}
		if b.Len() != 0 {
			t.Fatalf("undo left %q", b.String())
		}
	})
}
