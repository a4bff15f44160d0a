// Package images holds the rules for the images that a prompt can carry.
//
// An image is kept as a copy, which is named after its contents. A prompt refers to it by
// a mark in its text, so the image goes wherever the text goes: through an edit, the
// history, a saved queue. People see a label, [Image 1], in the mark's place.
package images

import (
	"fmt"
	"slices"
	"strings"
)

const (
	markStart = "{{image:"
	markEnd   = "}}"
)

// Label returns what people see of a prompt's nth image.
func Label(n int) string { return fmt.Sprintf("[Image %d]", n) }

// Mark returns what stands for the image in a prompt's text.
func (n Name) Mark() string { return markStart + string(n) + markEnd }

// In returns the images that text refers to, each once, in order.
func In(text string) []Name {
	var names []Name
	Replace(text, func(name Name) string {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		return ""
	})
	return names
}

// Replace returns text with something else in place of each mark.
func Replace(text string, with func(Name) string) string {
	if !strings.Contains(text, markStart) {
		return text
	}
	parts := strings.Split(text, markStart)
	var replaced strings.Builder
	replaced.WriteString(parts[0])
	for _, part := range parts[1:] {
		name, rest, closed := strings.Cut(part, markEnd)
		if closed && Name(name).Valid() {
			replaced.WriteString(with(Name(name)) + rest)
		} else {
			replaced.WriteString(markStart + part)
		}
	}
	return replaced.String()
}

// Labelled returns text as people see it. It then refers to no image.
func Labelled(text string) string {
	numbers := map[Name]int{}
	return Replace(text, func(name Name) string {
		if numbers[name] == 0 {
			numbers[name] = len(numbers) + 1
		}
		return Label(numbers[name])
	})
}

// Relink returns the new text of a prompt. If that names the old text's images by their
// labels, as someone who retypes it would, it gets their marks.
func Relink(text, old string) string {
	if len(In(text)) > 0 {
		return text
	}
	for i, name := range In(old) {
		label := Label(i + 1)
		if !strings.Contains(old, label) {
			text = strings.ReplaceAll(text, label, name.Mark())
		}
	}
	return text
}
