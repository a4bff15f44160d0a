// Package queue decides what runs next in one conversation. Each event goes in through
// Step, which returns the Work that it has caused.
//
// Whatever the events, these hold:
//   - Rows fire in the order shown, each at most once and never merged.
//   - A row that waits its turn fires only when nothing else is in flight and the last
//     turn is known to have ended.
//   - A row is saved as sent before it is sent.
//   - A row is dropped only by the user. One that fails to arrive comes back.
package queue

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

//go:generate go tool stringer -type Agent,Editor,TurnEnded,State,Phase -linecomment -output queue_string.go

// MaxRows is the most rows that wait in a queue.
const MaxRows = 10_000

// The reasons for refusing a command, beside those of package row.
var (
	ErrFull        = errors.New("the queue holds at most 10,000 rows: wait for some to run, or delete some")
	ErrNoAgent     = errors.New("there is no agent to take a prompt: start the line with ! to run a command")
	ErrCompacting  = errors.New("nothing can be sent now: wait for the compaction to end")
	ErrNoRetry     = errors.New("no prompt has just failed")
	ErrRetryOrSkip = errors.New("the last prompt failed: use `lineup resume --retry` to send it again, or `--skip` to continue without it")
)

// Options are what the user has configured.
type Options struct {
	Syntax row.Syntax
	// Manual starts with auto-queue off.
	Manual bool
	// CommandsAtOnce runs commands without queuing them.
	CommandsAtOnce bool
	// WaitOnLimit starts with usage limits and outages being waited out.
	WaitOnLimit bool
	// OnQuestion says when a reply that asks something pauses the queue.
	OnQuestion OnQuestion
	// Agents are the names that a /to may have.
	Agents []string
	// NoShell, if set, is why commands are refused.
	NoShell error
	// NoAgent makes this the queue of a shell alone.
	NoAgent bool
	// Inspect keeps the next row back until Inspected says what the last one changed.
	Inspect bool
}

// parse reads a typed row, and refuses one that has nowhere to go.
func (o Options) parse(typed row.Row) (row.Parsed, error) {
	parsed, err := o.Syntax.Parse(typed)
	if err != nil {
		return parsed, err
	}
	return parsed, o.admits(parsed.Row)
}

func (o Options) admits(r row.Row) error {
	needsAgent := (r.Kind == row.Prompt && !r.Call) || r.Fixes > 0
	switch {
	case r.Text == "":
		return nil
	case r.NeedsShell() && o.NoShell != nil:
		return o.NoShell
	case needsAgent && o.NoAgent:
		return ErrNoAgent
	}
	for _, step := range r.Steps() {
		if step.To != "" && !slices.Contains(o.Agents, step.To) {
			return fmt.Errorf("there is no agent called %q: %s takes one of %s", step.To, row.ToWord, strings.Join(o.Agents, ", "))
		}
	}
	return nil
}

// A Queue is the state of one conversation's rows.
type Queue struct {
	options   Options
	autoQueue bool
	// waitOnLimit is for the engine, which keeps the schedule.
	waitOnLimit bool

	waiting list
	flights flights
	record  outcome.Record
	lastID  row.ID
	deleted []deletion
	editing row.ID   // the row under edit in the panel
	locked  []row.ID // the rows under edit elsewhere

	seen         Observe
	shell        ShellState
	inputFree    bool
	placeInDoubt PlaceInDoubt
	restored     span    // by the last Restore
	undelivered  row.Row // the last prompt that the agent did not acknowledge
	ownPrompt    string  // what the user last sent from the agent's own editor
	output       output  // of the last command
	replies      replies

	uninspected []row.ID // the rows that have ended and wait for Inspected

	pause     reason.Code // None if there is none
	hold      reason.Code // likewise
	countdown bool
	offer     offer

	work Work // of the step under way
	view View
}

// New returns an empty queue. Its agent, if it has one, is starting.
func New(options Options) *Queue {
	q := &Queue{options: options, autoQueue: !options.Manual, waitOnLimit: options.WaitOnLimit}
	q.replies.unanswered = map[string]row.ID{}
	if options.NoAgent {
		q.seen = Observe{Agent: Ready, Editor: Empty}
	}
	q.refreshView()
	return q
}

// Options returns what the queue was made with.
func (q *Queue) Options() Options { return q.options }

// An Event is something that has happened: a Command, or news of the agent, the shell
// or the store.
type Event interface {
	apply(q *Queue) error
}

// Together is news that is taken all at once, so that no row fires on a part of it.
type Together []Event

func (e Together) apply(q *Queue) error {
	for _, event := range e {
		if err := event.apply(q); err != nil {
			return err
		}
	}
	return nil
}

// Work is what a step leaves for the caller to do.
type Work struct {
	// Shelve is rows that have left the queue, to be kept for a later restore.
	Shelve []row.Row
	// Save is what has changed. While the view says Saving, Saved must follow.
	Save []Change
	// Send is the rows to send. A prompt must be answered by Delivered or Undelivered,
	// and a command by CommandEnded.
	Send []row.Row
	// Begun is the rows that have begun, and Ended how rows have ended.
	Begun []Flight
	Ended []outcome.Result
	// TasksEnded is the tasks that have passed or have been skipped.
	TasksEnded []TaskEnd
	// Expand is the rows that call a sequence. Each must be answered by Expanded.
	Expand []row.Row

	// Added and Removed are the rows that a command has added or deleted.
	Added   []row.ID
	Removed []row.Row
}

// Step takes an event. If it returns an error, nothing has changed.
func (q *Queue) Step(e Event) (Work, error) {
	if err := e.apply(q); err != nil {
		return Work{}, err
	}
	if q.waiting.empty() && !q.flights.unfinishedTask() {
		q.dropStops()
	}
	q.updateOffer()
	q.beginTask()
	for q.headCanFire() {
		q.fire()
		q.beginTask()
	}
	q.refreshView()

	work := q.work
	work.Save = q.waiting.takeChanges()
	work.Expand = q.waiting.calls
	q.waiting.calls = nil
	q.work = Work{}
	return work, nil
}

func (q *Queue) newID() row.ID {
	q.lastID++
	q.work.Added = append(q.work.Added, q.lastID)
	return q.lastID
}
