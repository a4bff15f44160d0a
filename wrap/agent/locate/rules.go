package locate

import "regexp"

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

// For returns the rules for the agent with this name, or else the zero Rules.
func For(agentName string) Rules {
	switch agentName {
	case "claude":
		// It changes directory for --worktree, EnterWorktree and /cd, but not for a cd
		// in a tool. The installed program is a file named for its version.
		return Rules{
			Processes:     append(processesOf("claude"), "[0-9]*.[0-9]*.[0-9]*"),
			Records:       ClaudeRecords,
			HomeVariables: []string{"CLAUDE_CONFIG_DIR"},
		}
	case "codex":
		// It never changes directory, and on the shared daemon no file says which
		// session a terminal shows. The user can take the path out of the footer.
		return Rules{
			Processes:     processesOf("codex"),
			Records:       CodexRecords,
			HomeVariables: []string{"CODEX_HOME"},
			DirFlags:      []string{"-C", "--cd"},
			ElsewhereArgs: []string{"--worktree", "--remote", "resume", "fork", "agents"},
			Footer:        Footer{Role: First, Path: regexp.MustCompile(`(?m)(?:^ +|· )([/~][^·]*)`)},
		}
	case "copilot":
		// It changes directory for -C only, and can have several sessions open.
		return Rules{
			Processes:     processesOf("copilot"),
			Records:       CopilotRecords,
			HomeVariables: []string{"COPILOT_HOME"},
			Footer: Footer{
				Role:     First,
				Above:    true,
				Path:     regexp.MustCompile(`(?m)^ ([/~]\S*(?: \S+)*).*\n.*\z`),
				Suffixes: []string{" ["},
			},
		}
	case "gemini":
		// It changes directory for --worktree, and resumes only this directory's sessions.
		return Rules{Processes: processesOf("gemini")}
	case "opencode":
		// It changes directory for its path argument, but not for a resumed or moved session.
		// The path wraps in a column, with other text two or more spaces to its right.
		const nextRow = `(?:.*\n +(\S+(?: \S+)*))?`
		return Rules{
			Processes: processesOf("opencode"),
			Footer: Footer{
				Role:     Only,
				Path:     regexp.MustCompile(`(?m)^ +([/~]\S*(?: \S+)*)` + nextRow + nextRow),
				Suffixes: []string{":"},
			},
		}
	case "pi":
		// It runs a resumed session in that session's directory, without changing its own.
		return Rules{
			Processes: processesOf("pi"),
			Footer: Footer{
				Role:     Only,
				Path:     regexp.MustCompile(`(?m)^([/~].*)`),
				Suffixes: []string{" (", " •"},
			},
		}
	case "qwen":
		// It changes directory for --worktree and /cd, but not for enter_worktree.
		return Rules{
			Processes:     processesOf("qwen"),
			Records:       QwenRecords,
			HomeVariables: []string{"QWEN_HOME", "QWEN_RUNTIME_DIR"},
		}
	}
	return Rules{}
}

// processesOf returns the names that an agent's process can have: its own, the one
// that Nix gives a wrapped program, or that of a JavaScript runtime.
func processesOf(name string) []string {
	return []string{name, name + "[-.]*", "." + name + "-*", "node", "node-*", "MainThread", "bun"}
}
