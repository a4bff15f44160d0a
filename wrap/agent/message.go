package agent

import (
	"encoding/json"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/glyph"
)

// A message has at most maxMessageRunes. Of a longer one, up to maxResetRunes go to the
// part that says when a usage limit resets.
const (
	maxMessageRunes = 300
	maxResetRunes   = 100
)

var (
	// resetPhrase starts the part of a message that says when a usage limit ends.
	resetPhrase = lazyregexp.New(`(?i)(reset|try again|retry)[^.\d]{0,30}\d`)
	// errorBody matches a model's response that an agent quotes whole. Its group is the
	// JSON string of the message.
	errorBody = lazyregexp.New(`\{.*"message": ?("(?:[^"\\]|\\.)*").*\}`)
)

// ErrorMessage returns the agent's own message for the last turn that ended as
// queue.Failed, as one short line that is safe to show. It is empty if there was none.
func (a *Agent) ErrorMessage() string {
	return a.errorMessage
}

func tidyMessage(message string) string {
	words := strings.Fields(glyph.Inert(unwrapJSON(message)))
	return shorten(strings.Join(words, " "))
}

// unwrapJSON replaces a quoted response with the message in it, unless that would lose
// a reset time.
func unwrapJSON(message string) string {
	groups := errorBody.FindStringSubmatch(message)
	if groups == nil {
		return message
	}
	var inner string
	err := json.Unmarshal([]byte(groups[1]), &inner)
	if err != nil {
		return message
	}
	unwrapped := strings.Replace(message, groups[0], inner, 1)
	if resetPhrase.MatchString(message) && !resetPhrase.MatchString(unwrapped) {
		return message
	}
	return unwrapped
}

// shorten cuts the end off a long message, or else the middle if the reset time is there.
func shorten(message string) string {
	plainCut := cut(message, maxMessageRunes)
	at := resetPhrase.FindStringIndex(message)
	if plainCut == message || at == nil {
		return plainCut
	}
	reset := cut(message[at[0]:], maxResetRunes)
	if strings.Contains(plainCut, strings.TrimSuffix(reset, "…")) {
		return plainCut
	}
	return cut(message[:at[0]], maxMessageRunes-maxResetRunes) + reset
}

// cut counts runes and not cells, because marks of no width would have no bound.
func cut(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	return string(runes[:limit-1]) + "…"
}
