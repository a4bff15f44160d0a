// Package api holds what a running lineup and its subcommands say to each other.
// Status, Entry and row.Row are also what the subcommands print as JSON.
package api

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"lineup/queue"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// The variables that lineup gives its children.
const (
	// EnvID holds the ID that subcommands reach from there.
	EnvID = "LINEUP_ID"
	// EnvAgent holds it too, but only for an agent and its tools.
	EnvAgent = "LINEUP_AGENT"
)

// An ID names a conversation: the process ID of its lineup and, in a wrapped
// shell, its number there, as in "4242.1".
type ID struct{ Process, Number int }

func (id ID) String() string {
	if id.Number == 0 {
		return strconv.Itoa(id.Process)
	}
	return fmt.Sprintf("%d.%d", id.Process, id.Number)
}

// MarshalText writes the ID as String does.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (id *ID) UnmarshalText(text []byte) (err error) {
	process, number, dotted := strings.Cut(string(text), ".")
	id.Process, err = strconv.Atoi(process)
	if err == nil && dotted {
		id.Number, err = strconv.Atoi(number)
	}
	return err
}

// An Op is what a request asks for.
type Op string

// The operations that change nothing.
const (
	Survey Op = "survey" // the status of every conversation
	Show   Op = "status"
	List   Op = "ls"
	Watch  Op = "watch" // a response whenever the status changes
	Hooks  Op = "hooks" // what a shell that was started by exec needs
)

// The operations that change a queue.
const (
	Add     Op = "add"
	Remove  Op = "rm"
	Move    Op = "mv"
	Lock    Op = "lock" // for as long as the connection lasts
	Edit    Op = "edit"
	Pause   Op = "pause"
	Resume  Op = "resume"
	Clear   Op = "clear"
	Restore Op = "restore"
)

// A Request is what a subcommand sends.
type Request struct {
	Op Op  `json:"op"`
	To int `json:"to"` // the conversation's number

	Rows  []row.Row `json:"rows,omitempty"`
	Front bool      `json:"front,omitempty"`
	// Await asks for a second response, with the Reply to the first of the rows.
	Await bool `json:"await,omitempty"`

	IDs      []row.ID `json:"ids,omitempty"`
	Position int      `json:"position,omitempty"` // counted from 1
	Text     string   `json:"text,omitempty"`     // of an edit, or the name of a leftover

	At     time.Time `json:"at,omitzero"`
	Retry  bool      `json:"retry,omitempty"`
	Skip   bool      `json:"skip,omitempty"`
	Resend bool      `json:"resend,omitempty"`
}

// A Response is the answer to a Request.
type Response struct {
	Error string `json:"error,omitempty"`
	// Refused, counted from 1, is which of the request's rows the error is about.
	Refused int `json:"refused,omitempty"`
	// Pending is set if the request waits for the user's approval.
	Pending bool `json:"pending,omitempty"`
	// Warning says what went wrong although the request was carried out.
	Warning string `json:"warning,omitempty"`

	Status Status   `json:"status"`
	All    []Status `json:"all,omitempty"`
	// Inside is the conversation that a subcommand in the shell means, if that is clear.
	Inside ID        `json:"inside"`
	Rows   []row.Row `json:"rows,omitzero"`
	Added  []row.ID  `json:"added,omitempty"`
	Reply  string    `json:"reply,omitempty"`

	Nonce string `json:"nonce,omitempty"`
	Shell int    `json:"shell,omitempty"` // the process that the nonce is for
}

