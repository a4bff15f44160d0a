package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/shellhooks"
)

// A candidate is a word that Tab can complete to.
type candidate struct{ word, description string }

// flagValues are the candidates after a flag that takes one of a few words.
var flagValues = map[string][]candidate{
	"--by": {
		{"heading", "Each section is a task"},
		{"box", "Each open checkbox is a task"},
		{"item", "Each top-level list item is a task"},
		{"line", "Each unindented line is a task"},
	},
	"--on-fail": {
		{"stop", "Stop at the failed task"},
		{"skip", "Move its changes to a branch, and continue"},
	},
	"--on-limit": {
		{"wait", "Wait for the limit to reset, and retry"},
		{"stop", "Stop at the limit"},
	},
}

// completeCommand prints one word on each line, for bash.
func completeCommand() *cli.Command {
	return completionCommand("complete", func(c candidate) string { return c.word })
}

// describedCompleteCommand adds a tab and a description to each word, for zsh and fish.
func describedCompleteCommand() *cli.Command {
	return completionCommand("complete-described", func(c candidate) string { return c.word + "\t" + c.description })
}

// completionCommand prints the completions of its last argument. If there are none, the
// shell offers files.
func completionCommand(name string, format func(candidate) string) *cli.Command {
	action := func(c *cli.Context) error {
		var out strings.Builder
		for _, each := range completions(c.App, agentNames(c), c.Args().Slice()) {
			out.WriteString(format(each) + "\n")
		}
		return write(c, out.String())
	}
	return &cli.Command{Name: name, Hidden: true, SkipFlagParsing: true, Action: action}
}

// completions returns the candidates that start with the last of the words.
func completions(app *cli.App, agents, words []string) []candidate {
	if len(words) == 0 {
		words = []string{""}
	}
	last := len(words) - 1
	var matches []candidate
	for _, each := range candidates(app, agents, words[:last], words[last]) {
		if strings.HasPrefix(each.word, words[last]) {
			matches = append(matches, each)
		}
	}
	return matches
}

// A partialLine is what the words before the cursor say.
type partialLine struct {
	command *cli.Command // nil until one is named
	flags   []cli.Flag
	// operands counts the words that are neither the command, a flag nor a flag's value.
	operands int
	// awaiting is the flag whose value comes next, if any.
	awaiting cli.Flag
}

func readPartialLine(app *cli.App, words []string) partialLine {
	line := partialLine{flags: app.Flags}
	for _, word := range words {
		flag := findFlag(line.flags, word)
		namesCommand := line.command == nil && line.operands == 0 && app.Command(word) != nil
		switch {
		case line.awaiting != nil:
			line.awaiting = nil
		case flag != nil && takesValue(flag):
			line.awaiting = flag
		case strings.HasPrefix(word, "-"):
		case namesCommand:
			line.command = app.Command(word)
			line.flags = line.command.Flags
		default:
			line.operands++
		}
	}
	return line
}

func (l partialLine) isFor(command string) bool { return l.command != nil && l.command.Name == command }

// namesAgent reports whether the rest of the line is an agent's own arguments.
func (l partialLine) namesAgent() bool {
	if l.isFor("run") {
		return l.operands >= 2
	}
	return l.command == nil && l.operands >= 1
}

// candidates returns the words that can follow those before the current one.
func candidates(app *cli.App, agents, before []string, current string) []candidate {
	line := readPartialLine(app, before)
	agentCandidates := describeAll(agents, "Coding agent")
	switch {
	case line.namesAgent():
		return nil
	case line.awaiting != nil && takesAgent(line.awaiting):
		return agentCandidates
	case line.awaiting != nil:
		return flagValues[longName(line.awaiting)]
	case strings.HasPrefix(current, "-"):
		return flagCandidates(line.flags)
	case line.command == nil:
		return slices.Concat(agentCandidates, commandCandidates(app))
	case line.isFor("init"):
		return describeAll(shellhooks.Names(), "Shell")
	case line.isFor("doctor"), line.isFor("run") && line.operands == 1:
		return agentCandidates
	}
	return nil
}

func takesAgent(f cli.Flag) bool {
	return longName(f) == "--agent" || longName(f) == "--to"
}

func describeAll(words []string, description string) []candidate {
	var all []candidate
	for _, word := range words {
		all = append(all, candidate{word, description})
	}
	return all
}

func flagCandidates(flags []cli.Flag) []candidate {
	var all []candidate
	for _, f := range flags {
		all = append(all, candidate{longName(f), describeFlag(f).Text})
	}
	return all
}

func commandCandidates(app *cli.App) []candidate {
	var all []candidate
	for _, command := range app.VisibleCommands() {
		all = append(all, candidate{command.Name, command.Usage})
	}
	return all
}
