// Package shellhooks runs commands in the user's own interactive shell and
// knows exactly when each has ended. A script per shell, loaded for that launch
// only, makes the shell print marks; a Runner reads them and answers.
package shellhooks

import (
	_ "embed" // the hook scripts
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed hooks.bash
	bashHooks string
	//go:embed hooks.zsh
	zshHooks string
)

// A Shell is one that lineup can drive.
type Shell struct {
	Path, Name string
	newline    string
	launch     func(dir string, env []string) Launch
}

// A Launch says how to start a shell with its hooks.
type Launch struct {
	Args, Env []string
	// Script must be written to File first. The shell deletes its directory.
	File, Script string
}

// For returns the shell at path, or says why it cannot be used.
func For(path string) (Shell, error) {
	s := Shell{Path: path, Name: filepath.Base(path)}
	switch strings.TrimRight(s.Name, "0123456789.-") {
	case "bash":
		s.launch, s.newline = launchBash, "\n"
	case "zsh":
		s.launch, s.newline = launchZsh, "\r" // its line editor has the terminal swap CR and LF
	default:
		return s, fmt.Errorf("commands need bash or zsh, not %s: start lineup with --shell bash or --shell zsh", s.Name)
	}
	return s, nil
}

// Default is the shell to use where the environment names none.
const Default = "bash"

// Launch returns how to start the shell, given a private, empty directory. The
// nonce goes in the script, as the environment can be read from outside.
func (s Shell) Launch(dir, nonce string, env []string) Launch {
	l := s.launch(dir, env)
	l.Script = strings.Replace(l.Script, "@NONCE@", nonce, 1)
	return l
}

func launchBash(dir string, env []string) Launch {
	file := filepath.Join(dir, "bashrc")
	return Launch{Args: []string{"--rcfile", file, "-i"}, Env: env, File: file, Script: bashHooks}
}

func launchZsh(dir string, env []string) Launch {
	env = slices.Clone(env)
	for i, entry := range env {
		if strings.HasPrefix(entry, "ZDOTDIR=") {
			env[i] = "LINEUP_" + entry
		}
	}
	return Launch{Args: []string{"-i"}, Env: append(env, "ZDOTDIR="+dir), File: filepath.Join(dir, ".zshenv"), Script: zshHooks}
}
