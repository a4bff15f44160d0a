package editor

import (
	"bytes"
	"slices"
	"strings"
)

// An Attachment is something that shows in the text only as a label, such as a long paste.
// The label is one character to every key: the caret never rests in it, and it is deleted
// whole. Wherever it turns up again, by an undo or a yank, it means the same.
type Attachment struct {
	Label string
	// Text is what takes the label's place in Expanded. It is the label itself for
	// something that is not text.
	Text string
	// File names what is attached, if that is not text.
	File string
}

// Attach inserts an attachment's label at the caret. The label must not be InUse.
func (b *Buffer) Attach(a Attachment) {
	b.Declare(a)
	b.Replace(b.caret, b.caret, a.Label)
	b.last = other
}

// Declare says what a label means that is in the text already, as after a Reset.
func (b *Buffer) Declare(a Attachment) {
	b.attachments = slices.DeleteFunc(b.attachments, func(old Attachment) bool { return old.Label == a.Label })
	b.attachments = append(b.attachments, a)
}

// InUse reports whether any label starts so, or anything in the text could be taken for one.
func (b *Buffer) InUse(start string) bool {
	labelled := slices.ContainsFunc(b.attachments, func(a Attachment) bool { return strings.HasPrefix(a.Label, start) })
	return labelled || b.holds(start)
}

func (b *Buffer) holds(text string) bool { return bytes.Contains(b.text, []byte(text)) }

// Attachments returns those whose labels are in the text, in the order that they were made.
func (b *Buffer) Attachments() []Attachment {
	return slices.DeleteFunc(slices.Clone(b.attachments), func(a Attachment) bool { return !b.holds(a.Label) })
}

// Expanded returns the text, with each attachment's in place of its label.
func (b *Buffer) Expanded() string {
	if len(b.attachments) == 0 {
		return b.String()
	}
	var pairs []string
	for _, a := range b.attachments {
		pairs = append(pairs, a.Label, a.Text)
	}
	return strings.NewReplacer(pairs...).Replace(b.String())
}

// AttachedBeforeCaret returns the attachment whose label ends at the caret.
func (b *Buffer) AttachedBeforeCaret() (Attachment, bool) {
	for _, a := range b.attachments {
		if bytes.HasSuffix(b.text[:b.caret], []byte(a.Label)) {
			return a, true
		}
	}
	return Attachment{}, false
}

// killedAttachments returns those that a yank could bring back.
func (b *Buffer) killedAttachments() []Attachment {
	return slices.DeleteFunc(slices.Clone(b.attachments), func(a Attachment) bool { return !strings.Contains(b.killed, a.Label) })
}

// labelAround returns the ends of the label that offset i is inside. If there is none, both are i.
func (b *Buffer) labelAround(i int) (from, to int) {
	for _, a := range b.attachments {
		reach := len(a.Label) - 1
		start := max(0, i-reach)
		nearby := b.text[start:min(len(b.text), i+reach)]
		if at := bytes.Index(nearby, []byte(a.Label)); at >= 0 {
			return start + at, start + at + len(a.Label)
		}
	}
	return i, i
}

// pastLabel returns target or, if that is inside a label, its far end as seen from the caret.
func (b *Buffer) pastLabel(target int) int {
	from, to := b.labelAround(target)
	if target < b.caret {
		return from
	}
	return to
}
