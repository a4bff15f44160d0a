// Package row defines a row, which is a prompt or a command, and its syntax. No
// other package parses or formats !, /queue, /gate or {{output}}.
package row

import (
	"fmt"
	"slices"
)

//go:generate go tool stringer -type Kind -linecomment -output row_string.go

// MaxBytes is the most text that a row holds.
const MaxBytes = 1 << 20

// An ID is a row's number. It stays the same for as long as its conversation lasts,
// in the panel and in every subcommand. Zero names no row.
type ID int

// Kind says where a row goes.
type Kind uint8

// The kinds of row.
const (
	Prompt  Kind = iota // prompt
	Command             // command
	// Handoff is the Target of a prompt for another agent.
	Handoff // handoff
)

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the kind's name.
func (k *Kind) UnmarshalText(name []byte) error {
	for _, kind := range []Kind{Prompt, Command} {
		if kind.String() == string(name) {
			*k = kind
			return nil
		}
	}
	return fmt.Errorf("unknown kind of row %q", name)
}

// Pace says what a row waits for. At no pace is a prompt typed into a dialog or over
// a draft.
type Pace uint8

const (
	// InTurn waits for everything before it to end cleanly.
	InTurn Pace = iota
	// AtOnce waits only for somewhere safe to go. Nothing was busy when it was submitted.
	AtOnce
	// Forced is AtOnce by the user's order, even if lineup cannot read the agent's editor.
	Forced
)

// A Row is a prompt or a command.
type Row struct {
	ID   ID     `json:"id,omitempty"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Gate marks a command that must pass.
	Gate bool `json:"gate,omitempty"`
	// Fixes is how many more times a gate's failure is handed to the agent.
	Fixes int `json:"fixes,omitempty"`
	// Literal marks a prompt in which none of lineup's words count.
	Literal bool `json:"literal,omitempty"`
	// Planned marks a row from a plan. If such a command fails, the queue holds.
	Planned bool `json:"planned,omitempty"`
	// Anchored marks a command that runs where the agent works, wherever others have moved
	// to, and whose own change of directory does not last.
	Anchored bool `json:"anchored,omitempty"`
	// Call marks a /run, which waits to be replaced by its sequence.
	Call bool `json:"call,omitempty"`
	// To names the other agent that a /to is for.
	To string `json:"to,omitempty"`
	// Task is set if the row takes several steps.
	Task *Task `json:"task,omitempty"`
	// MaybeSent marks a row that may have been sent already. It never fires by itself.
	MaybeSent bool `json:"unknown,omitempty"`
	// Withheld marks a row that is saved without its text, because that may yet turn
	// out to be a password.
	Withheld bool `json:"-"`
	Pace     Pace `json:"-"`
}

// Index returns the position in rows of the row with this ID, or -1.
func Index(rows []Row, id ID) int {
	return slices.IndexFunc(rows, func(r Row) bool { return r.ID == id })
}
