package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/shellhooks"
)

func completeCommand() *cli.Command {
	return &cli.Command{Name: "complete", Hidden: true, SkipFlagParsing: true, Action: complete}
}

// complete prints the completions of its last argument. If there are none, the shell
// offers files.
func complete(c *cli.Context) error {
	words := c.Args().Slice()
	if len(words) == 0 {
		words = []string{""}
	}
	last := len(words) - 1
	var out strings.Builder
	for _, word := range candidates(c.App, agentNames(c), words[:last], words[last]) {
		if strings.HasPrefix(word, words[last]) {
			out.WriteString(word + "\n")
		}
	}
	return write(c, out.String())
}

// candidates returns the words that can follow those before the current one.
func candidates(app *cli.App, agents, before []string, current string) []string {
	flags := app.Flags
	var command *cli.Command
	for _, word := range before {
		if slices.Contains(agents, word) {
			return nil // the rest of the line is the agent's
		}
		command = app.Command(word)
		if command != nil {
			flags = command.Flags
			break
		}
	}

	var previousFlag cli.Flag
	if len(before) > 0 {
		previousFlag = findFlag(flags, before[len(before)-1])
	}
	switch {
	case previousFlag != nil && takesAgent(previousFlag):
		return agents
	case previousFlag != nil && takesValue(previousFlag):
		return nil
	case strings.HasPrefix(current, "-"):
		return flagNames(flags)
	case command == nil:
		return slices.Concat(agents, commandNames(app))
	case command.Name == "init":
		return shellhooks.Names()
	case command.Name == "doctor":
		return agents
	}
	return nil
}

func takesAgent(f cli.Flag) bool {
	return longName(f) == "--agent" || longName(f) == "--to"
}

func flagNames(flags []cli.Flag) []string {
	var names []string
	for _, f := range flags {
		names = append(names, longName(f))
	}
	return names
}

func commandNames(app *cli.App) []string {
	var names []string
	for _, command := range app.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}
