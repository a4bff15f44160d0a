package shellhooks

import (
	"encoding/base64"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// shim is the function through which the hooks start an agent.
	shim = "__lineup_agent"
	// maxCall is more than any system allows for arguments and environment.
	maxCall = 8 << 20
)

// A Call is a shell's request to start an agent. It holds the user's secrets.
type Call struct {
	Args, Env []string
	Dir       string

	line    string
	guessed bool     // the line is from the history, and may be an earlier one
	alias   string   // the definition of the line's first word
	callers []string // the functions that led to the shim, innermost first
	body    string   // the first of them
}

func parseCall(encoded string) (c Call, ok bool) {
	const fixed = 7
	data, err := base64.StdEncoding.DecodeString(encoded)
	fields := strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
	if err != nil || len(fields) <= fixed {
		return c, false
	}
	n, err := strconv.Atoi(fields[fixed-1])
	if err != nil || n < 1 || fixed+n > len(fields) {
		return c, false
	}
	return Call{
		line: fields[0], guessed: fields[1] != "", alias: fields[2], callers: strings.Fields(fields[3]), body: fields[4],
		Dir: fields[5], Args: fields[fixed : fixed+n], Env: fields[fixed+n:],
	}, true
}

// Whole reports whether the agent is all of its command line, so that nothing
// waits for it or its status. shown is the end of what the screen shows.
func (c Call) Whole(shown string) bool {
	squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }
	if c.guessed && !strings.HasSuffix(squeeze(shown), squeeze(c.line)) {
		return false
	}
	word := onlyCommand(c.line)
	if c.alias != "" && word != "" {
		word = onlyCommand(c.alias)
	}
	if len(c.callers) == 0 {
		return word == shim
	}
	start := strings.Index(c.body, shim)
	last, rest, _ := strings.Cut(c.body[strings.LastIndexByte(c.body[:max(start, 0)], '\n')+1:], "\n")
	return len(c.callers) == 1 && word == c.callers[0] && onlyCommand(last) == shim && endOfFunction.MatchString(rest)
}

var endOfFunction = regexp.MustCompile(`^\s*(}|end)?\s*$`)

// onlyCommand returns the first word of a line that is one simple command.
func onlyCommand(line string) string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return ""
	}
	s := file.Stmts[0]
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 && !s.Background && !s.Negated && s.Redirs == nil {
		return call.Args[0].Lit()
	}
	return ""
}
