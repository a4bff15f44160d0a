package keys

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// modifierNames is in the order that a Chord has them.
var modifierNames = []string{"ctrl", "alt", "shift", "super"}

var keyNames = strings.Fields(`enter tab esc space backspace delete insert up down left right
	home end pgup pgdown f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12`)

// ParseChord reads a key as people write it: "ctrl+q", "Alt-Enter" or "K".
func ParseChord(written string) (Chord, error) {
	held, key := cutModifiers(written)
	name := strings.ToLower(key)
	character := isOneCharacter(key)
	switch {
	case !character && !slices.Contains(keyNames, name):
		return "", fmt.Errorf(`%q is not a key: write ctrl+, alt+ or shift+ and then a character, or a name such as enter, up or f2`, written)
	case character && len(held) == 0:
		return Chord(key), nil
	case character && slices.Equal(held, []string{"shift"}):
		return Chord(strings.ToUpper(key)), nil
	case name == "space" && len(held) == 0:
		return " ", nil
	}

	var chord strings.Builder
	for _, modifier := range modifierNames {
		if slices.Contains(held, modifier) {
			chord.WriteString(modifier + "+")
		}
	}
	chord.WriteString(name)
	return canonical(Chord(chord.String())), nil
}

// cutModifiers splits "Ctrl-Alt-x" into its modifiers, in lower case, and its key.
func cutModifiers(written string) (held []string, key string) {
	for {
		end := strings.IndexAny(written, "+-")
		if end < 0 || end == len(written)-1 {
			return held, written
		}
		modifier := strings.ToLower(written[:end])
		if !slices.Contains(modifierNames, modifier) {
			return held, written
		}
		held = append(held, modifier)
		written = written[end+1:]
	}
}

func isOneCharacter(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return utf8.RuneCountInString(s) == 1 && unicode.IsPrint(r)
}
