package profile

import "cmp"

// Controls are what lineup sends to an agent besides prompts.
type Controls struct {
	// New is the slash command that starts a new conversation. The default is /clear.
	New string
	// Cancel is the keys that interrupt a turn. The default is Ctrl-C.
	Cancel string
}

const (
	ctrlC = "\x03"
	esc   = "\x1b"
	// escTwice spells out the first key, or the two would be read as Alt-Esc.
	escTwice = "\x1b[27u" + esc
)

// NewCommand returns the slash command that starts a new conversation.
func (p Profile) NewCommand() string {
	return cmp.Or(p.Controls.New, "/clear")
}

// CancelKeys returns what to send to interrupt a turn.
func (p Profile) CancelKeys() string {
	return cmp.Or(p.Controls.Cancel, ctrlC)
}
