package session

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"lineup/queue"
	"lineup/wrap/vt"
)

const (
	// maxOutput is how much of a command's output a model can be given.
	maxOutput = 16 << 10
	// maxRaw is how much is kept to get that from, with its colours.
	maxRaw = 4 * maxOutput
)

// newlineMark is how zsh and fish show that output did not end in a newline: a
// character in a style of its own, spaces to the edge, and a return.
var newlineMark = regexp.MustCompile(`\x1b\[[0-9;]*m[%#⏎¶](\x1b\[[0-9;]*m)* {20,}\r[^\n]*$`)

// A tail is the end of a command's output.
type tail struct {
	raw []byte
	cut bool
}

func (o *tail) add(output []byte) {
	if len(o.raw) > 2*maxRaw {
		o.raw, o.cut = append(o.raw[:0], o.raw[len(o.raw)-maxRaw:]...), true
	}
	if len(o.raw) > maxOutput {
		o.raw = slices.Grow(o.raw, max(0, 2*maxRaw+maxOutput-len(o.raw))) // at once, as each step would leave its copy behind
	}
	o.raw = append(o.raw, output...)
}

func (o *tail) unmarked() []byte {
	last := bytes.LastIndexByte(o.raw, '\n') + 1
	if mark := newlineMark.FindIndex(o.raw[last:]); mark != nil {
		return o.raw[:last+mark[0]]
	}
	return o.raw
}

// plain returns the text. A line that is drawn again, such as a progress bar, counts once.
func (o *tail) plain() []byte {
	var scanner vt.Scanner
	text := make([]byte, 0, len(o.raw))
	returned := false // the cursor is back at the start of the last line
	scanner.Feed(o.unmarked())
	for t := scanner.Next(); t != nil; t = scanner.Next() {
		switch control := t.Raw[0]; {
		case t.Kind == vt.Text, control == '\t':
			if returned {
				text, returned = text[:bytes.LastIndexByte(text, '\n')+1], false
			}
			text = append(text, t.Raw...)
		case t.Kind == vt.CSI && t.Function() == vt.CHA && t.Param(0, 1) == 1, control == '\r':
			returned = true
		case control == '\n':
			text, returned = append(text, '\n'), false
		case control == '\b' && !bytes.HasSuffix(text, []byte{'\n'}):
			_, n := utf8.DecodeLastRune(text)
			text = text[:len(text)-n]
		}
	}
	return text
}

func (o *tail) result(status int) queue.Result {
	text := o.plain()
	cut := o.cut || len(text) > maxOutput
	if text = text[max(0, len(text)-maxOutput):]; cut {
		if _, whole, _ := bytes.Cut(text, []byte{'\n'}); len(whole) > 0 {
			text = whole
		}
	}
	return queue.Result{Status: status, Output: strings.ToValidUTF8(string(text), ""), Cut: cut}
}
