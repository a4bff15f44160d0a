package profile

import (
	"path"
	"slices"
	"strings"
)

// Worktrees says how an agent is asked to work in a git worktree of its own.
type Worktrees struct {
	// Flags make one. They may take its name.
	Flags []string
	// Return is how the agent gets back to one that it has made.
	Return WayBack
	// Folder holds them, if that is ByName.
	Folder string
}

// A WayBack is a way to start an agent in a worktree that exists.
type WayBack uint8

// The ways back.
const (
	// NoWayBack is for an agent that makes no worktrees.
	NoWayBack WayBack = iota
	// ByName gives the worktree's name to the flag that has made it.
	ByName
	// ByDirFlag gives its path to the first of the profile's DirFlags.
	ByDirFlag
	// ByStartingThere starts the process in it.
	ByStartingThere
)

// UsesWorktree reports whether the agent will work in a worktree.
func (c Command) UsesWorktree() bool {
	_, asks := c.worktreeName()
	return asks || c.worktree != ""
}

// Worktree returns the directory that ReturningTo was given, if any.
func (c Command) Worktree() string { return c.worktree }

// ReturningTo returns a command that goes back to a worktree which the agent has made. It
// reports false if the command names another worktree, or if the agent cannot go there.
func (c Command) ReturningTo(dir string) (returning Command, ok bool) {
	w := c.Profile.Worktrees
	name, _ := c.worktreeName()
	namesAnother := name != "" && !strings.Contains(dir+"/", "/"+name+"/")
	outOfReach := w.Return == NoWayBack || (w.Return == ByName && w.nameOf(dir) == "")
	if namesAnother || outOfReach {
		return c, false
	}
	c.worktree = dir
	return c, true
}

// worktreeName reports whether the command line asks for a worktree, and returns any name for it.
func (c Command) worktreeName() (name string, asks bool) {
	for option := range c.Profile.Resume.split(c.options()) {
		if isOneOf(option[0], c.Profile.Worktrees.Flags) {
			_, name, _ = strings.Cut(strings.Join(option, "="), "=")
			return name, true
		}
	}
	return "", false
}

// nameOf returns the name of the worktree that dir is in, if that is in the Folder.
func (w Worktrees) nameOf(dir string) string {
	_, inside, _ := strings.Cut(dir, path.Join("/", w.Folder)+"/")
	name, _, _ := strings.Cut(inside, "/")
	return name
}

// startDir returns where to start the process of an agent that the user runs in dir.
func (c Command) startDir(dir string) string {
	if c.worktree != "" && c.Profile.Worktrees.Return == ByStartingThere {
		return c.worktree
	}
	return dir
}

// asLaunched returns the command with the way back to its worktree in place of any other
// flag that says where to work.
func (c Command) asLaunched() Command {
	if c.worktree == "" {
		return c
	}
	p := c.Profile
	args := slices.Clone(c.Args[:c.firstOption])
	for option := range p.Resume.split(c.options()) {
		saysWhere := isOneOf(option[0], p.Worktrees.Flags) || isOneOf(option[0], p.DirFlags)
		if !saysWhere {
			args = append(args, option...)
		}
	}
	switch p.Worktrees.Return {
	case ByName:
		args = append(args, "--worktree="+p.Worktrees.nameOf(c.worktree))
	case ByDirFlag:
		args = append(args, p.DirFlags[0], c.worktree)
	case ByStartingThere, NoWayBack:
	}
	end := c.firstOption + len(c.options())
	c.Args = append(args, c.Args[end:]...)
	return c
}
