// Package cli is lineup's command line, with a file for each group of subcommands.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/urfave/cli/v2"
)

// The exit statuses that are lineup's own.
const (
	failed   = 1
	misused  = 2
	pending  = 3
	notFound = 127
)

// An exit is an error that chooses the exit status. Its cause may be nil.
type exit struct {
	status int
	cause  error
}

func (e exit) Error() string { return fmt.Sprint(e.cause) }

// misuse is a mistake in the command line.
func misuse(err error) error {
	return exit{misused, fmt.Errorf("%w; see lineup --help", err)}
}

// Main runs lineup and returns its exit status.
func Main(args []string) int {
	app := newApp()
	if namesProgram(app, args[1:]) {
		app.Commands = nil
	} else {
		args = flagsFirst(app, helpAsFlag(args))
	}
	err := app.Run(args)
	if err == nil {
		return 0
	}

	var end exit
	if !errors.As(err, &end) {
		end = exit{failed, err}
	}
	if end.cause != nil {
		warn(end.cause.Error())
	}
	return end.status
}

func warn(message string) {
	fmt.Fprintln(os.Stderr, "lineup:", message)
}

// version is set when a release is built.
var version string

const usageText = `lineup [FLAGS] [--] AGENT [ARG...]   Run an agent
lineup [FLAGS]                       Run your shell under lineup
lineup run [FLAGS] PLAN AGENT        Work through a plan
lineup COMMAND [FLAGS] [ARG...]`

const description = `While the agent works, type more prompts, or ! and a shell command. They run one at a time,
in order. Ctrl-\ opens the queue at any time. Press ? there to list its keys.`

func newApp() *cli.App {
	build, _ := debug.ReadBuildInfo() // every binary has it
	app := &cli.App{
		Name:            "lineup",
		Version:         cmp.Or(version, build.Main.Version),
		Usage:           "Queue prompts and !commands for a coding agent",
		UsageText:       usageText,
		Description:     description,
		Flags:           runFlags(),
		Action:          runProgram,
		Commands:        commands(),
		HideHelpCommand: true,
		OnUsageError:    onUsageError,
		ExitErrHandler:  func(*cli.Context, error) {}, // Main reports errors
	}
	for _, command := range app.Commands {
		command.HideHelpCommand = true
		command.OnUsageError = onUsageError
	}
	return app
}

// commands returns the subcommands, in the order in which --help lists them.
func commands() []*cli.Command {
	return []*cli.Command{
		runCommand(),
		continueCommand(),
		demoCommand(),
		initCommand(),
		addCommand(),
		askCommand(),
		loadCommand(),
		lsCommand(),
		statusCommand(),
		psCommand(),
		logCommand(),
		diffCommand(),
		undoCommand(),
		replyCommand(),
		rmCommand(),
		mvCommand(),
		editCommand(),
		pauseCommand(),
		resumeCommand(),
		clearCommand(),
		restoreCommand(),
		waitCommand(),
		doctorCommand(),

		// These are hidden.
		demoAgentCommand(),
		taskCommand(),
		completeCommand(),
		manCommand(),
	}
}
