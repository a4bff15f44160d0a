package intercept

import (
	"unicode"
	"unicode/utf8"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
)

// This file tells a letter that is an order on the rows from the first letter of a sentence.
// "d" deletes a row, but "do the docs next" must not.

func (r *Router) decideOnRows(backlog []keys.Key) Verdict {
	first := backlog[0]
	action := r.keymap.Action(keymap.OnRows, first.Chord)
	if !isLetter(first) || action == keymap.None || action.Moves() {
		return ToPanel
	}
	last := first
	for _, next := range backlog[1:] {
		switch {
		case next.Kind == keys.Release:
		case next.At.Sub(last.At) >= keymap.WordGap:
			return ToPanel
		case next.Chord == first.Chord:
			last = next
		case continuesWord(action, next, r.keymap.Action(keymap.OnRows, next.Chord)):
			return ToInput
		default:
			return ToPanel
		}
	}
	if !r.clock.ElapsedOrWake(last.At, keymap.WordGap) {
		return Wait
	}
	return ToPanel
}

// continuesWord reports whether next makes a word of the letter of an action.
func continuesWord(action keymap.Action, next keys.Key, nextAction keymap.Action) bool {
	if next.Text == " " {
		return action != keymap.Edit // that adds a word to the row
	}
	return isLetter(next) && !nextAction.Moves()
}

func isLetter(k keys.Key) bool {
	r, _ := utf8.DecodeRuneInString(k.Text)
	return k.Kind == keys.Text && unicode.IsLetter(r)
}
