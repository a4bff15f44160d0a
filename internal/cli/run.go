package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/spool"
	"lineup/prompt"
	"lineup/queue"
	"lineup/queue/control"
	"lineup/shellhooks"
	"lineup/wrap"
	"lineup/wrap/agent"
	"lineup/wrap/session"
	"lineup/wrap/tty"
)

func runFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "no-auto-queue", Usage: "start with auto-queue off", DisableDefaultText: true},
		&cli.StringFlag{Name: "shell", Usage: "run commands in the shell at `PATH`", DefaultText: "$SHELL", TakesFile: true},
		&cli.StringFlag{Name: "config", Usage: "read the settings from `FILE`", TakesFile: true},
		&cli.StringFlag{Name: "debug-log", Usage: "record lineup's decisions, without your text, in `FILE`", TakesFile: true},
	}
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

func terminal() *tty.Terminal { return &tty.Terminal{In: os.Stdin, Out: os.Stdout} }

func runAgent(c *cli.Context) error {
	args := c.Args().Slice()
	if len(args) == 0 {
		return misuse(errors.New("name the agent to run, or try `lineup demo`"))
	}
	path, err := exec.LookPath(args[0])
	if err != nil {
		return exit{notFound, fmt.Errorf("cannot run %q (%w): install it, or give its path", args[0], errors.Unwrap(err))}
	}
	profile := agent.For(args[0])
	if !terminal().Interactive() || !profile.Interactive(args[1:]) {
		return fmt.Errorf("cannot run %s: %w", path, syscall.Exec(path, args, os.Environ()))
	}
	return converse(c, profile, &exec.Cmd{Path: path, Args: args})
}

// converse runs cmd as a conversation.
func converse(c *cli.Context, profile agent.Profile, cmd *exec.Cmd) error {
	options, err := sessionOptions(c)
	if err != nil {
		return exit{misused, err}
	}
	var trace *spool.Writer
	if path := text(c, "debug-log"); path != "" {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return exit{misused, err}
		}
		trace, options.Trace = spool.New(file), true
		defer trace.Wait()
	}
	env := os.Environ()
	server, err := control.DefaultDir().Listen(control.ID(os.Getpid()))
	if err != nil {
		fmt.Fprintf(os.Stderr, "lineup: subcommands such as ls will not reach this one: %v\n", err)
	} else {
		defer server.Close()
		env = append(env, control.EnvID+"="+server.ID().String())
	}
	launch := profile.Launch(env)
	cmd.Env = launch.Env
	options.Profile, options.HideTitle, options.Dir = profile, launch.HideTitle, profile.Dir(options.ShellDir, cmd.Args[1:])
	result, err := wrap.Run(wrap.Options{
		Terminal: terminal(), Agent: cmd, Env: env, Session: options, Control: server, Trace: trace,
		Editor: cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi"),
	})
	if err != nil {
		return err
	}
	if result.Fault != nil {
		fmt.Fprintf(os.Stderr, "lineup: internal error; please report it: %v\n", result.Fault)
	}
	if len(result.Unsent) > 0 {
		fmt.Fprintf(os.Stderr, "lineup: %s exited before these were sent:\n", profile.Name)
	}
	for _, line := range result.Unsent {
		fmt.Fprintln(os.Stderr, " ", strings.ReplaceAll(line, "\n", "\n    "))
	}
	return exit{status: result.Status}
}

func sessionOptions(c *cli.Context) (session.Options, error) {
	settings, err := config.Load(text(c, "config"))
	if err != nil {
		return session.Options{}, err
	}
	shell, noShell := findShell(text(c, "shell"))
	if noShell != nil && text(c, "shell") != "" {
		return session.Options{}, noShell
	}
	dir, _ := os.Getwd() // without it, only completion and the choice of a lineup by directory are lost
	return session.Options{
		ShellDir: dir, Shell: shell, Nonce: rand.Text(),
		Queue: queue.Options{
			Word: settings.QueueWord, CommandsAtOnce: !settings.QueueCommands, NoShell: noShell,
			Manual: !settings.AutoQueue || given(c, "no-auto-queue").Bool("no-auto-queue"),
		},
		Keymap: settings.Keys, Theme: theme(), MaxHeight: settings.PanelHeight, HidePanel: !settings.Panel,
		JobControl: tty.JobControl(),
	}, nil
}

func findShell(name string) (shellhooks.Shell, error) {
	name = cmp.Or(name, os.Getenv("SHELL"), shellhooks.Default)
	path, err := exec.LookPath(name)
	if err != nil {
		return shellhooks.Shell{}, fmt.Errorf("cannot run the shell %q (%w): give --shell the path of one", name, errors.Unwrap(err))
	}
	return shellhooks.For(path)
}

func theme() prompt.Theme {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	return prompt.Theme{NoColor: os.Getenv("NO_COLOR") != "", ASCII: !strings.Contains(strings.ReplaceAll(locale, "-", ""), "utf8")}
}
