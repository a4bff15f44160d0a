package locate

// Rules say how to find one agent's directory. The zero Rules follow the directory of
// the first process that is not a shell or a package runner.
type Rules struct {
	// Processes are sh patterns for the name of the agent's process.
	Processes []string
	// Records names the session files to read, if any.
	Records Records
	// HomeVariables can move those files.
	HomeVariables []string
	// DirFlags set the directory without changing that of the process.
	DirFlags []string
	// ElsewhereArgs start the agent in a directory that only its footer names.
	ElsewhereArgs []string
	Footer        Footer
}

// Records names a format of session files. locate.sh has a function for each.
type Records string

// The formats.
const (
	ClaudeRecords  Records = "claude"
	CodexRecords   Records = "codex"
	CopilotRecords Records = "copilot"
	QwenRecords    Records = "qwen"
)

// ProcessesOf returns the names that an agent's process can have: its own, the one
// that Nix gives a wrapped program, or that of a JavaScript runtime.
func ProcessesOf(name string) []string {
	return []string{name, name + "[-.]*", "." + name + "-*", "node", "node-*", "MainThread", "bun"}
}
