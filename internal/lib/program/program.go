// Package program describes a process to start, on this machine or another, and the
// state of its terminal.
package program

import (
	"slices"
	"strings"
)

// Private stands, in a Program's arguments and variables, for a directory that is
// made for it alone and holds its Files. No argument can really hold a NUL.
const Private = "\x00"

// A Program is a command line and what it runs with.
type Program struct {
	Args []string
	// Dir is where it starts. If it is empty, that is where lineup did.
	Dir string
	// Env, unless it is nil, replaces the environment that it would inherit.
	Env []string
	// Set adds NAME=VALUE entries to the environment.
	Set []string
	// Files maps names in the Private directory to their text.
	Files map[string]string
}

// Getenv returns the value of the last entry for name in env.
func Getenv(env []string, name string) (value string, ok bool) {
	for _, entry := range slices.Backward(env) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value, true
		}
	}
	return "", false
}

// FlagValue returns the value of the first of the flags in args. It reads "-C dir",
// "-Cdir" and "--cd=dir".
func FlagValue(args []string, flags ...string) string {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		for _, flag := range flags {
			rest, hasFlag := strings.CutPrefix(arg, flag)
			isShort := !strings.HasPrefix(flag, "--")
			switch {
			case !hasFlag:
			case rest == "" && i+1 < len(args):
				return args[i+1]
			case strings.HasPrefix(rest, "="):
				return rest[1:]
			case isShort:
				return rest
			}
		}
	}
	return ""
}

// FlagVariables returns NAME=VALUE for each flag that args have, given the name of each
// flag's variable.
func FlagVariables(args []string, names map[string]string) []string {
	var entries []string
	for flag, name := range names {
		if value := FlagValue(args, flag); value != "" {
			entries = append(entries, name+"="+value)
		}
	}
	return entries
}

// Resolve returns the arguments and the whole environment, given the path of the
// private directory and the environment to inherit.
func (p Program) Resolve(private string, inherited []string) (args, env []string) {
	env = slices.Clone(p.Env)
	if env == nil {
		env = slices.Clone(inherited)
	}
	for _, entry := range p.Set {
		env = append(env, strings.ReplaceAll(entry, Private, private))
	}
	for _, arg := range p.Args {
		args = append(args, strings.ReplaceAll(arg, Private, private))
	}
	return args, env
}

// variableName returns the NAME of a NAME=VALUE entry.
func variableName(entry string) string {
	name, _, _ := strings.Cut(entry, "=")
	return name
}
