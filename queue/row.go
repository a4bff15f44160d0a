package queue

import (
	"errors"
	"fmt"
	"slices"
)

// The limits of a queue.
const (
	MaxRows     = 10_000
	MaxRowBytes = 1 << 20
)

// The reasons for refusing a line. Nothing has changed when one is returned.
var (
	ErrBare       = errors.New("say what to queue after the word: a prompt, or !command")
	ErrTooLong    = errors.New("a row holds at most 1 MiB: shorten it, or put the text in a file and name that")
	ErrFull       = errors.New("the queue holds at most 10,000 rows: wait for some to run, or delete some")
	ErrGate       = errors.New("write /gate COMMAND, /gate --fix COMMAND or /gate --fix=N COMMAND, with N up to 99")
	ErrNoAgent    = errors.New("there is no agent to take a prompt: start the line with ! to run a command")
	ErrCompacting = errors.New("nothing can be sent now: wait for the compaction to end")
)

// An ID names a row for as long as its conversation lasts. Zero names none.
type ID int

// Kind says where a row goes.
type Kind uint8

// The kinds of row.
const (
	Prompt Kind = iota
	Command
)

func (k Kind) String() string { return [...]string{"prompt", "command"}[k] }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the kind's name.
func (k *Kind) UnmarshalText(name []byte) error {
	for *k = range Command + 1 {
		if k.String() == string(name) {
			return nil
		}
	}
	return fmt.Errorf("unknown kind of row %q", name)
}

// Pace says what a row waits for.
type Pace uint8

// The paces. No prompt, at any pace, is typed into a dialog or over a draft.
const (
	InTurn Pace = iota // everything before it, to end cleanly
	AtOnce             // only somewhere safe to go: it was submitted when nothing had to queue
	Forced             // as AtOnce, but the user vouches for an editor that lineup cannot read
)

// A Row is a prompt or a command.
type Row struct {
	ID   ID     `json:"id,omitempty"`
	Kind Kind   `json:"kind"`
	Text string `json:"text"`
	// Gate marks a command that must pass. Fixes is how many more times a failure
	// is handed to the agent.
	Gate  bool `json:"gate,omitempty"`
	Fixes int  `json:"fixes,omitempty"`
	// Literal marks a prompt in which none of lineup's words count.
	Literal bool `json:"literal,omitempty"`
	// Unknown marks a row that may have been sent already. It never fires by itself.
	Unknown bool `json:"unknown,omitempty"`
	Pace    Pace `json:"-"`
}

// Line returns the row as it would be typed.
func (r Row) Line() string {
	if r.Kind == Command && !r.Gate {
		return "!" + r.Text
	}
	return r.Prefix() + r.Text
}

// Doubt returns what to show before a row that may have been sent already.
func (r Row) Doubt() string {
	if r.Unknown {
		return "(maybe sent) "
	}
	return ""
}

// Label returns the row as lists show it.
func (r Row) Label() string { return r.Doubt() + r.Line() }

// Prefix returns what makes a command a gate, if it is one.
func (r Row) Prefix() string {
	switch {
	case r.Fixes > 0:
		return fmt.Sprintf("%s --fix=%d ", GateWord, r.Fixes)
	case r.Gate:
		return GateWord + " "
	}
	return ""
}

func find(rows []Row, id ID) int {
	return slices.IndexFunc(rows, func(r Row) bool { return r.ID == id })
}
