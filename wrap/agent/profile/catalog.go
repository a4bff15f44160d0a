package profile

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Catalog is the agents that lineup knows.
type Catalog []Profile

// NewCatalog returns the built-in agents, after those that the user describes.
func NewCatalog(described ...Profile) Catalog {
	return slices.Concat(described, builtIn())
}

func builtIn() []Profile {
	return []Profile{claude(), codex(), gemini(), qwen(), withVersion2(opencode()), pi(), copilot(), kimi(), opencode2(), cline()}
}

// Names returns the agents' names.
func (c Catalog) Names() []string {
	var names []string
	for _, p := range c {
		if !slices.Contains(names, p.Name) {
			names = append(names, p.Name)
		}
	}
	return names
}

// ToolVariables returns the variables that mark tools which daemons run for agents.
func (c Catalog) ToolVariables() []string {
	var names []string
	for _, p := range c {
		if p.ToolVariable != "" {
			names = append(names, p.ToolVariable)
		}
	}
	return names
}

// IsDaemon reports whether a process with these arguments runs an agent's tools.
func (c Catalog) IsDaemon(args []string) bool {
	for _, p := range c {
		hasSubcommand := p.Daemon != "" && slices.Contains(args, p.Daemon)
		if hasSubcommand && strings.HasPrefix(filepath.Base(args[0]), p.Name) {
			return true
		}
	}
	return false
}

// Named returns the profile with this name.
func (c Catalog) Named(name string) (Profile, error) {
	for _, p := range c {
		if p.Name == name {
			return p, nil
		}
	}
	known := strings.Join(c.Names(), ", ")
	return Profile{}, fmt.Errorf("there is no agent called %q: use one of %s, or describe it in the configuration", name, known)
}

// Recognise finds the agent that args start, by name, path or npm package.
func (c Catalog) Recognise(args []string) Command {
	name := filepath.Base(args[0])
	named, err := c.Named(name)
	if err == nil {
		return named.Command(args)
	}
	if at, ok := packageArgument(args); ok {
		wanted := withoutVersion(args[at])
		for _, p := range c {
			if wanted == p.Package || wanted == p.Name {
				return p.commandFrom(args, at+1)
			}
		}
	}
	return Profile{Name: name}.Command(args)
}

// packageArgument finds the package in a command line such as "npx -y PACKAGE".
func packageArgument(args []string) (at int, ok bool) {
	runners := []string{"npx", "bunx", "pnpx", "pnpm", "npm", "yarn"}
	if !slices.Contains(runners, filepath.Base(args[0])) {
		return 0, false
	}
	for at = 1; at < len(args); at++ {
		arg := args[at]
		forRunner := strings.HasPrefix(arg, "-") || arg == "exec" || arg == "dlx"
		if !forRunner {
			return at, arg != ""
		}
	}
	return 0, false
}

// withoutVersion turns "@openai/codex@0.177" into "@openai/codex".
func withoutVersion(pkg string) string {
	if at := strings.LastIndexByte(pkg, '@'); at > 0 {
		return pkg[:at]
	}
	return pkg
}
