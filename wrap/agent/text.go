package agent

import (
	"slices"
	"strings"

	"lineup/intercept/keys"
)

func paste(text string) string { return keys.PasteStart + text + keys.PasteEnd }

// padded keeps an editor from acting on the ends of a prompt: a leading ! would
// run it in a shell, and a final @word or backslash would take the Enter.
func padded(text string) string {
	if strings.HasPrefix(text, "!") {
		text = " " + text
	}
	return text + " "
}

func pasteThenEnter(text string) (string, string) { return paste(padded(text)), "\r" }

// pasteJoined is for editors that trim a prompt before they look for a !. The
// word joiner is not white space, and does not show.
func pasteJoined(text string) (string, string) {
	if strings.HasPrefix(strings.TrimSpace(text), "!") {
		text = "\u2060" + text
	}
	return pasteThenEnter(text)
}

// pasteClosed leaves the caret on a row below a slash command, for editors in which
// Enter would otherwise pick from a list of completions, and maybe a stale one.
func pasteClosed(text string) (string, string) {
	if slashWord(text) != "" {
		return paste(text + "\n"), "\r"
	}
	return pasteThenEnter(text)
}

// unbracketed returns text for a program that would take each line, and each
// tab, for a key.
func unbracketed(text string) string { return strings.NewReplacer("\n", " ", "\t", " ").Replace(text) }

// slashWord returns the command that text starts with, if any. A path is not one.
func slashWord(text string) string {
	word := strings.TrimSpace(text)
	if end := strings.IndexAny(word, " \t\n"); end >= 0 {
		word = word[:end]
	}
	if strings.LastIndexByte(word, '/') != 0 {
		return ""
	}
	return word
}

func compacts(word string) bool {
	return slices.Contains([]string{"/compact", "/compress", "/summarize"}, word)
}

// StartsAfresh reports whether a prompt ends the conversation and begins another.
func StartsAfresh(text string) bool {
	return slices.Contains([]string{"/clear", "/new", "/reset"}, slashWord(text))
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