// Status describes one conversation.
type Status struct {
	ID    ID          `json:"id"`
	Agent string      `json:"agent"` // empty for a wrapped shell's own queue
	Dir   string      `json:"dir"`
	State queue.State `json:"state"`
	// Code is what it waits for, and Reason the same for people.
	Code   reason.Code `json:"code"`
	Reason string      `json:"reason"`
	// NeedsUser is set if nothing will move until the user does something.
	NeedsUser bool `json:"needs_user"`
	// Host is set for an agent that another conversation has started with /to.
	Host ID `json:"host,omitzero"`
	// AgentDir is where the agent works, and ShellDir where its next command runs.
	AgentDir  string `json:"agent_dir"`
	ShellDir  string `json:"shell_dir"`
	Queued    int    `json:"queued"`
	AutoQueue bool   `json:"auto_queue"`
	// Failed is set if the last turn did not end cleanly, even if no row waits.
	Failed bool `json:"failed"`
	// Failures counts the rows that have failed in the present work, and were not made good.
	Failures int `json:"failures"`
	// Offered is the head while it is in the input; Running is the command.
	Offered *row.Row `json:"offered"`
	Running *row.Row `json:"running"`
	// Current is the prompt or the command that is under way, and Since when it went out.
	Current *row.Row  `json:"current"`
	Since   time.Time `json:"since,omitzero"`
	// Task is the task that is under way, without its steps.
	Task *row.Task `json:"task,omitempty"`
	// ImagesAsPaths is set if the agent takes no attachments, and gets an image's path.
	ImagesAsPaths bool `json:"images_as_paths,omitempty"`
	// Approvals counts the agent's requests that wait for the user.
	Approvals int       `json:"approvals"`
	ResumeAt  time.Time `json:"resume_at,omitzero"`
	// InTurn is set while the agent works on a turn, whether or not that is a row's.
	InTurn bool `json:"in_turn"`
	// Logging is set from the end of a row until it is in the log.
	Logging bool `json:"logging,omitempty"`
}

// Outcome reports whether the queue has come to rest, and if so whether all went well.
func (s Status) Outcome() (over, well bool) {
	return s.State != queue.Busy && s.ResumeAt.IsZero(), s.State == queue.Idle && !s.Failed && s.Failures == 0
}

// An Event is the kind of a log's entry.
type Event string

// The events.
const (
	Sent    Event = "sent"
	Ended   Event = "ended"
	Stopped Event = "stopped"
	Undone  Event = "undone"
	// OwnTurn marks turns that no row has started. It is for `lineup undo`, and is not shown.
	OwnTurn Event = "own-turn"
)

// An Entry is one line of the log.
type Entry struct {
	Time         time.Time `json:"time"`
	Event        Event     `json:"event"`
	Conversation ID        `json:"conversation"`
	Agent        string    `json:"agent"`
	Dir          string    `json:"dir"`
	// StartedIn is where the agent was started, if a flag gave it another Dir.
	StartedIn string   `json:"started_in,omitempty"`
	Row       *row.Row `json:"row,omitempty"`
	// Outcome is how a row ended, or why the queue stopped.
	Outcome string `json:"outcome,omitempty"`
	// Message is what the agent said of an error.
	Message string  `json:"message,omitempty"`
	Status  *int    `json:"status,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Receipt is a short name for a row that has ended.
	Receipt string `json:"receipt,omitempty"`
	// Changed is what it changed in the work tree. It is nil if there is no snapshot.
	Changed *outcome.Changes `json:"changed,omitempty"`
	// NoSnapshot says why a row in a work tree has none.
	NoSnapshot string `json:"no_snapshot,omitempty"`
	// Shared is set if the agent was at work on another turn while the row ran.
	Shared bool `json:"shared,omitempty"`
	// Undoes is the receipt whose changes were reversed.
	Undoes string `json:"undoes,omitempty"`
	// Reply is the agent's last message. The middle of a very long one is left out.
	Reply string `json:"reply,omitempty"`
	// Session is the agent's name for its conversation, and Reopen the command line that
	// opens that again.
	Session string `json:"session,omitempty"`
	Reopen  string `json:"reopen,omitempty"`
}

// BelongsTo reports whether the entry is one of a directory's.
func (e Entry) BelongsTo(dir string) bool { return e.Dir == dir || e.StartedIn == dir }
