package shell

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"lineup/internal/lib/lazyregexp"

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
var newlineMark = lazyregexp.New(`\x1b\[[0-9;]*m[%#⏎¶](\x1b\[[0-9;]*m)* {20,}\r[^\n]*$`)

// A tail is the end of a command's output.
type tail struct {
	raw     []byte
	dropped bool // its start is no longer in raw
	hidden  bool // some went to the alternate screen, as a pager's does
}

func (t *tail) add(output []byte) {
	if len(t.raw) > 2*maxRaw {
		t.raw = append(t.raw[:0], t.raw[len(t.raw)-maxRaw:]...)
		t.dropped = true
	}
	if len(t.raw) > maxOutput { // grown at once, as each step would leave its copy behind
		t.raw = slices.Grow(t.raw, max(0, 2*maxRaw+maxOutput-len(t.raw)))
	}
	t.raw = append(t.raw, output...)
}

// text returns the last whole lines that fit in maxOutput, and whether there was more.
func (t *tail) text() (text string, cut bool) {
	plain := withoutEscapes(withoutNewlineMark(t.raw))
	lostStart := t.dropped || len(plain) > maxOutput
	plain = plain[max(0, len(plain)-maxOutput):]
	if _, wholeLines, _ := bytes.Cut(plain, []byte{'\n'}); lostStart && len(wholeLines) > 0 {
		plain = wholeLines
	}
	return strings.ToValidUTF8(string(plain), ""), lostStart || t.hidden
}

func withoutNewlineMark(raw []byte) []byte {
	lastLine := bytes.LastIndexByte(raw, '\n') + 1
	if mark := newlineMark.Compiled().FindIndex(raw[lastLine:]); mark != nil {
		return raw[:lastLine+mark[0]]
	}
	return raw
}

// withoutEscapes returns the text in raw. A line that is drawn again, such as a progress
// bar, counts once.
func withoutEscapes(raw []byte) []byte {
	var scanner vt.Scanner
	scanner.Feed(raw)
	text := make([]byte, 0, len(raw))
	returned := false // the cursor is back at the start of the last line
	for t := scanner.Next(); t != nil; t = scanner.Next() {
		toFirstColumn := t.Kind == vt.CSI && t.Function() == vt.CHA && t.Param(0, 1) == 1
		switch control := t.Raw[0]; {
		case t.Kind == vt.Text, control == '\t':
			if returned {
				text = text[:bytes.LastIndexByte(text, '\n')+1]
			}
			text = append(text, t.Raw...)
			returned = false
		case control == '\r', toFirstColumn:
			returned = true
		case control == '\n':
			text = append(text, '\n')
			returned = false
		case control == '\b' && !bytes.HasSuffix(text, []byte{'\n'}):
			_, size := utf8.DecodeLastRune(text)
			text = text[:len(text)-size]
		}
	}
	return text
}
