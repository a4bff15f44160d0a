// Package editor is a multi-line text editor with readline's keys. It moves and
// deletes by whole characters as a reader sees them, and the cost of a key does
// not grow with the text, apart from moving the bytes after the caret.
package editor

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"

	"lineup/internal/lib/glyph"
)

// reach is how far from the caret a character's other end is looked for.
const reach = 256

// A Buffer is text and a caret. Its zero value is empty and ready to use.
type Buffer struct {
	text   []byte
	caret  int
	killed string
	undo   []change
	last   action
}

// A change is enough to undo one edit.
type change struct {
	at, inserted int
	removed      string
	caret        int
}

// An action says whether the next edit may join the last one.
type action uint8

const (
	other action = iota
	typing
	killing
)

const maxUndo = 1000

// String returns the text.
func (b *Buffer) String() string { return string(b.text) }

// Len returns the length of the text in bytes.
func (b *Buffer) Len() int { return len(b.text) }

// Caret returns how many bytes precede the caret.
func (b *Buffer) Caret() int { return b.caret }

// Reset starts afresh with text, keeping only what was last killed.
func (b *Buffer) Reset(text string) {
	*b = Buffer{text: []byte(text), caret: len(text), killed: b.killed}
}

// Insert adds text at the caret, without its control characters.
func (b *Buffer) Insert(text string) {
	text = glyph.Plain(text)
	single := utf8.RuneCountInString(text) == 1
	b.Replace(b.caret, b.caret, text)
	if n := len(b.undo); single && b.last == typing && text != " " && n > 1 {
		b.undo[n-2].inserted += len(text) // a word is undone at once
		b.undo = b.undo[:n-1]
	}
	if b.last = other; single {
		b.last = typing
	}
}

// Replace changes the bytes between two offsets, and puts the caret after them.
func (b *Buffer) Replace(from, to int, text string) {
	if from == to && text == "" {
		return
	}
	b.undo = append(b.undo[max(0, len(b.undo)+1-maxUndo):], change{from, len(text), string(b.text[from:to]), b.caret})
	b.text, b.caret = slices.Replace(b.text, from, to, []byte(text)...), from+len(text)
}

func (b *Buffer) revert() {
	if n := len(b.undo); n > 0 {
		c := b.undo[n-1]
		b.text = slices.Replace(b.text, c.at, c.at+c.inserted, []byte(c.removed)...)
		b.caret, b.undo = c.caret, b.undo[:n-1]
	}
}

// kill removes the text between the caret and to. Kills in a row are yanked as one.
func (b *Buffer) kill(to int) {
	from, to := min(b.caret, to), max(b.caret, to)
	switch gone := string(b.text[from:to]); {
	case gone == "":
	case b.last != killing:
		b.killed = gone
	case from < b.caret:
		b.killed = gone + b.killed
	default:
		b.killed += gone
	}
	b.Replace(from, to, "")
}

// runeStart returns the start of the rune that holds offset i.
func (b *Buffer) runeStart(i int) int {
	i = min(max(i, 0), len(b.text))
	for i > 0 && i < len(b.text) && !utf8.RuneStart(b.text[i]) {
		i--
	}
	return i
}

// before returns the start of the character that ends at i.
func (b *Buffer) before(i int) int {
	start := b.runeStart(i - reach)
	for c := range glyph.Clusters(string(b.text[start:i])) {
		if start+len(c) == i {
			break
		}
		start += len(c)
	}
	return start
}

// after returns the end of the character that starts at i.
func (b *Buffer) after(i int) int {
	for c := range glyph.Clusters(string(b.text[i:b.runeStart(i+reach)])) {
		return i + len(c)
	}
	return i
}

func (b *Buffer) lineStart() int { return bytes.LastIndexByte(b.text[:b.caret], '\n') + 1 }

func (b *Buffer) lineEnd() int {
	if i := bytes.IndexByte(b.text[b.caret:], '\n'); i >= 0 {
		return b.caret + i
	}
	return len(b.text)
}

func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

func inField(r rune) bool { return !unicode.IsSpace(r) }

func not(f func(rune) bool) func(rune) bool { return func(r rune) bool { return !f(r) } }

func (b *Buffer) wordStart(in func(rune) bool) int {
	return len(bytes.TrimRightFunc(bytes.TrimRightFunc(b.text[:b.caret], not(in)), in))
}

func (b *Buffer) wordEnd() int {
	return len(b.text) - len(bytes.TrimLeftFunc(bytes.TrimLeftFunc(b.text[b.caret:], not(inWord)), inWord))
}
