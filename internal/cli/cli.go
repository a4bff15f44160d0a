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
	cli.HelpPrinter = printHelp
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

func newApp() *cli.App {
	build, _ := debug.ReadBuildInfo() // every binary has it
	app := &cli.App{
		Name:            "lineup",
		Version:         cmp.Or(version, build.Main.Version),
		Usage:           tagline,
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

// A group is the subcommands that --help lists under one heading.
type group struct {
	title    string
	commands []*cli.Command
}

func groups() []group {
	return []group{
		{"Start an agent", []*cli.Command{runCommand(), continueCommand(), demoCommand()}},
		{"Add to a queue", []*cli.Command{addCommand(), askCommand(), loadCommand()}},
		{"Watch a queue", []*cli.Command{lsCommand(), statusCommand(), psCommand(), waitCommand()}},
		{"Change a queue", []*cli.Command{
			rmCommand(), mvCommand(), editCommand(), pauseCommand(), resumeCommand(), clearCommand(), restoreCommand(),
		}},
		{"Review what ran", []*cli.Command{logCommand(), diffCommand(), undoCommand(), replyCommand()}},
		{"Set lineup up", []*cli.Command{initCommand(), doctorCommand(), manCommand()}},
	}
}

// commands returns every subcommand, including the hidden ones.
func commands() []*cli.Command {
	var all []*cli.Command
	for _, g := range groups() {
		all = append(all, g.commands...)
	}
	return append(all, demoAgentCommand(), taskCommand(), completeCommand(), describedCompleteCommand())
}
