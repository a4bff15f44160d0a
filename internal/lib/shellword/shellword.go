// Package shellword quotes text so that sh, bash, zsh and fish all read it as the same word.
package shellword

import (
	"strings"

	"lineup/internal/lib/lazyregexp"
)

var (
	// Fish reads a backslash even in single quotes, so backslashes go outside them.
	inSingleQuotes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)
	plain          = lazyregexp.New(`^[\w./-]+$`)
)

// Quote returns text in single quotes.
func Quote(text string) string { return "'" + Escape(text) + "'" }

// Escape returns text for a place that is in single quotes already.
func Escape(text string) string { return inSingleQuotes.Replace(text) }

// QuoteIfNeeded is Quote for a command that the user will read. It leaves a plain word as it is.
func QuoteIfNeeded(text string) string {
	if plain.MatchString(text) {
		return text
	}
	return Quote(text)
}
