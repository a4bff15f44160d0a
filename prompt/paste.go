package prompt

import (
	"fmt"
	"strings"

	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
	"lineup/prompt/editor"
	"lineup/queue/row"
)

// A paste with more lines or bytes than these shows as a label.
const (
	maxShownPasteLines = 5
	maxShownPasteBytes = 1000
)

// paste adds pasted text. A long one is folded into a label, unless it is a command: the
// user should see what is going to run.
func (p *Panel) paste(f *field, k keys.Key) {
	text := glyph.Plain(k.Text)
	if start, found := f.pasteBeforeCaret(); found && k.Continues() {
		f.Replace(f.Caret()-len(start.Label), f.Caret(), "")
		f.foldPaste(start.Text + text)
		return
	}
	isLong := lineCount(text) > maxShownPasteLines || len(text) > maxShownPasteBytes
	if isLong && !p.wouldBeCommand(f, text) {
		f.foldPaste(text)
		return
	}
	f.insert(text)
}

// wouldBeCommand reports whether a field would hold a command, with text added at its caret.
func (p *Panel) wouldBeCommand(f *field, text string) bool {
	typed := row.Row{Kind: f.kind, Text: f.String()[:f.Caret()] + text}
	startsWithBang := f.Caret() == 0 && row.Typed(text).Kind == row.Command
	_, isCommand := p.syntax().CommandOffset(typed)
	return isCommand || startsWithBang
}

func (f *field) foldPaste(text string) {
	size := count(lineCount(text), "line")
	if lineCount(text) == 1 {
		size = count(len([]rune(text)), "character")
	}
	start := f.freeLabel("[Paste %d:")
	f.Attach(editor.Attachment{Label: start + " " + size + "]", Text: text})
}

// freeLabel fills in format with the lowest number that makes a new label, or the start of one.
func (f *field) freeLabel(format string) string {
	for n := 1; ; n++ {
		if label := fmt.Sprintf(format, n); !f.InUse(label) {
			return label
		}
	}
}

func (f *field) pasteBeforeCaret() (editor.Attachment, bool) {
	a, found := f.AttachedBeforeCaret()
	return a, found && a.File == ""
}

// unfoldPaste puts the text of the paste before the caret in place of its label.
func (f *field) unfoldPaste() (unfolded bool) {
	a, found := f.pasteBeforeCaret()
	if found {
		f.Replace(f.Caret()-len(a.Label), f.Caret(), a.Text)
	}
	return found
}

func lineCount(text string) int { return strings.Count(strings.TrimRight(text, "\n"), "\n") + 1 }

// markLabels gives the labels of a field's attachments a style of their own.
func markLabels(lines []line, attachments []editor.Attachment) {
	for _, a := range attachments {
		for y, l := range lines {
			lines[y] = l.mark(a.Label, blue)
		}
	}
}

// mark gives a style to each place where the user's text holds word.
func (l line) mark(word string, look style) line {
	var marked line
	for _, s := range l {
		for !s.own && strings.Contains(s.text, word) {
			before, after, _ := strings.Cut(s.text, word)
			marked = append(marked, theirs(before, s.style), theirs(word, look))
			s.text = after
		}
		marked = append(marked, s)
	}
	return marked
}
