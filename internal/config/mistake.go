package config

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A mistake is what is wrong with a file, and where: at a line or, if that is 0, at a key.
type mistake struct {
	line    int
	key     []string
	message string
}

const (
	booleanHint = "write true or false, without quotes and in lower case"
	keyHint     = `write a key in quotes, as in "ctrl+q", or a list of them, or [] for none`
	patternHint = `write a regular expression in single quotes, as in '>>> '`
)

// hints say what to write for each setting outside the tables.
var hints = map[string]string{
	"auto_queue":        booleanHint,
	"queue_word":        `write a slash and one word other than gate, as in "/later", or false for none`,
	"queue_commands":    booleanHint,
	"panel":             booleanHint,
	"panel_height":      fmt.Sprintf("write a whole number from %d to %d, without quotes", minPanelHeight, maxPanelHeight),
	"log":               booleanHint,
	"wait_on_limit":     booleanHint,
	"pause_on_question": `write "auto", "always" or "never"`,
	"notify":            `write "auto", "osc9", "osc777", "bell" or "off"`,
	"notify_command":    `write one command in quotes, as in "notify-send --urgency=low"`,
	"safe_scrollback":   booleanHint,
}

// hintFor says what to write for a key that exists.
func hintFor(key []string) string {
	switch table := strings.ToLower(key[0]); {
	case table == "keys" && len(key) == 1:
		return "write [keys] on a line of its own, with the keys below it"
	case table == "keys":
		return keyHint
	case table == "agents" && len(key) < 3:
		return "write [agents.NAME] on a line of its own, with its settings below it"
	case table == "agents":
		return agentHint(key[2])
	case table == "immediate_commands":
		return `write a list for each agent under [immediate_commands], as in claude = ["/btw", "/cost"]`
	default:
		return hints[table]
	}
}

func badValue(key ...string) *mistake {
	return mistakeAt(hintFor(key), key...)
}

func mistakeAt(problem string, key ...string) *mistake {
	return &mistake{key: key, message: strings.Join(key, ".") + ": " + problem}
}

func unknownSetting(key ...string) *mistake {
	return &mistake{key: key, message: fmt.Sprintf("there is no setting %q: %s", strings.Join(key, "."), suggest(key))}
}

// lineIn returns the mistake's line. The decoder does not say where a value came from,
// so this finds the longest start of the text that is valid and does not have the key.
func (m *mistake) lineIn(text string) int {
	if m.line != 0 {
		return m.line
	}
	lines := strings.SplitAfter(text, "\n")
	linesBefore := 0
	for n := 1; n <= len(lines); n++ {
		var document map[string]any
		err := toml.Unmarshal([]byte(strings.Join(lines[:n], "")), &document)
		if err != nil {
			continue // it ends inside a value
		}
		if hasKey(document, m.key) {
			break
		}
		linesBefore = n
	}
	return min(linesBefore+1, len(lines))
}

// hasKey ignores case, as the decoder does.
func hasKey(table map[string]any, key []string) bool {
	if len(key) == 0 {
		return true
	}
	for name, value := range table {
		inner, _ := value.(map[string]any)
		if strings.EqualFold(name, key[0]) && hasKey(inner, key[1:]) {
			return true
		}
	}
	return false
}
