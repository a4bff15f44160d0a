package shellhooks

import (
	"encoding/hex"
	"strconv"
	"strings"

	"lineup/internal/lib/lazyregexp"
)

// MarkCommand is the private OSC number of the marks. OSC 133 is not used: any
// output can imitate it, and the terminal wants it for itself.
//
// A mark is ESC ] 7373 ; NONCE ; NAME [; ARG]... BEL. This is one command:
//
//	the shell prints               lineup answers
//	ready;TOKEN;STATUS;TRIGGER     the trigger: a bound key, or a typed line
//	ack[;cr]                       the payload: the command and a new token
//	loaded[;private]
//	start, invalid, nodir or more  after more, Ctrl-C
//	cd;STATUS;TARGET               (for each cd or pushd of the command's own)
//	left;PATH                      (the directory in which the command ended)
//	end;TOKEN;STOPPED JOBS[;line]  the sync byte; the shell drops all keys before it
//	drained[;unread]
//	ready;TOKEN;STATUS;TRIGGER
//
// The payload waits for the ack, so it cannot go to some other reader of the
// terminal. bash repeats ready whenever it redraws, so only the token counts.
// A bash whose prompt hook cannot be set prints no dir, and adds ";unhooked" to ready.
//
// The other marks are:
//
//	startup;FILE;EXEC  the start-up file to blame if no prompt comes, and its exec line
//	boot;PATH          the shell will not read its start script: type a line that does
//	hello;SHELL        the hooks have loaded, at the start or after an exec
//	dir;PATH           a new prompt is about to be drawn
//	prompted;PATH      a new prompt has been drawn, and the user's hooks left no chance for dir
//	start, more        outside a handshake: the user is running something
//	recover            send the key that puts the user's draft back
//	part;BASE64        a piece of a Call; launch ends it, and lineup answers
//	answered;BASE64    all that the shell read, up to and with the answer
//
// Paths and other free text are percent-encoded.
const MarkCommand = "7373"

// A mark is one message from the hooks.
type mark struct {
	name string
	args []string
}

// parseMark reads the text of an OSC. It fails unless the text starts with nonce.
func parseMark(body, nonce string) (mark, bool) {
	fields := strings.Split(body, ";")
	if len(fields) < 2 || fields[0] != nonce {
		return mark{}, false
	}
	return mark{name: fields[1], args: fields[2:]}, true
}

// arg returns an argument, or "" if the mark has too few.
func (m mark) arg(i int) string {
	if i >= len(m.args) {
		return ""
	}
	return m.args[i]
}

var percentCode = lazyregexp.New(`%[[:xdigit:]]{2}`)

// text decodes a percent-encoded argument.
func (m mark) text(i int) string {
	return percentCode.Compiled().ReplaceAllStringFunc(m.arg(i), func(code string) string {
		decoded, _ := hex.DecodeString(code[1:]) // the pattern has checked the digits
		return string(decoded)
	})
}

// status returns an argument that is an exit status, or NoStatus.
func (m mark) status(i int) int {
	status, err := strconv.Atoi(m.arg(i))
	if err != nil {
		return NoStatus
	}
	return status
}
