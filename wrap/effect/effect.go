// Package effect lists the work that the pure packages leave for package wrap to do.
package effect

import (
	"time"

	"lineup/internal/lib/program"
	"lineup/queue/api"
	"lineup/queue/row"
)

// A Batch is the work that one event has caused, to be done in this order.
type Batch struct {
	Terminal []byte
	Actions  []Action
	// Wake, unless it is zero, is the latest time for the next tick.
	Wake time.Time
}

// A List collects actions. Its zero value is empty.
type List struct{ actions []Action }

// Add appends an action.
func (l *List) Add(a Action) { l.actions = append(l.actions, a) }

// Take returns the actions so far. They are valid until the next Add.
func (l *List) Take() []Action {
	actions := l.actions
	l.actions = l.actions[:0]
	return actions
}

// An Action is one of the types below.
type Action interface{ action() }

// A ChildID names a process on a terminal of its own.
type ChildID int

// A Role is what a child is.
type Role uint8

// The roles.
const (
	Helper Role = iota
	Agent
	Shell
)

// A Ticket names one subcommand's request.
type Ticket int

// Start runs a program on a new terminal. Exited must follow, even if it does not start.
type Start struct {
	ID      ChildID
	Program program.Program
	Role    Role
}

// Send writes to a child.
type Send struct {
	To    ChildID
	Bytes string
}

// Inspect asks for the state of a child's terminal. Inspected must follow.
type Inspect struct{ ID ChildID }

// Resize gives every child's terminal the session's ChildSize.
type Resize struct{}

// HangUp ends a child.
type HangUp struct{ ID ChildID }

// StartEditor runs the user's editor on some text. Edited must follow.
type StartEditor struct {
	ID   ChildID
	Kind row.Kind
	Text string
}

// ListDir reads a directory. Listed must follow.
type ListDir struct{ Dir string }

// Store hands work to the store. Saved must follow, with the Serial.
type Store struct {
	Serial int
	Job    api.Job
}

// SavingStalled says that rows will now be sent before the store has them marked as sent.
type SavingStalled struct{}

// Record has the plan of `lineup run` note a task's progress. Recorded must follow. These are
// done one at a time, in order.
type Record struct {
	Row   row.ID
	Key   string
	Stage Stage
	// Worktree is the one that the agent has made to work in, if any.
	Worktree string
}

// A Stage is how far a task has got.
type Stage uint8

const (
	// AboutToStage is answered with the command that stages the task's changes.
	AboutToStage Stage = iota
	// AboutToCommit is answered with the command that commits them.
	AboutToCommit
	// Passed ticks its boxes.
	Passed
	// Failed leaves them open.
	Failed
)

// Expand reads a named sequence. Expanded must follow.
type Expand struct {
	Conversation int
	// Dir is where to look for the project's sequences. It is empty on another machine.
	Dir  string
	Row  row.Row
	Call row.Call
}

// ListSequences asks for the names of the sequences. SequencesListed must follow.
type ListSequences struct {
	Conversation int
	Dir          string
}

// Reply answers a request. Last is set if no more answers to it will follow.
type Reply struct {
	Ticket   Ticket
	Response api.Response
	Last     bool
}

// Notify runs the user's notification command on some text.
type Notify string

// Suspend stops the agents on this machine, and lineup. Continued must follow.
type Suspend struct{}

// Exit ends lineup.
type Exit struct{ Status int }

func (Start) action()         {}
func (Send) action()          {}
func (Inspect) action()       {}
func (Resize) action()        {}
func (HangUp) action()        {}
func (StartEditor) action()   {}
func (ListDir) action()       {}
func (Store) action()         {}
func (SavingStalled) action() {}
func (Record) action()        {}
func (Expand) action()        {}
func (ListSequences) action() {}
func (Reply) action()         {}
func (Notify) action()        {}
func (Suspend) action()       {}
func (Exit) action()          {}
