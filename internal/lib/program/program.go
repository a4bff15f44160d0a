// Package program describes a process to start, on this machine or another.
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
	// Env, unless it is nil, stands in for the environment that it would inherit.
	Env []string
	// Set adds NAME=VALUE entries to the environment. With Keep, what they replace
	// is kept under the name with KeptPrefix.
	Set  []string
	Keep bool
	// Files maps names in the Private directory to their text.
	Files map[string]string
}

// KeptPrefix starts the names that Keep makes.
const KeptPrefix = "LINEUP_"

// Getenv returns the value of the last entry for name in env.
func Getenv(env []string, name string) (value string, ok bool) {
	for _, entry := range slices.Backward(env) {
		if value, ok = strings.CutPrefix(entry, name+"="); ok {
			return value, true
		}
	}
	return "", false
}

// Resolve returns the arguments and the whole environment, given the path of the
// private directory and the environment to inherit.
func (p Program) Resolve(private string, inherited []string) (args, env []string) {
	if env = slices.Clone(p.Env); env == nil {
		env = slices.Clone(inherited)
	}
	for _, entry := range p.Set {
		name, _, _ := strings.Cut(entry, "=")
		if old, ok := Getenv(env, name); ok && p.Keep {
			env = append(env, KeptPrefix+name+"="+old)
		}
		env = append(env, strings.ReplaceAll(entry, Private, private))
	}
	for _, arg := range p.Args {
		args = append(args, strings.ReplaceAll(arg, Private, private))
	}
	return args, env
}
