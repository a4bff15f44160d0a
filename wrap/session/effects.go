package session

import (
	"time"

	"lineup/internal/lib/program"
	"lineup/queue"
	"lineup/queue/api"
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

// Start runs a program on a terminal of ChildSize. Exited must follow, sooner or
// later, even if it does not start.
type Start struct {
	ID      ChildID
	Program program.Program
	Role    Role
}

// A Role is what a child is.
type Role uint8

// The roles.
const (
	Helper Role = iota
	Agent
	Shell
)

// Send writes to a child.
type Send struct {
	To    ChildID
	Bytes string
}

// Inspect reads the state of a child's terminal. Inspected must follow, even if the
// child has gone or has not started.
type Inspect struct{ ID ChildID }

// Resize gives every child ChildSize.
type Resize struct{}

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

// Store hands work to the store. Saved must follow, with the Serial.
type Store struct {
	Serial int
	Job    api.Job
}

// SavingStalled says that the session has stopped waiting for the store, and so may
// send rows that the disk still has as waiting.
type SavingStalled struct{}

// Reply answers a request. Last is set if no more answers to it will follow.
type Reply struct {
	Ticket   Ticket
	Response api.Response
	Last     bool
}

// Notify runs the user's notification command on some text.
type Notify string

// Trace adds a line to the debug log.
type Trace string

// Suspend stops the agents on this machine, and lineup. Continued must follow.
type Suspend struct{}

// Exit ends lineup.
type Exit struct{ Status int }

func (Start) action()         {}
func (Inspect) action()       {}
func (SavingStalled) action() {}
func (Send) action()          {}
func (Resize) action()        {}
func (HangUp) action()        {}
func (StartEditor) action()   {}
func (List) action()          {}
func (Store) action()         {}
func (Reply) action()         {}
func (Notify) action()        {}
func (Trace) action()         {}
func (Suspend) action()       {}
func (Exit) action()          {}
