package keys

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ParseChord reads a key as people write it: "ctrl+q", "Alt-Enter" or "K".
func ParseChord(written string) (Chord, error) {
	modifier := regexp.MustCompile(`(?i)^(ctrl|alt|shift|super)[+-](.+)$`)
	named := regexp.MustCompile(`(?i)^(enter|tab|esc|space|backspace|delete|insert|up|down|left|right|home|end|pgup|pgdown|f[1-9]|f1[0-2])$`)
	var held []string
	key := written
	for m := modifier.FindStringSubmatch(key); m != nil; m = modifier.FindStringSubmatch(key) {
		held, key = append(held, strings.ToLower(m[1])), m[2]
	}
	r, size := utf8.DecodeRuneInString(key)
	single := size == len(key) && unicode.IsPrint(r) && key != ""
	switch {
	case !single && !named.MatchString(key):
		return "", fmt.Errorf(`%q is not a key: write ctrl+, alt+ or shift+ and then a character, or a name such as enter, up or f2`, written)
	case single && len(held) == 0:
		return Chord(key), nil
	case single && slices.Equal(held, []string{"shift"}):
		return Chord(strings.ToUpper(key)), nil
	case len(held) == 0 && strings.EqualFold(key, "space"):
		return " ", nil
	}
	order := slices.DeleteFunc([]string{"ctrl", "alt", "shift", "super"}, func(m string) bool { return !slices.Contains(held, m) })
	chord := Chord(strings.Join(append(order, strings.ToLower(key)), "+"))
	if same, ok := sameInLegacy[chord]; ok {
		return same, nil
	}
	return chord, nil
}
