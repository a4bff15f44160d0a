package cli

import (
	"crypto/rand"
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/queue"
	"lineup/shellhooks"
	"lineup/wrap/agent/profile"
	"lineup/wrap/engine"
	"lineup/wrap/tty"
	"lineup/wrap/ui"
)

// engineOptions gathers the flags, the settings and the environment. On this machine,
// it also changes to the directory that --dir names.
func engineOptions(c *cli.Context, settings config.Config, command *profile.Command) (engine.Options, error) {
	startedAsLoginShell := strings.HasPrefix(os.Args[0], "-")
	o := engine.Options{
		Agent:   command,
		Agents:  settings.Catalog(),
		Process: os.Getpid(),
		Dir:     text(c, "dir"),
		Login:   on(c, "login") || startedAsLoginShell,
		Nonce:   rand.Text(),
		Queue: queue.Options{
			Syntax:         settings.Syntax(),
			Agents:         settings.Catalog().Names(),
			WaitOnLimit:    settings.WaitOnLimit,
			OnQuestion:     settings.OnQuestion,
			CommandsAtOnce: !settings.QueueCommands,
			Manual:         !settings.AutoQueue || on(c, "no-auto-queue"),
			NoAgent:        command == nil,
		},
		ExitWhenDone: on(c, "exit-when-done"),
		Restore:      queueToContinue(c),
		KeepLaunch:   !isRemote(c) && c.Command.Name != "demo",
		KeepLog:      settings.Log,
		Snapshots:    settings.Log,
	}
	err := chooseShell(c, &o)
	if err != nil {
		return o, err
	}

	// The plan is read before the change of directory, as its path may be relative.
	planPath := text(c, "load")
	if planPath == "" && c.Command.Name != "run" && anyGiven(c, policyFlags()) {
		return o, errors.New("flags such as --gate and --commit are for the tasks of a plan: add --load FILE, or use lineup run")
	}
	if planPath != "" {
		o.Plan, err = checkPlan(c, planPath, o)
		if err != nil {
			return o, err
		}
	}
	if !isRemote(c) {
		err = changeDir(c)
		o.Dir = workingDir()
	}
	o.Env = os.Environ()
	return o, err
}

func uiOptions(settings config.Config) ui.Options {
	return ui.Options{
		Keymap:     settings.Keys,
		Theme:      theme(),
		MaxHeight:  settings.PanelHeight,
		HidePanel:  !settings.Panel,
		Notifier:   notifier(settings),
		Terminal:   describeTerminal(settings),
		JobControl: tty.JobControl(),
	}
}

func notifier(settings config.Config) ui.Notifier {
	if len(settings.NotifyCommand) > 0 && settings.Notify != ui.Off {
		return ui.ByCommand
	}
	return settings.Notify
}

// chooseShell sets the shell. An agent can run without one, so an unusable $SHELL then
// only refuses commands.
func chooseShell(c *cli.Context, o *engine.Options) error {
	named := text(c, "shell")
	if isRemote(c) {
		o.Shell = named
		return checkRemoteShell(named)
	}
	o.Shell, o.Queue.NoShell = findShell(named)
	if o.Queue.NoShell != nil && named == "" && c.Command.Name == "run" { // cron sets SHELL to sh
		o.Shell, o.Queue.NoShell = findShell(shellhooks.Default)
	}
	isRequired := o.Agent == nil || named != ""
	if isRequired {
		return o.Queue.NoShell
	}
	return nil
}

func checkRemoteShell(name string) error {
	if name == "" {
		return nil // the other machine names its own
	}
	_, err := shellhooks.For(name)
	return err
}

// changeDir changes to the directory that --dir names, if any.
func changeDir(c *cli.Context) error {
	dir := text(c, "dir")
	if dir == "" {
		return nil
	}
	return os.Chdir(dir)
}
