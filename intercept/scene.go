package intercept

import (
	"time"

	"lineup/queue"
	"lineup/queue/row"
)

// A Scene is what the router needs to know at the moment of a key.
type Scene struct {
	Panel Panel
	Queue Queue
	Agent Agent
	// Block is set while lineup shows the shell: for a command, or at the user's wish.
	Block *Block
	// OwnShell is set while the user has a wrapped shell to themselves, and Alone if there
	// is no conversation to switch to from there.
	OwnShell, Alone bool
	// BringsImages is set if the key may bring images that the agent cannot have now. At an
	// empty editor, they go to lineup's input.
	BringsImages bool
}

// Panel describes lineup's own part of the screen.
type Panel struct {
	Open bool
	// Deliberate is set if it was opened by its key.
	Deliberate bool
	// Idle is set if the keyboard is in the input, and that is empty.
	Idle bool
	// Composing is set if the user is part-way through a line, or through an edit.
	Composing bool
	// Editing is set during an edit of a row.
	Editing bool
	// OnRows is set if the keyboard is on the rows, where letters are orders.
	OnRows bool
}

// Queue describes the queue.
type Queue struct {
	Syntax row.Syntax
	// Captures is set if a plain line would queue.
	Captures     bool
	Busy         bool
	HasRows      bool
	CountingDown bool
}

// Agent describes the agent on screen.
type Agent struct {
	Editor queue.Editor
	// Draft returns the text in its editor.
	Draft func() string
	// Command returns what kind of slash command that is.
	Command func() Command
	// MenuShows reports whether the agent offers to complete it.
	MenuShows func() bool
	// Typing is set while the editor holds text that it has not echoed yet.
	Typing bool
	// Editing is set while it has yet to show the effect of any key but Enter.
	Editing    bool
	TakesEnter bool
	// Delivering is set while lineup types a prompt into it, or is about to.
	Delivering bool
	// Blank is set until it has drawn something.
	Blank bool
	// Suspends says whether Ctrl-Z should stop it.
	Suspends Answer
	// DialogSince is when its dialog or menu appeared, if it has one.
	DialogSince time.Time
	Blocked     bool
}

func (a Agent) hasDialog() bool { return !a.DialogSince.IsZero() }

// redrawing reports whether its next frame will tell if the editor is empty. The user's own
// edits do not count, or a key that is held down would wait for each repeat to show.
func (a Agent) redrawing() bool { return a.Editor == queue.Unsettled && !a.Editing && !a.Blocked }

// A Command is a kind of slash command in the agent's editor.
type Command uint8

const (
	// NotACommand is any other draft.
	NotACommand Command = iota
	// Undecided has a menu that may not have caught up with the keys.
	Undecided
	// Unmatched has no match in the menu, which a busy agent may still be looking for.
	Unmatched
	// Partial has a name that the menu does not show whole.
	Partial
	// Immediate is one that the agent answers at once, even during a turn.
	Immediate
	// Ordinary is any other, such as a skill.
	Ordinary
)

// An Answer is a fact that may take a moment to find out.
type Answer uint8

// The answers.
const (
	No Answer = iota
	Yes
	NotYetKnown
)

// A Block describes the shell and the command in it.
type Block struct {
	Phase BlockPhase
	// Granted is set if the user has given the command the keyboard.
	Granted bool
	// Reads says how the command is reading, and Since from when a key can be meant for it.
	Reads Reading
	Since time.Time
	// Checked is set if that is up to date for the key at hand.
	Checked bool
}

// A BlockPhase is where a shell is in running a command.
type BlockPhase uint8

const (
	// NoCommand is a shell at its prompt.
	NoCommand BlockPhase = iota
	// Handshake comes before and after a command. The shell must get no keys then.
	Handshake
	// Running could be given a key.
	Running
)

// Reading says what a command is reading.
type Reading uint8

// What a command can be reading.
const (
	Nothing Reading = iota
	Input
	Password
	// MaybePassword gets the care that is due to both.
	MaybePassword
)

func (b *Block) readsSecret() bool {
	return b != nil && (b.Reads == Password || b.Reads == MaybePassword)
}
