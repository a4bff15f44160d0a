package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/lib/spool"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/store"
	"lineup/wrap"
	"lineup/wrap/agent/profile"
	"lineup/wrap/remote"
	"lineup/wrap/session"
)

var errNeedsTerminal = errors.New("this needs a terminal and an interactive agent: run it in a terminal, or use `lineup run`")

// runProgram is lineup without a subcommand.
func runProgram(c *cli.Context) error {
	// A mistake in the configuration does not stop a program that runs without lineup.
	settings, configErr := config.Load(text(c, "config"))
	command, err := recognise(c, settings.Catalog(), c.Args().Slice())
	if err != nil {
		return err
	}

	hasTerminal := terminal().Interactive()
	isBatch := !hasTerminal || (command != nil && !command.Interactive())
	needsTerminal := isRemote(c) || command == nil
	needsQueue := c.IsSet("load") || c.IsSet("exit-when-done")
	switch {
	case needsTerminal && !hasTerminal, needsQueue && isBatch:
		return exit{misused, errNeedsTerminal}
	case isBatch && !isRemote(c):
		return execProgram(c, command.Args[0])
	case configErr != nil:
		return exit{misused, configErr}
	}
	return runSession(c, settings, command, nil)
}

// recognise returns the agent that the arguments run, or nil if there are none.
func recognise(c *cli.Context, catalog profile.Catalog, args []string) (*profile.Command, error) {
	args = slices.Clone(args)
	if len(args) == 0 {
		return nil, nil
	}
	if !isRemote(c) {
		path, err := findProgram(args[0])
		if err != nil {
			return nil, exit{notFound, cannotRun(args[0], err, catalog.Names())}
		}
		args[0] = path
	}
	name := text(c, "agent")
	if name == "" {
		return new(catalog.Recognise(args)), nil
	}
	named, err := catalog.Named(name)
	if err != nil {
		return nil, exit{misused, err}
	}
	return new(named.Command(args)), nil
}

// execProgram replaces lineup with the program at path. It returns only on failure.
func execProgram(c *cli.Context, path string) error {
	err := changeDir(c)
	if err != nil {
		return err
	}
	err = syscall.Exec(path, c.Args().Slice(), os.Environ())
	return fmt.Errorf("cannot run %s: %w", c.Args().First(), err)
}

// runSession runs a session on the terminal. With no command, it wraps the shell. run
// is nil except for `lineup run`.
func runSession(c *cli.Context, settings config.Config, command *profile.Command, run *planRun) error {
	sequences, err := planReader(c, settings.Syntax())
	if err != nil {
		return exit{misused, err}
	}
	options, err := engineOptions(c, settings, command)
	if err != nil {
		return exit{misused, err}
	}
	o := wrap.Options{
		Terminal:  terminal(),
		Session:   session.Options{Engine: options, UI: uiOptions(settings)},
		Store:     store.DefaultDir().Open(),
		Snapshots: snapshots(),
		Editor:    editor(),
		Notifier:  settings.NotifyCommand,
		Sequences: sequences,
	}
	if run != nil {
		run.configure(&o.Session.Engine)
		o.Session.Unattended = !o.Terminal.Interactive()
		o.Ledger = run
		if err := checkRows(options.Queue, run.rows); err != nil {
			return exit{misused, err}
		}
	}

	logPath := text(c, "debug-log")
	if logPath != "" {
		file, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return exit{misused, err}
		}
		debugLog := spool.New(file, -1) // a slow disk must not hold the session up
		defer debugLog.Wait()
		o.Session.Debug = slog.New(slog.NewTextHandler(debugLog.AsWriter(), &slog.HandlerOptions{Level: slog.LevelDebug}))
	}

	if isRemote(c) {
		link, err := openLink(c)
		if err != nil {
			return exit{misused, err}
		}
		defer link.Close()
		o.Session.Link = &link.Link
	}

	o.Control, err = control.DefaultDirs().Listen(os.Getpid())
	if err != nil {
		warn(fmt.Sprintf("subcommands such as ls will not reach this lineup: %v", err))
	} else {
		defer o.Control.Close()
	}

	if !o.Session.Unattended {
		greet(command)
	}
	result, err := wrap.Run(o)
	if err != nil {
		return err
	}
	if isTour(c) {
		result.Unsent = nil // they are deleted with the tour's directory
	}
	closing := exitSummary(result, run, options.KeepLaunch && command != nil)
	if closing != "" { // even an empty write blocks on a stuck terminal
		fmt.Fprint(os.Stderr, closing)
	}
	return exit{status: result.Status}
}

// greet says that a wrapped shell has started, since nothing else on screen will, and warns of
// a lineup inside another.
func greet(command *profile.Command) {
	var outer api.ID
	err := outer.UnmarshalText([]byte(os.Getenv(api.EnvID)))
	nested := err == nil && control.Descends(outer.Process)
	asLoginShell := strings.HasPrefix(os.Args[0], "-")
	switch {
	case nested:
		warn("this shell already runs under lineup, so keys such as Ctrl-\\ go to the outer lineup")
	case command == nil && !asLoginShell:
		warn("your shell now runs under lineup; start an agent, or type exit to leave")
	}
}

func openLink(c *cli.Context) (*remote.Link, error) {
	switch {
	case c.IsSet("ssh") && c.IsSet("via"):
		return nil, errors.New("use --ssh or --via, not both")
	case c.IsSet("ssh"):
		return remote.SSH(c.String("ssh"))
	}
	return remote.Via(c.String("via"))
}
