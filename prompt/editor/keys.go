package editor

import "lineup/intercept/keys"

// Press carries out an editing key, and reports whether chord is one.
func (b *Buffer) Press(chord keys.Chord) bool {
	if to, ok := b.motion(chord); ok {
		b.caret = b.pastLabel(to)
		b.last = other
		return true
	}
	if to, ok := b.killTo(chord); ok {
		b.kill(b.pastLabel(to))
		b.last = killing
		return true
	}
	switch chord {
	case "backspace", "ctrl+h":
		b.Replace(b.before(b.caret), b.caret, "")
	case "delete", "ctrl+d":
		b.Replace(b.caret, b.after(b.caret), "")
	case "shift+enter", "alt+enter", "ctrl+j":
		b.Replace(b.caret, b.caret, "\n")
	case "ctrl+y":
		b.Replace(b.caret, b.caret, b.killed)
	case "ctrl+t":
		b.transpose()
	case "ctrl+_":
		b.revert()
	default:
		return false
	}
	b.last = other
	return true
}

// motion returns where chord takes the caret, if it is a key that moves it.
func (b *Buffer) motion(chord keys.Chord) (to int, ok bool) {
	switch chord {
	case "left", "ctrl+b":
		return b.before(b.caret), true
	case "right", "ctrl+f":
		return b.after(b.caret), true
	case "alt+b", "alt+left", "ctrl+left":
		return b.wordStart(inWord), true
	case "alt+f", "alt+right", "ctrl+right":
		return b.wordEnd(), true
	case "home", "ctrl+a":
		return b.lineStart(), true
	case "end", "ctrl+e":
		return b.lineEnd(), true
	case "ctrl+home":
		return 0, true
	case "ctrl+end":
		return len(b.text), true
	}
	return 0, false
}

// killTo returns how far from the caret chord kills, if it is a key that does.
func (b *Buffer) killTo(chord keys.Chord) (to int, ok bool) {
	switch chord {
	case "ctrl+u":
		return min(b.lineStart(), b.before(b.caret)), true
	case "ctrl+k":
		return max(b.lineEnd(), b.after(b.caret)), true
	case "ctrl+w":
		return b.wordStart(inField), true
	case "alt+backspace", "ctrl+backspace":
		return b.wordStart(inWord), true
	case "alt+d", "ctrl+delete":
		return b.wordEnd(), true
	}
	return 0, false
}

// transpose swaps the characters around the caret, or the last two of a line.
func (b *Buffer) transpose() {
	middle := b.caret
	if middle == b.lineEnd() {
		middle = b.before(middle)
	}
	from := b.before(middle)
	to := b.after(middle)
	if from < middle {
		b.Replace(from, to, string(b.text[middle:to])+string(b.text[from:middle]))
	}
}
