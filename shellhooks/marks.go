package shellhooks

import (
	"fmt"
	"strings"
)

// MarkCommand is the private OSC number of the marks. OSC 133 is not used: any
// output can imitate it, and the terminal wants it for itself.
//
// A mark is ESC ] 7373 ; NONCE ; NAME [; ARG]... BEL, and a command goes so:
//
//	shell                          lineup
//	ready;TOKEN;STATUS;TRIGGER     the trigger: a bound key, or a typed line
//	ack                            the payload: the command and a new token
//	loaded
//	start, invalid or more         on more, Ctrl-C
//	end;TOKEN;STOPPED JOBS         the sync byte; the shell drops all before it
//	drained[;unread]
//	ready;TOKEN;STATUS;TRIGGER
//
// The payload waits for the ack, so it cannot go to some other reader of the
// terminal. bash repeats ready whenever it redraws, so only the token counts.
//
// The other marks are:
//
//	hello;SHELL    the hooks have loaded, at the start or after an exec
//	dir;PATH       a new prompt is about to be drawn
//	start, more    outside a handshake: the user is running something
//	recover        send the key that puts the user's draft back
//	part;BASE64    a piece of a Call; launch ends it, and lineup answers
//	answered;BASE64 all that the shell read, up to and with the answer
const MarkCommand = "7373"

const (
	// triggerKey is Ctrl-Alt-Shift-F12.
	triggerKey = "\x1b[24;8~"
	// triggerLine is for bash without a line editor, or too old for the widget.
	// Ctrl-U first takes any draft off the line, and yankKey puts it back.
	triggerLine = "\x15__lineup_typed $?; eval -- \"$__lineup_text\"; __lineup_after\n"
	recoverKey  = "\x1b[24;5~"
	syncByte    = "\x1e"
	yankKey     = "\x19"
	interrupt   = "\x03"

	// payloadLine stays under the 1024 bytes that macOS allows a line of input.
	payloadLine = 900
)

// payload encodes a command as lines of printable ASCII: "+" and a piece of it,
// and at last "=" and the token. No token means that there is nothing to run.
func payload(command, token, newline string) string {
	var escaped []byte
	for _, b := range []byte(command) {
		if b < ' ' || b > '~' || b == '\\' || b == '=' || b == '+' {
			escaped = fmt.Appendf(escaped, `\x%02x`, b)
		} else {
			escaped = append(escaped, b)
		}
	}
	var out strings.Builder
	for ; len(escaped) > 0; escaped = escaped[min(payloadLine, len(escaped)):] {
		fmt.Fprintf(&out, "+%s%s", escaped[:min(payloadLine, len(escaped))], newline)
	}
	return out.String() + "=" + token + newline
}
