package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/shellhooks"
	"lineup/wrap/agent/profile"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "print what makes the agents' names start under lineup, for your rc file", ArgsUsage: "bash|zsh|fish",
		Flags: []cli.Flag{toggle("completion", "print only the completions"), configFlag()}, Before: arguments(1, 1),
		Action: func(c *cli.Context) error {
			shell, err := shellhooks.For(c.Args().First())
			if err != nil {
				return misuse(errors.New("name one of " + strings.Join(shellhooks.Names(), ", ")))
			}
			script := shell.Completion()
			if !c.Bool("completion") {
				script = shell.Init(rehook(catalog(c).Names()))
			}
			_, err = io.WriteString(c.App.Writer, script)
			return err
		},
	}
}

// catalog ignores a mistake in the configuration, which starting an agent reports.
func catalog(c *cli.Context) profile.Catalog {
	settings, _ := config.Load(text(c, "config"))
	return settings.Catalog()
}

// rehook asks the lineup that this runs inside, if any, for its hooks. A new tmux
// pane has the variable too, but is not inside.
func rehook(agents []string) shellhooks.Hooks {
	hooks := shellhooks.Hooks{Agents: agents}
	var id api.ID
	if id.UnmarshalText([]byte(os.Getenv(api.EnvID))) == nil && control.Descends(id.Process) {
		response, _ := control.DefaultDir().Ask(id, api.Request{Op: api.Hooks})
		hooks.Nonce, hooks.Process = response.Nonce, response.Shell
	}
	return hooks
}

// completeCommand prints the words that may end a command line.
func completeCommand() *cli.Command {
	return &cli.Command{
		Name: "complete", Hidden: true, SkipFlagParsing: true,
		Action: func(c *cli.Context) error {
			words := append([]string{""}, c.Args().Slice()...)
			last, before := words[len(words)-1], words[:len(words)-1]
			candidates := slices.DeleteFunc(candidates(c, before, last), func(word string) bool { return !strings.HasPrefix(word, last) })
			_, err := io.WriteString(c.App.Writer, strings.Join(append(candidates, ""), "\n"))
			return err
		},
	}
}

func candidates(c *cli.Context, before []string, last string) (words []string) {
	flags, agents := c.App.Flags, catalog(c).Names()
	var command *cli.Command
	for _, word := range before {
		if slices.Contains(agents, word) && command == nil {
			return nil
		}
		if found := c.App.Command(word); found != nil && command == nil {
			command, flags = found, found.Flags
		}
	}
	previous := strings.Join(before[max(0, len(before)-1):], "")
	for _, flag := range flags {
		name := "--" + flag.Names()[0]
		if previous == name && (name == "--agent" || name == "--to") {
			return agents
		}
		if _, toggles := flag.(*cli.BoolFlag); previous == name && !toggles {
			return nil // the shell then offers files
		}
		words = append(words, name)
	}
	switch {
	case strings.HasPrefix(last, "-"):
		return words
	case command != nil:
		return map[string][]string{"init": shellhooks.Names(), "doctor": agents}[command.Name]
	}
	for _, each := range c.App.VisibleCommands() {
		agents = append(agents, each.Name)
	}
	return agents
}

func manCommand() *cli.Command {
	return &cli.Command{
		Name: "man", Hidden: true,
		Action: func(c *cli.Context) error {
			page, err := newApp().ToManWithSection(1) // on an app that has run, this never ends
			if err == nil {
				_, err = io.WriteString(c.App.Writer, page)
			}
			return err
		},
	}
}
