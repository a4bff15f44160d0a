package session

import (
	"bytes"
	"regexp"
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
	o.raw = append(o.raw, output...)
}

// plain returns the text. A line that is drawn again, such as a progress bar, counts once.
func (o *tail) plain() string {
	var scanner vt.Scanner
	var text []byte
	returned := false // the cursor is back at the start of the last line
	scanner.Feed(newlineMark.ReplaceAll(o.raw, nil))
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
	return string(text)
}

func (o *tail) result(status int) queue.Result {
	text := o.plain()
	cut := o.cut || len(text) > maxOutput
	if text = text[max(0, len(text)-maxOutput):]; cut {
		if _, whole, ok := strings.Cut(text, "\n"); ok && whole != "" {
			text = whole
		}
	}
	return queue.Result{Status: status, Output: strings.ToValidUTF8(text, ""), Cut: cut}
}
