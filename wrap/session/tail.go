package session

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"lineup/queue"
	"lineup/wrap/vt"
)

// maxOutput is how much of a command's output a model can be given.
const maxOutput = 16 << 10

// A tail is the end of a command's output, as plain text. A line that is drawn
// again, such as a progress bar, counts once.
type tail struct {
	text     []byte
	cut      bool
	returned bool // the cursor is back at the start of the last line
}

func (o *tail) add(t *vt.Token) {
	switch {
	case t.Kind == vt.Text, t.Kind == vt.Control && t.Final == '\t':
		if o.returned {
			o.text, o.returned = o.text[:bytes.LastIndexByte(o.text, '\n')+1], false
		}
		o.text = append(o.text, t.Raw...)
	case t.Kind == vt.CSI && t.Function() == vt.CHA && t.Param(0, 1) == 1, t.Kind == vt.Control && t.Final == '\r':
		o.returned = true
	case t.Kind == vt.Control && t.Final == '\n':
		o.text, o.returned = append(o.text, '\n'), false
	case t.Kind == vt.Control && t.Final == '\b' && !bytes.HasSuffix(o.text, []byte{'\n'}):
		_, n := utf8.DecodeLastRune(o.text)
		o.text = o.text[:len(o.text)-n]
	}
	if len(o.text) > 4*maxOutput {
		o.text, o.cut = append(o.text[:0], o.text[len(o.text)-2*maxOutput:]...), true
	}
}

// withoutShellsMark leaves out what zsh and fish print after output, to show a missing newline:
// a character, spaces to fill the row, and a return.
func (o *tail) withoutShellsMark() string {
	text := string(o.text)
	if trimmed := strings.TrimRight(text, " "); o.returned {
		_, n := utf8.DecodeLastRuneInString(trimmed)
		if len(text)-len(trimmed) >= minCols-1 {
			return trimmed[:len(trimmed)-n]
		}
	}
	return text
}

func (o *tail) result(status int) queue.Result {
	text, cut := o.withoutShellsMark(), o.cut
	if len(text) > maxOutput {
		text, cut = text[len(text)-maxOutput:], true
		if _, whole, ok := strings.Cut(text, "\n"); ok && whole != "" {
			text = whole
		}
	}
	return queue.Result{Status: status, Output: strings.ToValidUTF8(text, ""), Cut: cut}
}
