package locate

import (
	"slices"
	"strings"
)

// Rules say how to find one agent's directory. The zero Rules follow the directory of
// the first process that is not a shell or a package runner.
type Rules struct {
	// Processes are sh patterns for the name of the agent's process.
	Processes []string
	// Records names the session files to read, if any.
	Records Records
	// HomeVariables can move those files.
	HomeVariables []string
	// HomeFlags can too. Each maps to the variable that does the same.
	HomeFlags map[string]string
	// DirFlags set the directory without changing that of the process.
	DirFlags []string
	// ElsewhereArgs start the agent in a directory that only its footer or its records name.
	ElsewhereArgs []string
	Footer        Footer
}

// Records names a format of session files. locate.sh has a function for each.
type Records string

// The formats.
const (
	ClaudeRecords  Records = "claude"
	ClineRecords   Records = "cline"
	CodexRecords   Records = "codex"
	CopilotRecords Records = "copilot"
	KimiRecords    Records = "kimi"
	QwenRecords    Records = "qwen"
)

// ProcessesOf returns the names that an agent's process can have: its own, the one
// that Nix gives a wrapped program, or that of a JavaScript runtime.
func ProcessesOf(name string) []string {
	return []string{name, name + "[-.]*", "." + name + "-*", "node", "node-*", "MainThread", "bun"}
}

// movingCommands are the slash commands with which any of the agents can change directory.
var movingCommands = []string{"/agents", "/cd", "/cwd", "/fork", "/move", "/resume", "/sessions", "/worktree"}

// MayMove reports whether a line can take an agent to another directory. An agent completes
// the start of a command's name, and an empty line stands for one that could not be read.
func MayMove(line string) bool {
	name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return slices.ContainsFunc(movingCommands, func(command string) bool { return strings.HasPrefix(command, name) })
}
