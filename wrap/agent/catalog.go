package agent

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lineup/internal/lib/program"
)

// A Catalog is the agents that lineup knows.
type Catalog []Profile

// NewCatalog returns the built-in agents, after those that the user describes.
func NewCatalog(described ...Profile) Catalog { return slices.Concat(described, builtIn()) }

// Names returns the agents' names.
func (c Catalog) Names() (names []string) {
	for _, p := range c {
		if !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	return names
}

// ToolVariables returns the variables that mark tools which daemons run for agents.
func (c Catalog) ToolVariables() (names []string) {
	for _, p := range c {
		if p.toolVariable != "" {
			names = append(names, p.toolVariable)
		}
	}
	return names
}

// IsDaemon reports whether a process with these arguments runs an agent's tools.
func (c Catalog) IsDaemon(args []string) bool {
	return slices.ContainsFunc(c, func(p Profile) bool {
		return p.daemon != "" && slices.Contains(args, p.daemon) && strings.HasPrefix(filepath.Base(args[0]), p.Name)
	})
}

// Named returns the profile with this name.
func (c Catalog) Named(name string) (Profile, error) {
	if i := slices.IndexFunc(c, func(p Profile) bool { return p.Name == name }); i >= 0 {
		return c[i], nil
	}
	return Profile{}, fmt.Errorf("there is no agent called %q: use one of %s, or describe it in the configuration", name, strings.Join(c.Names(), ", "))
}

// A Command is a command line, and the agent that it starts.
type Command struct {
	Profile Profile
	Args    []string
	own     int // where the agent's own arguments begin
}

// Recognise finds the agent that args start, by name, path or npm package.
func (c Catalog) Recognise(args []string) Command {
	name := filepath.Base(args[0])
	if p, err := c.Named(name); err == nil {
		return Command{p, args, 1}
	}
	if slices.Contains([]string{"npx", "bunx", "pnpx", "pnpm", "npm", "yarn"}, name) {
		for i, arg := range args[1:] {
			if version := strings.LastIndexByte(arg, '@'); version > 0 {
				arg = arg[:version]
			}
			if found := slices.IndexFunc(c, func(p Profile) bool { return arg != "" && (arg == p.Package || arg == p.Name) }); found >= 0 {
				return Command{c[found], args, i + 2}
			}
			if !strings.HasPrefix(arg, "-") && arg != "exec" && arg != "dlx" {
				break
			}
		}
	}
	return Profile{Name: name}.Command(args)
}

// Command takes args to start this agent, whatever they name.
func (p Profile) Command(args []string) Command { return Command{p, args, 1} }

// options returns the agent's own arguments, up to any "--".
func (c Command) options() []string {
	args := c.Args[c.own:]
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// Interactive reports whether the command starts a conversation.
func (c Command) Interactive() bool {
	args := c.options()
	for i, arg := range args {
		flag, _, _ := strings.Cut(arg, "=")
		if arg == "--help" || arg == "--version" || slices.Contains(c.Profile.batchFlags, flag) {
			return false
		}
		// After a flag, the word may be that flag's value. Wrapping a subcommand
		// by mistake is harmless; not wrapping a conversation is not.
		if slices.Contains(c.Profile.batchCommands, arg) && (i == 0 || !strings.HasPrefix(args[i-1], "-")) {
			return false
		}
	}
	return true
}

// Dir returns where the agent works, if it is started in dir.
func (c Command) Dir(dir string) string {
	args := c.options()
	for i, arg := range args {
		flag, value, joined := strings.Cut(arg, "=")
		if !slices.Contains(c.Profile.dirFlags, flag) {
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

// Launch returns how to start the agent in dir with env.
func (c Command) Launch(dir string, env []string) Launch {
	end := c.own + len(c.options())
	l := Launch{Program: program.Program{Args: slices.Clone(c.Args[:end]), Dir: dir, Env: env}}
	if c.Profile.prepare != nil {
		c.Profile.prepare(&l)
	}
	l.Args = append(l.Args, c.Args[end:]...)
	return l
}
