// Package cli is lineup's command line, with a file for each group of subcommands.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"
)

// The exit statuses that are lineup's own.
const (
	failed   = 1
	misused  = 2
	notFound = 127
)

// An exit is an error that chooses the exit status. Its cause may be nil.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

func misuse(err error) error { return exit{misused, fmt.Errorf("%w; see lineup --help", err)} }

// Main runs lineup and returns its exit status.
func Main(args []string) int {
	app := newApp()
	if namesProgram(app, args[1:]) {
		app.Commands = nil
	}
	err := app.Run(args)
	if err == nil {
		return 0
	}
	end := exit{failed, err}
	if errors.As(err, &end); end.cause != nil {
		fmt.Fprintln(os.Stderr, "lineup:", end.cause)
	}
	return end.status
}

func newApp() *cli.App {
	app := &cli.App{
		Name:      "lineup",
		Usage:     "line up prompts and !commands behind a coding agent",
		UsageText: "lineup [FLAGS] [--] AGENT [ARG...]\nlineup COMMAND [FLAGS]",
		Description: "While the agent works, type more prompts, or ! and a shell command. They run one at a time,\n" +
			`in order. Ctrl-\ opens the queue at any time; Up and then ? lists its keys.`,
		Flags:           runFlags(),
		Action:          runAgent,
		Commands:        []*cli.Command{demoCommand(), demoAgentCommand(), lsCommand(), statusCommand()},
		HideHelpCommand: true,
		OnUsageError:    func(_ *cli.Context, err error, _ bool) error { return misuse(err) },
		ExitErrHandler:  func(*cli.Context, error) {},
	}
	for _, command := range app.Commands {
		command.HideHelpCommand, command.OnUsageError = true, app.OnUsageError
	}
	return app
}

// namesProgram reports whether the flags end in --, after which even the name
// of a subcommand is a program's.
func namesProgram(app *cli.App, args []string) bool {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	for _, f := range app.Flags {
		_ = f.Apply(set) // app.Run reports it
	}
	err := set.Parse(args)
	flags := args[:len(args)-set.NArg()]
	return err == nil && len(flags) > 0 && flags[len(flags)-1] == "--"
}

func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return misuse(fmt.Errorf("%s takes no argument such as %q", c.Command.Name, c.Args().First()))
	}
	return nil
}
