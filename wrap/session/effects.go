package session

import (
	"time"

	"lineup/queue"
)

// Effects are the work that an event leaves to be done, in this order.
type Effects struct {
	Terminal []byte
	Actions  []Action
	// Wake, unless it is zero, is the latest time for the next Tick.
	Wake time.Time
}

// An Action is one of the types below.
type Action interface{ action() }

// Send writes to a child.
type Send struct {
	To    ChildID
	Bytes string
}

// Resize gives every child ChildSize.
type Resize struct{}

// StartShell starts the user's shell with its hooks. Exited must follow, sooner
// or later, even if it does not start.
type StartShell struct{ ID ChildID }

// HangUp ends a child.
type HangUp struct{ ID ChildID }

// StartEditor runs the user's editor on some text. Edited must follow.
type StartEditor struct {
	ID   ChildID
	Kind queue.Kind
	Text string
}

// List reads a directory. Listed must follow.
type List struct{ Dir string }

// Suspend stops the agent and lineup. Continued must follow.
type Suspend struct{}

// Trace adds a line to the debug log.
type Trace string

// Exit ends lineup.
type Exit struct{ Status int }

func (Send) action()        {}
func (Resize) action()      {}
func (StartShell) action()  {}
func (HangUp) action()      {}
func (StartEditor) action() {}
func (List) action()        {}
func (Suspend) action()     {}
func (Trace) action()       {}
func (Exit) action()        {}
