package config

import (
	"fmt"
	"strings"

	"lineup/intercept/keys"
)

const esc = "\x1b"

// encodeKeys returns what a terminal sends for keys such as "ctrl+x enter".
func encodeKeys(names string) (string, error) {
	var sent string
	for name := range strings.FieldsSeq(names) {
		chord, err := keys.ParseChord(name)
		if err != nil {
			return "", err
		}
		encoded, ok := encodeKey(string(chord))
		if !ok {
			return "", fmt.Errorf("lineup cannot send %q: use enter, tab, esc or a letter, with ctrl+ or alt+, or shift+enter", name)
		}
		if before, found := strings.CutSuffix(sent, esc); found {
			sent = before + esc + "[27u" // or it would be read as Alt with the next key
		}
		sent += encoded
	}
	return sent, nil
}

func encodeKey(chord string) (encoded string, ok bool) {
	switch chord {
	case "enter":
		return "\r", true
	case "shift+enter":
		return esc + "[13;2u", true
	case "ctrl+enter":
		return esc + "[13;5u", true
	case "tab":
		return "\t", true
	case "esc":
		return esc, true
	}
	if key, hasAlt := strings.CutPrefix(chord, "alt+"); hasAlt {
		encoded, ok = encodeKey(key)
		return esc + encoded, ok
	}
	letter, hasCtrl := strings.CutPrefix(chord, "ctrl+")
	if len(letter) != 1 || letter < "a" || letter > "z" {
		return "", false
	}
	if hasCtrl {
		return string(letter[0] - 'a' + 1), true
	}
	return letter, true
}
