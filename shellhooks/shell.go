// Package shellhooks runs commands in the user's own interactive shell and
// knows exactly when each has ended. Scripts for each shell, loaded for that
// launch only, make it print marks; a Runner reads them and answers.
//
// Each shell has a directory of scripts:
//
//	start       the first file that it reads: the user's own files, and the hooks
//	hooks       the marks, the trigger key, and asking lineup to start an agent
//	agents      makes the agents' names functions
//	init        what `lineup init` prints
//	completion  of lineup's own command line
//
// A word such as @HOOKS@ in one stands for another, or for a value.
package shellhooks

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"lineup/internal/lib/program"
)

//go:embed bash zsh fish
var scripts embed.FS

// Default is the shell to use where the environment names none.
const Default = "bash"

// Names returns the shells that lineup can drive.
func Names() []string { return []string{"bash", "zsh", "fish"} }

// A Shell is one that lineup can drive.
type Shell struct{ Path, Name string }

// For returns the shell at file, or says why it cannot be used.
func For(file string) (Shell, error) {
	s := Shell{Path: file, Name: strings.TrimRight(path.Base(file), "0123456789.-")}
	if !slices.Contains(Names(), s.Name) {
		return s, fmt.Errorf("commands need bash, zsh or fish, not %s: start lineup with --shell bash, for example", path.Base(file))
	}
	return s, nil
}

// Hooks say how a shell is hooked.
type Hooks struct {
	// Nonce goes in the script, as the environment can be read from outside.
	Nonce string
	// Agents are the names that start a conversation. Each must be a plain word.
	Agents []string
	Login  bool
	// Report makes the shell send a Call before its first prompt, which starts
	// nothing but tells its directory and environment.
	Report bool
	// Process is the one shell in which Init loads the hooks, if any.
	Process int
}

// Program returns how to start the shell with its hooks.
func (s Shell) Program(h Hooks) program.Program {
	p, file := program.Program{Args: []string{s.Path, "-i"}}, "start"
	switch s.Name {
	case "bash":
		p.Args = []string{s.Path, "--rcfile", program.Private + "/" + file, "-i"}
	case "zsh":
		file, p.Set, p.Keep = ".zshenv", []string{"ZDOTDIR=" + program.Private}, true
	case "fish":
		p.Args = append(p.Args, "-C", "set -l start $LINEUP_START; set -e LINEUP_START; source $start")
		p.Set = []string{"LINEUP_START=" + program.Private + "/" + file}
	}
	if h.Login && s.Name != "bash" {
		p.Args = append(p.Args, "-l")
	}
	p.Files = map[string]string{file: s.script("start", h)}
	return p
}

// Init returns the text for the user's rc file to evaluate.
func (s Shell) Init(h Hooks) string { return s.script("init", h) }

// Completion returns the script that completes lineup's command line.
func (s Shell) Completion() string { return s.script("completion", Hooks{}) }

func (s Shell) script(name string, h Hooks) string {
	data, _ := scripts.ReadFile(s.Name + "/" + name + "." + s.Name) // each shell has them all
	text := string(data)
	for _, part := range []string{"hooks", "agents", "completion"} {
		word := "@" + strings.ToUpper(part) + "@"
		if part == "hooks" && h.Nonce == "" {
			text = strings.ReplaceAll(text, word, "true")
		} else if strings.Contains(text, word) {
			text = strings.ReplaceAll(text, word, s.script(part, h))
		}
	}
	return strings.NewReplacer(
		"@NONCE@", h.Nonce, "@NAMES@", strings.Join(h.Agents, " "), "@PROCESS@", strconv.Itoa(h.Process),
		"@LOGIN@", strconv.FormatBool(h.Login), "@REPORT@", strconv.FormatBool(h.Report),
	).Replace(text)
}
