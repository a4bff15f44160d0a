// Package agent knows coding agents: how each is launched, what it says about
// its turns, where its editor is, and how a prompt is typed into it. Each agent
// is a Profile in a file of its own; an Agent follows one that is running.
//
// Nothing here guesses. What a profile does not recognise is a reason to wait.
package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/wrap/screen"
)

// A Profile describes one agent.
type Profile struct {
	// Name is the program's, and what the panel calls it.
	Name string
	// BatchFlags and BatchCommands make the program run without its interface.
	BatchFlags, BatchCommands []string
	// DirFlags give the program another directory to work in.
	DirFlags []string
	// Prepare, if set, adapts the environment for this launch only.
	Prepare func(env []string) Launch
	// ReadEditor finds the editor on the screen. It is nil for unknown programs.
	ReadEditor func(*screen.Screen) Editor
	// Type returns the bytes that put text in the editor without submitting it,
	// and those to send once it shows there.
	Type func(text string) (paste, submit string)
	// Background, if set, counts the jobs that the agent has left running
	// although it reports that it is done.
	Background func(*screen.Screen, Editor) int
	// Finished, if set, reports whether the last thing above the editor is the line
	// that closes a clean turn.
	Finished func(*screen.Screen, Editor) bool
	// BurstGap is how long after a burst of keys Enter is taken for a newline.
	BurstGap time.Duration
}

// A Launch is how an agent is started.
type Launch struct {
	Env []string
	// HideTitle is set if the user has asked the agent to leave the title alone.
	HideTitle bool
}

// For returns the profile for a program, given by name or path.
func For(program string) Profile {
	name := filepath.Base(program)
	for _, p := range []Profile{claude(), codex()} {
		if p.Name == name {
			return p
		}
	}
	return Profile{Name: name, Type: pasteThenEnter}
}

// Known reports whether lineup can read this program's screen.
func (p Profile) Known() bool { return p.ReadEditor != nil }

// Launch returns how to start the agent, given the user's environment.
func (p Profile) Launch(env []string) Launch {
	if p.Prepare == nil {
		return Launch{Env: env}
	}
	return p.Prepare(env)
}

// Interactive reports whether these arguments start a conversation.
func (p Profile) Interactive(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	for i, arg := range args {
		if arg == "--help" || arg == "--version" || slices.Contains(p.BatchFlags, arg) {
			return false
		}
		// After a flag, the word may be that flag's value. Wrapping a subcommand
		// by mistake is harmless; not wrapping a conversation is not.
		if slices.Contains(p.BatchCommands, arg) && (i == 0 || !strings.HasPrefix(args[i-1], "-")) {
			return false
		}
	}
	return true
}

// Dir returns where the agent works, if these arguments start it in dir.
func (p Profile) Dir(dir string, args []string) string {
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if !slices.Contains(p.DirFlags, flag) {
			continue
		}
		if !joined && i+1 < len(args) {
			value = args[i+1]
		}
		if filepath.IsAbs(value) {
			return value
		}
		return filepath.Join(dir, value)
	}
	return dir
}

func paste(text string) string { return keys.PasteStart + text + keys.PasteEnd }

func pasteThenEnter(text string) (string, string) { return paste(text), "\r" }

// padded keeps an editor from acting on the ends of a prompt: a leading ! would
// run it in a shell, and a final @word or backslash would take the Enter.
func padded(text string) string {
	if strings.HasPrefix(text, "!") {
		text = " " + text
	}
	return text + " "
}

// slashWord returns the command that text starts with, if any. A path is not one.
func slashWord(text string) string {
	word := strings.TrimSpace(text)
	if end := strings.IndexAny(word, " \t\n"); end >= 0 {
		word = word[:end]
	}
	if strings.LastIndexByte(word, '/') != 0 {
		return ""
	}
	return word
}

// unbracketed returns text for a program that would take each line, and each
// tab, for a key.
func unbracketed(text string) string { return strings.NewReplacer("\n", " ", "\t", " ").Replace(text) }
