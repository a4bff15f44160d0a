package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/lib/glyph"
	"lineup/internal/lib/spool"
	"lineup/queue/control"
	"lineup/queue/store"
	"lineup/wrap"
	"lineup/wrap/agent/profile"
	"lineup/wrap/remote"
	"lineup/wrap/tty"
)

func toggle(name, usage string) *cli.BoolFlag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

func configFlag() cli.Flag {
	return &cli.StringFlag{Name: "config", Usage: "read the settings from `FILE`", TakesFile: true}
}

func shellFlag() cli.Flag {
	return &cli.StringFlag{Name: "shell", Usage: "run commands in the shell at `PATH`", DefaultText: "$SHELL", TakesFile: true}
}

// queueFlags are for any conversation, the demo's too.
func queueFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "load", Usage: "start with the plan in `FILE` queued", TakesFile: true},
		byFlag(),
		toggle("exit-when-done", "exit once the queue is done, with status 0, or has stopped, with 1"),
		toggle("no-auto-queue", "start with auto-queue off"),
		shellFlag(), configFlag(),
		&cli.StringFlag{Name: "debug-log", Usage: "record lineup's decisions, without your text, in `FILE`", TakesFile: true},
	}
}

func runFlags() []cli.Flag {
	return append(queueFlags(),
		&cli.StringFlag{Name: "agent", Usage: "treat the program as the agent called `NAME`"},
		&cli.BoolFlag{Name: "login", Aliases: []string{"l"}, Usage: "make the shell a login shell", DisableDefaultText: true},
		&cli.StringFlag{Name: "ssh", Usage: "run the agent and the shell on `HOST`"},
		&cli.StringFlag{Name: "via", Usage: "run them through `COMMAND`, such as 'docker exec -it box'"},
		&cli.StringFlag{Name: "dir", Usage: "run them in `DIR`", TakesFile: true},
	)
}

// given returns the context in which a flag was given: before a subcommand's
// name, or after it.
func given(c *cli.Context, flag string) *cli.Context {
	for _, each := range c.Lineage() {
		if each.Command != nil && slices.Contains(each.LocalFlagNames(), flag) {
			return each
		}
	}
	return c
}

func text(c *cli.Context, flag string) string { return given(c, flag).String(flag) }

func on(c *cli.Context, flag string) bool { return given(c, flag).Bool(flag) }

func terminal() *tty.Terminal { return &tty.Terminal{In: os.Stdin, Out: os.Stdout} }

func editor() string { return cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi") }

func isRemote(c *cli.Context) bool { return c.IsSet("ssh") || c.IsSet("via") }

// runProgram is lineup without a subcommand.
func runProgram(c *cli.Context) error {
	args := c.Args().Slice()
	settings, broken := config.Load(text(c, "config"))
	var command *profile.Command
	if len(args) > 0 {
		found, err := recognise(c, settings.Catalog(), args)
		if err != nil {
			return err
		}
		command = &found
	}
	switch batch := !terminal().Interactive() || command != nil && !command.Interactive(); {
	case batch && (c.IsSet("load") || c.IsSet("exit-when-done")), !terminal().Interactive() && (isRemote(c) || command == nil):
		return exit{misused, errors.New("this needs a terminal and an interactive agent: run it in one, or in a detached tmux")}
	case batch && !isRemote(c):
		if dir := text(c, "dir"); dir != "" {
			if err := os.Chdir(dir); err != nil {
				return err
			}
		}
		return fmt.Errorf("cannot run %s: %w", args[0], syscall.Exec(command.Args[0], args, os.Environ()))
	case broken != nil:
		return exit{misused, broken}
	}
	return converse(c, settings, command)
}

func recognise(c *cli.Context, catalog profile.Catalog, args []string) (profile.Command, error) {
	args = slices.Clone(args)
	if !isRemote(c) {
		path, err := absolute(args[0])
		if err != nil {
			return profile.Command{}, exit{notFound, fmt.Errorf("cannot run %q (%w): install it, give its path, or see lineup --help", args[0], err)}
		}
		args[0] = path
	}
	if name := text(c, "agent"); name != "" {
		named, err := catalog.Named(name)
		if err != nil {
			return profile.Command{}, exit{misused, err}
		}
		return named.Command(args), nil
	}
	return catalog.Recognise(args), nil
}

// absolute finds a program.
func absolute(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	return filepath.Abs(path)
}

// converse runs a session on the terminal. With no command, it wraps the shell.
func converse(c *cli.Context, settings config.Config, command *profile.Command) error {
	options, err := sessionOptions(c, settings, command)
	if err != nil {
		return exit{misused, err}
	}
	o := wrap.Options{Terminal: terminal(), Session: options, Store: store.DefaultDir().Open(), Editor: editor(), Notifier: settings.NotifyCommand}
	if path := text(c, "debug-log"); path != "" {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return exit{misused, err}
		}
		o.Trace, o.Session.Trace = spool.New(file, -1), true
		defer o.Trace.Wait()
	}
	if isRemote(c) {
		link, err := openLink(c)
		if err != nil {
			return exit{misused, err}
		}
		defer link.Close()
		o.Session.Link = &link.Link
	}
	if o.Control, err = control.DefaultDir().Listen(os.Getpid()); err != nil {
		fmt.Fprintf(os.Stderr, "lineup: subcommands such as ls will not reach this one: %v\n", err)
	} else {
		defer o.Control.Close()
	}
	result, err := wrap.Run(o)
	if err != nil {
		return err
	}
	if summary := farewell(result); summary != "" { // even an empty write blocks on a stuck terminal
		fmt.Fprint(os.Stderr, summary)
	}
	return exit{status: result.Status}
}

func openLink(c *cli.Context) (*remote.Link, error) {
	switch {
	case !c.IsSet("via"):
		return remote.SSH(c.String("ssh"))
	case !c.IsSet("ssh"):
		return remote.Via(c.String("via"))
	}
	return nil, errors.New("give --ssh or --via, not both")
}

// farewell lists what was not sent: the start of it or, if it is not saved, all.
func farewell(result wrap.Result) string {
	const maxLines, maxWidth = 10, 76
	var out strings.Builder
	if result.Fault != nil {
		fmt.Fprintf(&out, "lineup: internal error; please report it: %v\n", result.Fault)
	}
	if result.Stopped != "" {
		fmt.Fprintf(&out, "lineup: %s\n", glyph.Inert(result.Stopped))
	}
	switch lines := result.Unsent; {
	case len(lines) == 0:
	case result.Unsaved != nil:
		fmt.Fprintf(&out, "lineup: these were still queued, and are not saved (%v):\n", result.Unsaved)
		for _, line := range lines {
			fmt.Fprintln(&out, " ", strings.ReplaceAll(glyph.Plain(line), "\n", "\n    "))
		}
	default:
		out.WriteString("lineup: these were still queued, and `lineup restore` can bring them back:\n")
		for _, line := range lines[:min(len(lines), maxLines)] {
			fmt.Fprintln(&out, " ", glyph.Cut(glyph.Inert(line), maxWidth, "..."))
		}
		if len(lines) > maxLines {
			fmt.Fprintf(&out, "  and %d more\n", len(lines)-maxLines)
		}
	}
	return out.String()
}
