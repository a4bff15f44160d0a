package session

import (
	"lineup/intercept/keymap"
	"lineup/prompt"
	"lineup/queue"
	"lineup/wrap/agent/profile"
)

// Options are what a session starts with.
type Options struct {
	// Agent is what to run. If it is nil, the shell is wrapped.
	Agent *profile.Command
	// Agents are those whose names start a conversation in a wrapped shell.
	Agents profile.Catalog
	// Process is lineup's process ID, and Dir and Env are what it was started with.
	// On another machine, Dir may be empty.
	Process int
	Dir     string
	Env     []string
	// Shell is the path of the user's shell. On another machine, it may be empty.
	Shell string
	Login bool
	// Nonce is a secret, which keeps output from passing for the shell's marks.
	Nonce string
	// Link, if set, is the way to the machine that the agents and shells run on.
	Link *Link

	Queue queue.Options
	// Plan is queued at the start. With ExitWhenDone, lineup ends when that does.
	Plan         []queue.Row
	ExitWhenDone bool

	Keymap *keymap.Map
	Theme  prompt.Theme
	// MaxHeight bounds the panel. With HidePanel, it shows only while it is open.
	MaxHeight int
	HidePanel bool
	// Notifier says how the user is told. Terminal is what the environment says of it.
	Notifier Notifier
	Terminal Terminal
	// Log asks for entries in the log, and Trace for a debug log.
	Log, Trace bool

	// JobControl is set if there is a shell to come back from Ctrl-Z with.
	JobControl bool
}

// A Link is a way to another machine.
type Link struct {
	Name string
	// First and Later are command lines that run program.Boot there on a terminal.
	First, Later []string
}

// A Terminal is what is known of the user's terminal before asking it.
type Terminal struct {
	// Name is the lower-case TERM_PROGRAM and TERM, with a space between.
	Name string
	Tmux bool
	// Lift is set if the user has ruled out trusting its scroll regions.
	Lift bool
}
