package shellhooks

import (
	"encoding/base64"
	"strconv"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"mvdan.cc/sh/v3/syntax"
)

// shim is the function through which the hooks start an agent.
const shim = "__lineup_agent"

// A Call is a shell's request to start an agent. It holds the user's secrets.
type Call struct {
	Args []string
	Env  []string
	// Dir is the shell's physical directory.
	Dir string

	line    string   // the command line, or empty if the shell must wait whatever it is
	guessed bool     // the line is from the history, and may be an earlier one
	alias   string   // the definition of the line's first word
	callers []string // the functions that led to the shim, innermost first
	body    string   // the definition of the first of them
}

// The NUL-terminated fields of an encoded Call. The arguments follow, and then the environment.
const (
	lineField = iota
	guessedField
	aliasField
	callersField
	bodyField
	dirField
	argCountField
	fixedFields
)

func parseCall(encoded string) (Call, bool) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return Call{}, false
	}
	fields := strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
	if len(fields) <= fixedFields {
		return Call{}, false
	}
	rest := fields[fixedFields:]
	argCount, err := strconv.Atoi(fields[argCountField])
	if err != nil || argCount < 1 || argCount > len(rest) {
		return Call{}, false
	}
	return Call{
		Args:    rest[:argCount],
		Env:     rest[argCount:],
		Dir:     fields[dirField],
		line:    fields[lineField],
		guessed: fields[guessedField] != "",
		alias:   fields[aliasField],
		callers: strings.Fields(fields[callersField]),
		body:    fields[bodyField],
	}, true
}

// Whole reports whether the agent is all of its command line, so that nothing
// waits for it or its status. shown is the end of what the screen shows.
func (c Call) Whole(shown string) bool {
	if c.guessed && !strings.HasSuffix(withoutSpaces(shown), withoutSpaces(c.line)) {
		return false
	}
	command := onlyCommand(c.line)
	if command != "" && c.alias != "" {
		command = onlyCommand(c.alias)
	}
	switch len(c.callers) {
	case 0:
		return command == shim
	case 1:
		return command == c.callers[0] && endsWithShim(c.body)
	default:
		return false
	}
}

func withoutSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

var endOfFunction = lazyregexp.New(`^\s*(}|end)?\s*$`)

// endsWithShim reports whether the first line of a function that calls the shim does
// nothing else, and is the function's last.
func endsWithShim(body string) bool {
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		if strings.Contains(line, shim) {
			rest := strings.Join(lines[i+1:], "\n")
			return onlyCommand(line) == shim && endOfFunction.MatchString(rest)
		}
	}
	return false
}

// onlyCommand returns the first word of a line that is one simple command, or "".
func onlyCommand(line string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return ""
	}
	statement := file.Stmts[0]
	if statement.Background || statement.Negated || len(statement.Redirs) > 0 {
		return ""
	}
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return ""
	}
	return call.Args[0].Lit()
}
