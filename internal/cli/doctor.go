package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/lib/glyph"
	"lineup/queue/control"
	"lineup/queue/store"
	"lineup/wrap"
	"lineup/wrap/agent/profile"
	"lineup/wrap/display"
)

// A finding is what one check came to.
type finding struct {
	topic, news string
	problem     error
}

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "say what works here, and how to mend what does not", ArgsUsage: "[AGENT]",
		Flags: []cli.Flag{shellFlag(), configFlag()}, Before: arguments(0, 1),
		Action: func(c *cli.Context) error {
			settings, broken := config.Load(text(c, "config"))
			checks := []func() finding{
				func() finding { return checkTerminal(settings) },
				func() finding { return checkShell(text(c, "shell")) },
				func() finding { return finding{"config", cmp.Or(text(c, "config"), config.Path()), broken} },
				func() finding { return finding{"state", string(store.DefaultDir()), store.DefaultDir().Check()} },
				checkSocket,
			}
			names := settings.Catalog().Names()
			if c.NArg() > 0 {
				names = c.Args().Slice()
			}
			for _, name := range names {
				checks = append(checks, func() finding { return checkAgent(settings.Catalog(), name, c.NArg() > 0) })
			}
			return report(c.App.Writer, checks)
		},
	}
}

func report(w io.Writer, checks []func() finding) error {
	findings := make([]finding, len(checks))
	var all sync.WaitGroup
	for i, check := range checks {
		all.Go(func() { findings[i] = check() })
	}
	all.Wait()
	var end error
	for _, f := range findings {
		_, _ = fmt.Fprintf(w, "%-9s %s\n", f.topic, strings.ReplaceAll(f.news, "\n", "\n          "))
		if f.problem != nil {
			_, _ = fmt.Fprintf(w, "  PROBLEM %s\n", glyph.Inert(f.problem.Error()))
			end = exit{status: failed}
		}
	}
	return end
}

func checkTerminal(settings config.Config) finding {
	t := terminal()
	if !t.Interactive() {
		return finding{topic: "terminal", news: "none here, so it was not checked"}
	}
	replies, err := t.Ask("\x1b[>0q\x1b[?u\x1b[6n")
	name := "one that does not give its name"
	if m := regexp.MustCompile("\x1bP>\\|(.*?)\x1b").FindStringSubmatch(replies); m != nil {
		name = glyph.Inert(m[1])
	}
	if err == nil && !regexp.MustCompile(`\d+;\d+R`).MatchString(replies) {
		err = errors.New("it does not say where the cursor is, so a switch of view may misplace rows: use another terminal, or tmux")
	}
	cols, rows := t.Size()
	return finding{"terminal", fmt.Sprintf("%s, %dx%d, %s\nscrollback: %s\nShift-Enter: %s\nnotifications: %s",
		name, cols, rows, either(theme().ASCII, "ASCII panel (the locale is not UTF-8)", "UTF-8"),
		either(display.KeepsScrollback(name) && !settings.Lift, "kept by the terminal itself", "kept by lineup, the safe and slower way"),
		either(strings.Contains(replies, "u\x1b"), "a newline wherever the agent asks for kitty keys", "may be Enter here; Ctrl-J is always a newline"),
		either(len(settings.NotifyCommand) > 0, "by command", string(describeTerminal(settings).Notifier(settings.Notify))),
	), err}
}

func either(yes bool, then, otherwise string) string {
	if yes {
		return then
	}
	return otherwise
}

func checkShell(name string) finding {
	path, err := findShell(name)
	if err != nil {
		return finding{"shell", path, err}
	}
	took, err := wrap.TryShell(path)
	if err != nil {
		return finding{"shell", path + " " + versionOf(path), err}
	}
	return finding{topic: "shell", news: fmt.Sprintf("%s %s ran a command %s after its start", path, versionOf(path), took.Round(time.Millisecond))}
}

func checkSocket() finding {
	server, err := control.DefaultDir().Listen(os.Getpid())
	if err == nil {
		server.Close()
	}
	return finding{"sockets", string(control.DefaultDir()), err}
}

func checkAgent(catalog profile.Catalog, name string, wanted bool) finding {
	profile := catalog.Recognise([]string{name}).Profile
	f := finding{topic: profile.Name, news: "not installed"}
	path, err := absolute(name)
	switch {
	case err != nil && wanted:
		f.problem = fmt.Errorf("cannot run it (%w): install it, or give its path", err)
	case err != nil:
	case !profile.Known():
		f.news = path + "\nsignals: none, unless it sends OSC 7501; if rows wait for your key, describe it in the configuration"
	case profile.Tested == "":
		f.news = path + "\nsignals: " + profile.Signals
	default:
		version := versionOf(path)
		f.news = fmt.Sprintf("%s %s (lineup is tested with %s)\nsignals: %s", path, cmp.Or(version, "of unknown version"), profile.Tested, profile.Signals)
		if profile.TooOld(version) {
			f.problem = fmt.Errorf("this version does not report its state, so rows will wait for your key: run npm install -g %s", profile.Package)
		}
	}
	return f
}

func versionOf(path string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, path, "--version").Output() // it is then unknown
	return regexp.MustCompile(`\d+(\.\d+)+`).FindString(string(out))
}
