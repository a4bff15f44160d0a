package profile

import (
	"iter"
	"slices"
	"strings"
)

// Resume says enough of an agent's command line to start it again in one of its sessions.
// A flag that is not listed takes no value.
type Resume struct {
	// With goes before the ID of a session.
	With string
	// Values are the flags that take one value, if any, and Lists those that take several.
	Values, Lists []string
	// Once are the flags that only make sense in the first launch, such as a prompt.
	Once []string
	// Choosers are the flags and subcommands that choose or make a session.
	Choosers []string
	// KeepsOperands is set if a word without a flag is not a prompt.
	KeepsOperands bool
}

// Reopen returns the command line that opens a session. It has none of the user's flags,
// which may hold secrets.
func (p Profile) Reopen(session string) string {
	if session == "" || p.Resume.With == "" {
		return ""
	}
	return p.Name + " " + p.Resume.With + " " + session
}

// Again returns the arguments that start the agent as before, without its first prompt,
// and in a session unless that is empty. An unknown program keeps all its arguments.
func (c Command) Again(session string) []string {
	r := c.Profile.Resume
	if r.With == "" {
		return slices.Clone(c.Args)
	}
	args := slices.Clone(c.Args[:c.firstOption])
	if session != "" {
		args = append(args, r.With, session)
	}
	for option := range r.split(c.options()) {
		if r.keeps(option[0], session) {
			args = append(args, option...)
		}
	}
	return args
}

// OpensSession reports whether the command may start the agent in an earlier conversation.
func (c Command) OpensSession() bool {
	return slices.ContainsFunc(c.options(), func(arg string) bool { return isOneOf(arg, c.Profile.Resume.Choosers) })
}

// Operands returns the arguments that may be the agent's first prompt.
func (c Command) Operands() []string {
	var operands []string
	again := c.Again("")
	for _, arg := range c.Args {
		if !slices.Contains(again, arg) {
			operands = append(operands, arg)
		}
	}
	return operands
}

// split returns each argument that is not a flag's value, together with its own values.
func (r Resume) split(args []string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for len(args) > 0 {
			n := r.length(args)
			if !yield(args[:n]) {
				return
			}
			args = args[n:]
		}
	}
}

// length returns how many of the arguments are the first one and its values.
func (r Resume) length(args []string) int {
	values := slices.IndexFunc(args[1:], isFlag)
	if values < 0 {
		values = len(args) - 1
	}
	switch {
	case slices.Contains(r.Lists, args[0]):
		return 1 + values
	case slices.Contains(r.Values, args[0]):
		return 1 + min(values, 1)
	}
	return 1
}

func (r Resume) keeps(arg, session string) bool {
	switch {
	case isOneOf(arg, r.Once):
		return false
	case isOneOf(arg, r.Choosers):
		return session == ""
	}
	return isFlag(arg) || r.KeepsOperands
}

// isOneOf reports whether an argument is one of some flags, with or without an "=VALUE".
func isOneOf(arg string, flags []string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return slices.Contains(flags, name)
}

func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return strings.HasPrefix(name, "-") && !strings.ContainsAny(name, " \n")
}

func claudeResume() Resume {
	return Resume{
		With: "--resume",
		Values: strings.Fields(`--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --cloud -d --debug
			--debug-file --effort --environment --fallback-model --from-pr --model -n --name --permission-mode --plugin-dir
			--plugin-url --prompt-suggestions --remote-control --remote-control-session-name-prefix -r --resume --session-id
			--setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot --teleport -w --worktree`),
		Lists: strings.Fields(`--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file
			--mcp-config --tools`),
		Once:     strings.Fields("--file"),
		Choosers: strings.Fields("-c --continue -r --resume --session-id --fork-session --from-pr --teleport"),
	}
}

func codexResume() Resume {
	return Resume{
		With: "resume",
		Values: strings.Fields(`resume fork -c --config --enable --disable --remote --remote-auth-token-env --env -m --model
			--local-provider -p --profile -s --sandbox -C --cd --add-dir -a --ask-for-approval`),
		Lists:    strings.Fields("-i --image"),
		Once:     strings.Fields("-i --image"),
		Choosers: strings.Fields("resume fork --last --all --include-non-interactive --worktree"),
	}
}

func geminiResume() Resume {
	return Resume{
		With:     "--resume",
		Values:   strings.Fields("-m --model -i --prompt-interactive -w --worktree --approval-mode -r --resume --session-file --session-id"),
		Lists:    strings.Fields("--policy --admin-policy --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories"),
		Once:     strings.Fields("-i --prompt-interactive"),
		Choosers: strings.Fields("-r --resume --session-file --session-id"),
	}
}

func qwenResume() Resume {
	return Resume{
		With: "--resume",
		Values: strings.Fields(`--telemetry-target --telemetry-otlp-endpoint --telemetry-otlp-protocol --telemetry-outfile --proxy
			-m --model -i --prompt-interactive --system-prompt --append-system-prompt --output-style --sandbox-image
			--approval-mode --channel --mcp-config --openai-logging-dir --openai-api-key --openai-base-url --json-fd --json-file
			--input-file -r --resume --session-id --worktree --max-session-turns --max-wall-time --max-tool-calls
			--max-subagent-depth --auth-type`),
		Lists: strings.Fields(`--fallback-model --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories
			--add-dir --core-tools --exclude-tools --disabled-slash-commands`),
		Once:     strings.Fields("-i --prompt-interactive"),
		Choosers: strings.Fields("-c --continue -r --resume --session-id --fork-session"),
	}
}

func opencodeResume() Resume {
	return Resume{
		With:          "--session",
		Values:        strings.Fields("-s --session --prompt"),
		Once:          strings.Fields("--prompt"),
		Choosers:      strings.Fields("-c --continue -s --session --fork"),
		KeepsOperands: true,
	}
}

func piResume() Resume {
	return Resume{
		With: "--session",
		Values: strings.Fields(`--provider --model --api-key --system-prompt --append-system-prompt --session --session-id --fork
			--session-dir --agent-dir -n --name --models -t --tools -xt --exclude-tools --thinking -e --extension --skill
			--prompt-template --theme --use-theme --tui-mode`),
		Choosers: strings.Fields("-c --continue -r --resume --session --session-id --fork"),
	}
}

// copilotResume keeps every word, because Copilot CLI takes a prompt only after a flag.
func copilotResume() Resume {
	return Resume{
		With:          "--resume",
		Values:        strings.Fields("-i --interactive --attachment -r --resume --session-id --connect -n --name -C -w --worktree"),
		Once:          strings.Fields("-i --interactive --attachment"),
		Choosers:      strings.Fields("--continue -r --resume --session-id --connect -n --name -w --worktree"),
		KeepsOperands: true,
	}
}

func kimiResume() Resume {
	return Resume{
		With:     "--session",
		Values:   strings.Fields("-S --session -m --model --skills-dir --agent --agent-file --add-dir"),
		Choosers: strings.Fields("-c --continue -S --session --agent --agent-file"),
	}
}

func clineResume() Resume {
	return Resume{
		With: "--id",
		Values: strings.Fields(`--auto-approve -c --cwd --thinking --compaction --id -P --provider -k --key -m --model -s --system
			--retries -t --timeout --config --data-dir --hooks-dir`),
		Choosers: strings.Fields("--id --worktree"),
	}
}
