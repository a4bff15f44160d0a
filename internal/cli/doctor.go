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
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/lib/glyph"
	"lineup/queue/control"
	"lineup/queue/store"
	"lineup/wrap"
	"lineup/wrap/agent/profile"
	"lineup/wrap/display"
)

// A finding is the result of one check.
type finding struct {
	topic   string
	details string
	problem error
}

func doctorCommand() *cli.Command {
	return &cli.Command{
		Name:      "doctor",
		Usage:     "Check your terminal, shell and agents, and suggest fixes",
		ArgsUsage: "[AGENT]",
		Flags:     []cli.Flag{shellFlag(), configFlag()},
		Before:    arguments(0, 1),
		Action:    doctor,
	}
}

func doctor(c *cli.Context) error {
	configPath := text(c, "config")
	settings, configErr := config.Load(configPath)
	checks := []func() finding{
		func() finding { return checkTerminal(settings) },
		func() finding { return checkShell(text(c, "shell")) },
		func() finding { return checkConfig(cmp.Or(configPath, config.Path()), configErr) },
		checkState,
		checkSockets,
	}
	catalog := settings.Catalog()
	names := catalog.Names()
	required := c.NArg() > 0
	if required {
		names = c.Args().Slice()
	}
	for _, name := range names {
		checks = append(checks, func() finding { return checkAgent(catalog, name, required) })
	}
	if !required && !slices.ContainsFunc(names, isInstalled) {
		checks = append(checks, func() finding { return finding{topic: "agents", details: noAgentAdvice} })
	}
	if required {
		checks = append(checks, func() finding { return checkProfile(catalog, names[0]) })
	}
	return report(c.App.Writer, startChecks(checks))
}

const noAgentAdvice = `none is on your PATH: install one, as with npm install -g @anthropic-ai/claude-code
for an agent elsewhere, use lineup --agent NAME PATH; to try lineup without one, run lineup demo`

func isInstalled(program string) bool {
	_, err := findProgram(program)
	return err == nil
}

// startChecks runs them all at once, as an agent can take seconds to print its version.
func startChecks(checks []func() finding) []<-chan finding {
	var findings []<-chan finding
	for _, check := range checks {
		found := make(chan finding, 1)
		go func() { found <- check() }()
		findings = append(findings, found)
	}
	return findings
}

// report prints the findings in order, each as soon as it can. It fails if any has a problem.
func report(w io.Writer, findings []<-chan finding) error {
	var result error
	for _, found := range findings {
		f := <-found
		_, _ = fmt.Fprintf(w, "%-9s %s\n", f.topic, strings.ReplaceAll(f.details, "\n", "\n          "))
		if f.problem != nil {
			_, _ = fmt.Fprintf(w, "  PROBLEM %s\n", glyph.Inert(f.problem.Error()))
			result = exit{status: failed}
		}
	}
	return result
}

func checkTerminal(settings config.Config) finding {
	t := terminal()
	if !t.Interactive() {
		return finding{topic: "terminal", details: "not checked, because this is not a terminal"}
	}
	replies, err := t.Ask(ansi.RequestNameVersion + ansi.RequestKittyKeyboard + ansi.RequestCursorPositionReport)
	reportsCursor := regexp.MustCompile(`\d+;\d+R`).MatchString(replies)
	if err == nil && !reportsCursor {
		err = errors.New("it does not report the cursor's position, so switching views may misplace rows: use another terminal, or tmux")
	}

	name := terminalName(replies)
	if guess := describeTerminal(settings).Name; display.NeverGivesName(guess) {
		name = os.Getenv("TERM")
	}
	cols, rows := t.Size()
	charset := "UTF-8"
	if theme().ASCII {
		charset = "ASCII panel (the locale is not UTF-8)"
	}
	scrollback := "protected by lineup (safe mode)"
	if display.KeepsScrollback(name) && !settings.SafeScrollback {
		scrollback = "kept by the terminal itself"
	}
	shiftEnter := "may act as Enter here; Ctrl-J is always a newline"
	if strings.Contains(replies, "u\x1b") {
		shiftEnter = "a newline (the terminal has kitty keys)"
	}
	notifications := string(describeTerminal(settings).Notifier(settings.Notify))
	if len(settings.NotifyCommand) > 0 {
		notifications = "by command"
	}
	lines := []string{
		fmt.Sprintf("%s, %dx%d, %s", name, cols, rows, charset),
		"scrollback: " + scrollback,
		"Shift-Enter: " + shiftEnter,
		"notifications: " + notifications,
	}
	return finding{topic: "terminal", details: strings.Join(lines, "\n"), problem: err}
}

func terminalName(replies string) string {
	match := regexp.MustCompile("\x1bP>\\|(.*?)\x1b").FindStringSubmatch(replies)
	if match == nil {
		return "name unknown"
	}
	return glyph.Inert(match[1])
}

func checkShell(name string) finding {
	path, err := findShell(name)
	if err != nil {
		return finding{topic: "shell", details: path, problem: err}
	}
	took, err := wrap.TryShell(path)
	details := path + " " + versionOf(path)
	if err == nil {
		details += fmt.Sprintf(" ran a command %s after starting", took.Round(time.Millisecond))
	}
	return finding{topic: "shell", details: details, problem: err}
}

func checkConfig(path string, problem error) finding {
	f := finding{topic: "config", details: path, problem: problem}
	if _, err := os.Stat(path); err != nil && problem == nil {
		f.details += " does not exist, so the defaults apply"
	}
	return f
}

func checkState() finding {
	dir := store.DefaultDir()
	return finding{topic: "state", details: string(dir), problem: dir.Check()}
}

func checkSockets() finding {
	server, err := control.DefaultDirs().Listen(os.Getpid())
	if err != nil {
		return finding{topic: "sockets", details: "no directory can be used", problem: err}
	}
	defer server.Close()
	var paths []string
	for _, dir := range server.Dirs() {
		paths = append(paths, string(dir))
	}
	return finding{topic: "sockets", details: strings.Join(paths, "\n")}
}

// checkAgent treats a missing agent as a problem only if it is required.
func checkAgent(catalog profile.Catalog, name string, required bool) finding {
	p := catalog.Recognise([]string{name}).Profile
	f := finding{topic: p.Name, details: "not installed"}
	path, err := findProgram(name)
	if err != nil {
		if required {
			f.problem = fmt.Errorf("cannot run it (%w): install it, or give its path", err)
		}
		return f
	}
	if !p.Known() {
		f.details = path + "\nlineup does not know this program: unless it reports its state (OSC 7501), describe it in the configuration"
		return f
	}
	if p.Tested == "" {
		f.details = path + "\nstate read from: " + p.Signals
		return f
	}

	installed := versionOf(path)
	f.details = fmt.Sprintf("%s %s (lineup is tested with %s)\nstate read from: %s", path, cmp.Or(installed, "of unknown version"), p.Tested, p.Signals)
	if p.TooOld(installed) {
		f.problem = fmt.Errorf("this version does not report its state, so you would have to send each row by hand: run npm install -g %s", p.Package)
	}
	return f
}

// versionOf returns a program's version, or "" if it prints none.
func versionOf(path string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, path, "--version").Output()
	return regexp.MustCompile(`\d+(\.\d+)+`).FindString(string(out))
}
