// Package cli is lineup's command line, with a file for each group of subcommands.
package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/queue/api"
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

func misuse(err error) error { return exit{misused, fmt.Errorf("%w; see lineup --help", err)} }

// Main runs lineup and returns its exit status.
func Main(args []string) int {
	app := newApp()
	if namesProgram(app, args[1:]) {
		app.Commands = nil
	} else if len(args) > 1 && args[1] == "help" {
		args = slices.Concat(args[:1], args[2:min(len(args), 3)], []string{"--help"})
	}
	err := app.Run(flagsFirst(app, args))
	if err == nil {
		return 0
	}
	end := exit{failed, err}
	if errors.As(err, &end); end.cause != nil {
		fmt.Fprintln(os.Stderr, "lineup:", end.cause)
	}
	return end.status
}

// version is set when a release is built.
var version string

func newApp() *cli.App {
	build, _ := debug.ReadBuildInfo() // every binary has it
	app := &cli.App{
		Name:      "lineup",
		Version:   cmp.Or(version, build.Main.Version),
		Usage:     "line up prompts and !commands behind a coding agent",
		UsageText: "lineup [FLAGS] [--] AGENT [ARG...]   run an agent\nlineup [FLAGS]                       run your shell, wrapped\nlineup COMMAND [FLAGS] [ARG...]",
		Description: "While the agent works, type more prompts, or ! and a shell command. They run one at a time,\n" +
			`in order. Ctrl-\ opens the queue at any time; Up and then ? lists its keys.`,
		Flags:  runFlags(),
		Action: runProgram,
		Commands: []*cli.Command{
			demoCommand(), initCommand(), addCommand(), loadCommand(), lsCommand(), statusCommand(), logCommand(),
			rmCommand(), mvCommand(), editCommand(), plainCommand(api.Pause, "hold the queue until resume"), resumeCommand(),
			plainCommand(api.Clear, "take every waiting row out; restore brings them back"), restoreCommand(), waitCommand(),
			doctorCommand(), demoAgentCommand(), taskCommand(), completeCommand(), manCommand(),
		},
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

const many = math.MaxInt

// arguments checks how many arguments a subcommand has.
func arguments(least, most int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if c.NArg() < least || c.NArg() > most {
			return misuse(fmt.Errorf("write %s", strings.TrimSpace(fmt.Sprintf("lineup %s [FLAGS] %s", c.Command.Name, c.Command.ArgsUsage))))
		}
		return nil
	}
}

// flagsFirst moves a subcommand's own flags in front of its arguments, so that in
// `lineup add text --front` the flag does not become part of the row.
func flagsFirst(app *cli.App, args []string) []string {
	if len(args) < 2 || app.Command(args[1]) == nil || app.Command(args[1]).Hidden {
		return args
	}
	takesValue := map[string]bool{}
	for _, f := range app.Command(args[1]).Flags {
		_, toggles := f.(*cli.BoolFlag)
		takesValue["--"+f.Names()[0]] = !toggles
	}
	flags, rest := slices.Clone(args[:2]), []string{}
	for words := args[2:]; len(words) > 0; words = words[1:] {
		name, _, joined := strings.Cut(words[0], "=")
		value, known := takesValue[name]
		switch {
		case words[0] == "--":
			return slices.Concat(flags, []string{"--"}, rest, words[1:])
		case value && !joined && len(words) > 1:
			flags, words = append(flags, words[:2]...), words[1:]
		case known:
			flags = append(flags, words[0])
		default:
			rest = append(rest, words[0])
		}
	}
	if len(rest) > 0 && strings.HasPrefix(rest[0], "-") && strings.ContainsAny(rest[0], " \n") { // no flag has a space
		flags = append(flags, "--")
	}
	return append(flags, rest...)
}
