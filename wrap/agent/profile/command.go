package profile

import (
	"path/filepath"
	"slices"
	"strings"

	"lineup/internal/lib/program"
)

// A Command is a command line, and the agent that it starts.
type Command struct {
	Profile Profile
	Args    []string
	// firstOption is where the agent's own arguments begin in Args.
	firstOption int
	// worktree, if set, is where the agent goes back to. Args do not show that.
	worktree string
}

// Command takes args to start this agent, whatever they name.
func (p Profile) Command(args []string) Command {
	return p.commandFrom(args, 1)
}

func (p Profile) commandFrom(args []string, firstOption int) Command {
	c := Command{Args: args, firstOption: firstOption}
	c.Profile = p.forFlags(c.options())
	return c
}

// options returns the agent's own arguments, up to any "--".
func (c Command) options() []string {
	args := c.Args[c.firstOption:]
	if end := slices.Index(args, "--"); end >= 0 {
		return args[:end]
	}
	return args
}

// Interactive reports whether the command starts a conversation.
func (c Command) Interactive() bool {
	afterFlag := false
	for _, arg := range c.options() {
		flag, _, _ := strings.Cut(arg, "=")
		if arg == "--help" || arg == "--version" || slices.Contains(c.Profile.BatchFlags, flag) {
			return false
		}
		// After a flag, the word may be that flag's value. Wrapping a subcommand
		// by mistake is harmless; not wrapping a conversation is not.
		if !afterFlag && slices.Contains(c.Profile.BatchCommands, arg) {
			return false
		}
		afterFlag = strings.HasPrefix(arg, "-")
	}
	return true
}

// Dir returns where the agent works, if it is started in dir.
func (c Command) Dir(dir string) string {
	flagged := program.FlagValue(c.options(), c.Profile.DirFlags...)
	switch {
	case flagged == "":
		return dir
	case filepath.IsAbs(flagged):
		return flagged
	}
	return filepath.Join(dir, flagged)
}

// Launch returns how to start the agent in dir with env.
func (c Command) Launch(dir string, env []string) Launch {
	c = c.asLaunched()
	// Flags that Prepare adds go before any "--", or they would be a prompt.
	end := c.firstOption + len(c.options())
	launch := Launch{Program: program.Program{Args: slices.Clone(c.Args[:end]), Dir: c.startDir(dir), Env: env}}
	if c.Profile.Prepare != nil {
		c.Profile.Prepare(&launch)
	}
	if c.Profile.Replies.Hook != nil {
		c.Profile.Replies.Hook(&launch)
	}
	launch.Args = append(launch.Args, c.Args[end:]...)
	return launch
}

// OwnArgs returns the agent's own arguments, without the program or any package runner.
func (c Command) OwnArgs() []string { return c.asLaunched().options() }
