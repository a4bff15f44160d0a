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

// maxCharacter is how many bytes from the caret a character's other end is looked for.
const maxCharacter = 256

// A Buffer is text and a caret. Its zero value is empty and ready to use.
type Buffer struct {
	text   []byte
	caret  int
	killed string
	undo   []change
	last   action

	attachments []Attachment
}

// A change is enough to undo one edit.
type change struct {
	at       int // where the edit starts
	inserted int // how many bytes it put there
	removed  string
	caret    int // before the edit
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

// BeforeCaret returns the text before the caret, or about limit bytes at its end.
func (b *Buffer) BeforeCaret(limit int) string {
	return string(b.text[b.runeStart(b.caret-limit):b.caret])
}

// Reset starts afresh with text, keeping only what was last killed.
func (b *Buffer) Reset(text string) {
	*b = Buffer{text: []byte(text), caret: len(text), killed: b.killed, attachments: b.killedAttachments()}
}

// Insert adds text at the caret, without its control characters.
func (b *Buffer) Insert(text string) {
	text = glyph.Plain(text)
	if text == "" {
		return
	}
	b.Replace(b.caret, b.caret, text)
	if utf8.RuneCountInString(text) > 1 {
		b.last = other
		return
	}
	if continuesWord := b.last == typing && text != " "; continuesWord {
		b.joinLastChanges()
	}
	b.last = typing
}

// joinLastChanges makes one change of the last two insertions, so that a word is undone
// at once.
func (b *Buffer) joinLastChanges() {
	last := len(b.undo) - 1
	b.undo[last-1].inserted += b.undo[last].inserted
	b.undo = b.undo[:last]
}

// Replace changes the bytes between two offsets, and puts the caret after them.
func (b *Buffer) Replace(from, to int, text string) {
	if from == to && text == "" {
		return
	}
	if len(b.undo) == maxUndo {
		b.undo = b.undo[1:]
	}
	b.undo = append(b.undo, change{at: from, inserted: len(text), removed: string(b.text[from:to]), caret: b.caret})
	b.text = slices.Replace(b.text, from, to, []byte(text)...)
	b.caret = from + len(text)
}

// revert undoes the last change.
func (b *Buffer) revert() {
	if len(b.undo) == 0 {
		return
	}
	c := b.undo[len(b.undo)-1]
	b.undo = b.undo[:len(b.undo)-1]
	b.text = slices.Replace(b.text, c.at, c.at+c.inserted, []byte(c.removed)...)
	b.caret = c.caret
}

// kill removes the text between the caret and target. Kills in a row are yanked as one.
func (b *Buffer) kill(target int) {
	from := min(b.caret, target)
	to := max(b.caret, target)
	if from == to {
		return
	}
	removed := string(b.text[from:to])
	switch {
	case b.last != killing:
		b.killed = removed
	case target < b.caret:
		b.killed = removed + b.killed
	default:
		b.killed += removed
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
	start := b.runeStart(i - maxCharacter)
	for c := range glyph.Clusters(string(b.text[start:i])) {
		if start+len(c) == i {
			break
		}
		start += len(c)
	}
	start, _ = b.labelAround(start)
	return start
}

// after returns the end of the character that starts at i.
func (b *Buffer) after(i int) int {
	for c := range glyph.Clusters(string(b.text[i:b.runeStart(i+maxCharacter)])) {
		_, end := b.labelAround(i + len(c))
		return end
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

// wordStart returns the start of the word before the caret. in says what a word is made of.
func (b *Buffer) wordStart(in func(rune) bool) int {
	before := bytes.TrimRightFunc(b.text[:b.caret], not(in))
	before = bytes.TrimRightFunc(before, in)
	return len(before)
}

// wordEnd returns the end of the word after the caret.
func (b *Buffer) wordEnd() int {
	after := bytes.TrimLeftFunc(b.text[b.caret:], not(inWord))
	after = bytes.TrimLeftFunc(after, inWord)
	return len(b.text) - len(after)
}
