package shellhooks

import (
	"fmt"
	"path"
	"strings"

	"lineup/internal/lib/shellword"
)

// This file holds what lineup types into a shell.

// A trigger is what makes a shell at its prompt read a command.
type trigger string

const (
	// triggerKey is Ctrl-Alt-Shift-F12.
	triggerKey trigger = "\x1b[24;8~"
	// triggerLine is for bash without a line editor, or too old for the widget. Each
	// `&& : "$_"` hands $? and $_ on without setting off errexit.
	triggerLine trigger = endKey + killKey + `__lineup_typed $? "$_" && : "$_"; eval -- "$__lineup_text"; ` +
		`__lineup_after "${__lineup_last-}" && : "$_"` + "\n"
)

const (
	recoverKey = "\x1b[24;5~" // Ctrl-F12, which the hooks bind to put a draft back
	endKey     = "\x1b[24;4~" // Alt-Shift-F12, which they bind to go to the end of the line
	killKey    = "\x15"       // Ctrl-U takes a draft off the line
	yankKey    = "\x19"       // Ctrl-Y puts it back
	interrupt  = "\x03"
	syncByte   = "\x1e" // divides what the user typed from what lineup sends
)

// payloadWidth stays under the 1024 bytes that macOS allows a line of input.
const payloadWidth = 900

// payload encodes a command as lines of printable ASCII. Each "+FIELD:" line holds a
// piece of that field, and the last line is "=" and the token.
func payload(c Command, token, newline string) string {
	lines := fieldLines("text", c.Text)
	lines = append(lines, fieldLines("dir", cdArgument(c.Dir))...)
	lines = append(lines, fieldLines("pagers", strings.Join(c.pagers(), " "))...)
	lines = append(lines, fieldLines("kept", strings.Join(c.keptPagers(), " "))...)
	if c.Return {
		lines = append(lines, "+return:")
	}
	if c.needsWatching() {
		lines = append(lines, "+watch:")
	}
	lines = append(lines, "="+token)
	return strings.Join(lines, newline) + newline
}

// emptyPayload tells a shell that there is nothing to run after all.
func emptyPayload(newline string) string { return payload(Command{}, "", newline) }

func fieldLines(name, value string) []string {
	var lines []string
	rest := escape(value)
	for rest != "" {
		n := min(payloadWidth, len(rest))
		lines = append(lines, "+"+name+":"+rest[:n])
		rest = rest[n:]
	}
	return lines
}

// escape encodes text for printf's %b, leaving no byte that a terminal or the payload acts on.
func escape(text string) string {
	var escaped []byte
	for _, b := range []byte(text) {
		printable := ' ' <= b && b <= '~'
		if !printable || strings.ContainsRune(`\=+`, rune(b)) {
			escaped = fmt.Appendf(escaped, `\x%02x`, b)
		} else {
			escaped = append(escaped, b)
		}
	}
	return string(escaped)
}

// cdArgument spells dir so that cd takes it for neither an option nor a name on the CDPATH.
func cdArgument(dir string) string {
	if dir == "" || path.IsAbs(dir) {
		return dir
	}
	return "./" + dir
}

// bootLine has a shell read its start script.
func bootLine(file string) string {
	return " source " + shellword.Quote(file) + "\n"
}
