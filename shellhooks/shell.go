// Package shellhooks runs commands in the user's own interactive shell and
// knows exactly when each has ended. Scripts for each shell, loaded for that
// launch only, make it print marks; a Runner reads the marks and answers them.
//
// To add a shell, add a line to the table in this file and a directory of scripts:
//
//	launch      what lineup starts: it arranges for the shell to read start
//	start       reads the user's own files, and the hooks
//	hooks       prints the marks at each prompt, and binds the trigger key
//	command     receives a command, sets the shell up for it, and cleans up afterwards
//	call        asks lineup to start an agent
//	agents      makes the agents' names functions
//	init        what `lineup init` prints
//	completion  completes lineup's own command line
//
// In a script, a word such as @HOOKS@ stands for another script or for a value.
package shellhooks

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/program"
)

// A dialect says how to start one kind of shell.
type dialect struct {
	name string
	// flags make the shell read the launch script, whose path follows them.
	flags []string
	// startFile is the file name under which the launch script expects the start script.
	startFile string
}

var dialects = []dialect{
	{name: "bash", flags: []string{"--rcfile"}, startFile: "start"},
	{name: "zsh", flags: []string{"--no-rcs"}, startFile: ".zshenv"},
	{name: "fish", flags: []string{"--no-config"}, startFile: "start"},
}

//go:embed */*.*
var scripts embed.FS

// Default is the shell to use where the environment names none.
const Default = "bash"

// startupVariable is set while the shell reads the user's start-up files, so that
// they can leave out what is meant only for a new terminal.
const startupVariable = "LINEUP_STARTUP"

// Names returns the shells that lineup can drive.
func Names() []string {
	var names []string
	for _, d := range dialects {
		names = append(names, d.name)
	}
	return names
}

// A Shell is one that lineup can drive.
type Shell struct {
	Path string
	Name string
}

// For returns the shell at file, or says why it cannot be used.
func For(file string) (Shell, error) {
	base := path.Base(file)
	shell := Shell{Path: file, Name: strings.TrimRight(base, "0123456789.-")}
	if slices.ContainsFunc(dialects, func(d dialect) bool { return d.name == shell.Name }) {
		return shell, nil
	}
	names := Names()
	last := len(names) - 1
	choices := strings.Join(names[:last], ", ") + " or " + names[last]
	return shell, fmt.Errorf("commands need %s, not %s: start lineup with --shell %s, for example", choices, base, Default)
}

// Hooks say how a shell is hooked.
type Hooks struct {
	// Nonce goes in the script, as the environment can be read from outside.
	Nonce string
	// Agents are the names that start a conversation. Each must be a plain word.
	Agents []string
	// Login makes it a login shell.
	Login bool
	// Report makes the shell send a Call before its first prompt, which starts
	// nothing but tells its directory and environment.
	Report bool
	// Process is the one shell in which Init loads the hooks, if any.
	Process int
}

// Program returns how to start the shell with its hooks.
func (s Shell) Program(h Hooks) program.Program {
	const launchFile = "launch"
	d := dialects[slices.Index(Names(), s.Name)]
	return program.Program{
		Args: slices.Concat([]string{s.Path}, d.flags, []string{program.Private + "/" + launchFile, "-i"}),
		// The variable also tells the launch script which program to start.
		Set: []string{startupVariable + "=" + s.Path},
		Files: map[string]string{
			launchFile:  s.script("launch", h),
			d.startFile: s.script("start", h),
		},
	}
}

// Init returns the text for the user's rc file to evaluate.
func (s Shell) Init(h Hooks) string { return s.script("init", h) }

// Completion returns the script that completes lineup's command line.
func (s Shell) Completion() string { return s.script("completion", Hooks{}) }

var placeholder = lazyregexp.New(`@[A-Z]+@`)

// script returns one of the shell's scripts, with its placeholders filled in.
func (s Shell) script(name string, h Hooks) string {
	text, err := scripts.ReadFile(s.Name + "/" + name + "." + s.Name)
	if err != nil {
		panic(err) // the scripts are embedded, and a test reads them all
	}
	return placeholder.Compiled().ReplaceAllStringFunc(string(text), func(word string) string {
		return s.expand(strings.ToLower(strings.Trim(word, "@")), h)
	})
}

// expand returns what a placeholder stands for.
func (s Shell) expand(name string, h Hooks) string {
	switch name {
	case "nonce":
		return h.Nonce
	case "names":
		return strings.Join(h.Agents, " ")
	case "wrapped": // only a shell that the user types into starts agents
		return strconv.FormatBool(len(h.Agents) > 0)
	case "process":
		return strconv.Itoa(h.Process)
	case "login":
		return strconv.FormatBool(h.Login)
	case "report":
		return strconv.FormatBool(h.Report)
	case "hooks":
		if h.Nonce == "" { // outside lineup, nobody reads the marks
			return "true"
		}
	}
	return s.script(name, h)
}
