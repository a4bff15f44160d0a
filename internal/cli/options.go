package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/prompt"
	"lineup/queue"
	"lineup/shellhooks"
	"lineup/wrap/agent/profile"
	"lineup/wrap/session"
	"lineup/wrap/tty"
)

// sessionOptions gathers the flags, the settings and the environment.
func sessionOptions(c *cli.Context, settings config.Config, command *profile.Command) (o session.Options, err error) {
	o = session.Options{
		Agent: command, Agents: settings.Catalog(), Process: os.Getpid(), Dir: text(c, "dir"), Shell: text(c, "shell"),
		Login: on(c, "login") || strings.HasPrefix(os.Args[0], "-"), Nonce: rand.Text(),
		Queue: queue.Options{
			Word: settings.QueueWord, CommandsAtOnce: !settings.QueueCommands, Manual: !settings.AutoQueue || on(c, "no-auto-queue"),
			NoAgent: command == nil,
		},
		ExitWhenDone: on(c, "exit-when-done"), Keymap: settings.Keys, Theme: theme(), MaxHeight: settings.PanelHeight,
		HidePanel: !settings.Panel, Notifier: settings.Notify, Terminal: describeTerminal(settings), Log: settings.Log,
		JobControl: tty.JobControl(),
	}
	if len(settings.NotifyCommand) > 0 && o.Notifier != session.Off {
		o.Notifier = session.ByCommand
	}
	if !isRemote(c) {
		if o.Shell, o.Queue.NoShell = findShell(o.Shell); command == nil || text(c, "shell") != "" {
			err = o.Queue.NoShell
		}
	} else if o.Shell != "" {
		_, err = shellhooks.For(o.Shell)
	}
	if path := text(c, "load"); path != "" && err == nil {
		o.Plan, err = checkPlan(c, path, o.Queue)
	}
	if o.Dir != "" && !isRemote(c) && err == nil {
		err = os.Chdir(o.Dir)
	}
	if o.Env = os.Environ(); !isRemote(c) {
		o.Dir = workingDir()
	}
	return o, err
}

// workingDir has no links in it, so that it names one place in one way.
func workingDir() string {
	dir, _ := os.Getwd() // without it, only completion and choosing by directory are lost
	resolved, _ := filepath.EvalSymlinks(dir)
	return resolved
}

func findShell(name string) (string, error) {
	name = cmp.Or(name, os.Getenv("SHELL"), shellhooks.Default)
	path, err := absolute(name)
	if err != nil {
		return "", fmt.Errorf("cannot run the shell %q (%w): give --shell the path of one", name, err)
	}
	_, err = shellhooks.For(path)
	return path, err
}

func theme() prompt.Theme {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	return prompt.Theme{NoColor: os.Getenv("NO_COLOR") != "", ASCII: !strings.Contains(strings.ReplaceAll(locale, "-", ""), "utf8")}
}

func describeTerminal(settings config.Config) session.Terminal {
	name := strings.ToLower(cmp.Or(os.Getenv("LC_TERMINAL"), os.Getenv("TERM_PROGRAM")) + " " + os.Getenv("TERM"))
	return session.Terminal{Name: name, Tmux: os.Getenv("TMUX") != "", Lift: settings.Lift}
}
