package keys

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	esc = ansi.ESC
	del = ansi.DEL

	csi = "\x1b["
	ss3 = "\x1bO"

	// A legacy mouse report is this prefix and three bytes of any value.
	legacyMouse       = csi + "M"
	legacyMouseLength = len(legacyMouse) + 3

	// maxSequence is far longer than any CSI that a terminal sends.
	maxSequence = 4096
)

// unfinished is the length that the functions here return when they need more input.
const unfinished = 0

// frame returns the length of the key at the start of p, which is not a paste or a string.
func frame(p []byte) int {
	switch {
	case p[0] != esc:
		return frameRune(p)
	case len(p) == 1:
		return unfinished
	case p[1] == esc:
		return frameDoubleEscape(p)
	case p[1] == '[' || p[1] == 'O':
		return frameCSI(p)
	case len(p) == 2 && opensString(p[1]):
		return unfinished
	}
	n := frameRune(p[1:]) // Alt with a character
	if n == unfinished {
		return unfinished
	}
	return 1 + n
}

func frameRune(p []byte) int {
	if !utf8.FullRune(p) {
		return unfinished
	}
	_, n := utf8.DecodeRune(p)
	return n
}

// frameDoubleEscape tells Alt with an arrow, as macOS terminals send it, from
// an Esc that is followed by something else.
func frameDoubleEscape(p []byte) int {
	switch {
	case len(p) == 2:
		return unfinished
	case p[2] != '[':
		return 1
	case len(p) == 3:
		return unfinished
	case p[3] == 'C' || p[3] == 'D':
		return 4
	}
	return 1
}

func frameCSI(p []byte) int {
	if bytes.HasPrefix(p, []byte(legacyMouse)) {
		if len(p) < legacyMouseLength {
			return unfinished
		}
		return legacyMouseLength
	}
	for i := len(csi); i < len(p); i++ {
		if p[i] < ' ' || p[i] > '~' || i == maxSequence {
			return i
		}
		if p[i] >= '@' {
			return i + 1
		}
	}
	return unfinished
}

// opensString reports whether b, after an Esc, introduces an OSC, a DCS or an APC.
func opensString(b byte) bool { return b == ']' || b == 'P' || b == '_' }

// startsString reports whether p starts with a reply such as a colour. Its first two
// bytes are also Alt with a key, so the third must be one that some reply has.
func startsString(p []byte) bool {
	return len(p) > 2 && p[0] == esc && opensString(p[1]) && strings.ContainsRune("0123456789>!G", rune(p[2]))
}

// frameString returns where the string that p is part of ends.
func frameString(p []byte) int {
	for i, b := range p {
		terminator := b == '\\' && i > 0 && p[i-1] == esc
		if terminator || b == ansi.BEL {
			return i + 1
		}
	}
	return unfinished
}

// framePaste returns where the paste that p is part of ends.
func framePaste(p []byte) int {
	i := bytes.Index(p, []byte(PasteEnd))
	if i < 0 {
		return unfinished
	}
	return i + len(PasteEnd)
}
