package queue

import (
	"cmp"
	"fmt"

	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// State sums a queue up.
type State uint8

// The states of a queue.
const (
	Idle   State = iota // idle
	Busy                // busy
	Paused              // paused
	Held                // held
)

// MarshalText writes the state's name.
func (s State) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the state's name.
func (s *State) UnmarshalText(name []byte) error {
	for _, state := range []State{Idle, Busy, Paused, Held} {
		if state.String() == string(name) {
			*s = state
			return nil
		}
	}
	return fmt.Errorf("unknown state %q", name)
}

// A View is what can be seen of a queue, apart from its rows. Views can be compared.
type View struct {
	// Revision changes at every step.
	Revision int
	State    State
	// Wait is what the head waits for or, with no rows, what a new row would.
	Wait reason.Code
	// Stop is why the queue is paused or held, or else Idle.
	Stop reason.Code

	// Seen, Shell and InputFree are what the queue was last told.
	Seen         Observe
	Shell        ShellState
	InputFree    bool
	PlaceInDoubt PlaceInDoubt

	// Waiting counts the rows, an offered one too, and Commands the commands among them.
	Waiting, Commands int
	// Head is the first of them. Offered is set while it is in the user's input.
	Head    row.Row
	Offered bool
	// HeadFailed is set if the head has run before, and has failed.
	HeadFailed bool
	// Editing is the row under edit in the panel, and Deleted the one that Undo would bring back.
	Editing, Deleted row.ID
	// LastID is the greatest ID so far.
	LastID row.ID

	// Delivery is the prompt on its way to the agent, Turn the one that the agent is working
	// on, and Unfinished the one that Retry would send.
	Delivery, Turn, Unfinished Flight
	Command, Handoff           Flight
	Results                    outcome.Tally
	// Asked is set while the agent has a question that no row so far can be the answer to.
	Asked bool

	// Busy is set if a new line would have something to wait for, and Captures if a plain
	// line would then be queued.
	Busy, Captures bool
	AutoQueue      bool
	WaitOnLimit    bool
	CountingDown   bool
	CanSendNow     bool
	CanRetry       bool
}

// Stopped reports whether the queue is paused or held.
func (v *View) Stopped() bool { return v.Stop != reason.None }

// Saving reports whether a row waits for Saved.
func (v *View) Saving() bool {
	return v.Delivery.Phase == Saving || v.Command.Phase == Saving || v.Handoff.Phase == Saving
}

// Current returns the row that is under way. Its phase is NotInFlight if there is none.
func (v *View) Current() Flight { return cmp.Or(v.Command, v.Handoff, v.Turn, v.Delivery) }

// Task returns the row of the task that is under way. It has no ID if there is none.
func (v *View) Task() row.Row {
	for _, r := range []*row.Row{&v.Command.Row, &v.Handoff.Row, &v.Turn.Row, &v.Delivery.Row, &v.Unfinished.Row, &v.Head} {
		if r.Role() != row.NotBegun {
			return *r
		}
	}
	return row.Row{}
}

// TurnUnfinished reports whether the last turn ended other than cleanly.
func (v *View) TurnUnfinished() bool { return v.Unfinished.Phase == Unfinished }

// View returns the queue as of the last step. The caller must not change or keep it.
func (q *Queue) View() *View { return &q.view }

// Rows returns the waiting rows, head first, less a head that is offered. The caller must
// not change or keep the slice.
func (q *Queue) Rows() []row.Row { return q.waiting.rows[q.hidden():] }

// Waiting is Rows with a head that is offered.
func (q *Queue) Waiting() []row.Row { return q.waiting.rows }

// Failures returns the rows that have failed and have not been made good, oldest first.
func (q *Queue) Failures() []outcome.Result { return q.record.Failures() }

func (q *Queue) refreshView() {
	q.view = View{
		Revision: q.view.Revision + 1,
		State:    q.state(),
		Wait:     q.wait(),
		Stop:     q.stop(),

		Seen:         q.seen,
		Shell:        q.shell,
		InputFree:    q.inputFree,
		PlaceInDoubt: q.placeInDoubt,

		Waiting:    len(q.waiting.rows),
		Commands:   q.waiting.commands,
		Head:       q.waiting.head(),
		Offered:    q.offer == offered,
		HeadFailed: q.record.HasFailed(q.waiting.head().ID),
		Editing:    q.editing,
		Deleted:    q.lastDeleted(),
		LastID:     q.lastID,

		Delivery:   q.flights.first(row.Prompt, Saving, Sending),
		Turn:       q.flights.first(row.Prompt, Running),
		Unfinished: q.flights.first(row.Prompt, Unfinished),
		Command:    q.flights.first(row.Command, Saving, Running),
		Handoff:    q.flights.first(row.Handoff, Saving, Running),
		Results:    q.record.Tally(),
		Asked:      q.replies.unanswered[""] != 0,

		Busy:         q.hasWorkLeft(),
		Captures:     q.captures(),
		AutoQueue:    q.autoQueue,
		WaitOnLimit:  q.waitOnLimit,
		CountingDown: q.countdown,
		CanSendNow:   q.canSendNow(),
		CanRetry:     q.canRetry(),
	}
}

// hasWorkLeft is busy, and also covers a row that would not hold up a new line: one
// that is being inspected, or whose agent has stopped reporting in mid-turn.
func (q *Queue) hasWorkLeft() bool { return q.busy() || q.inspecting() || q.flights.inTurn() }

func (q *Queue) state() State {
	switch {
	case q.holding() != reason.None:
		return Held
	case q.hasWorkLeft():
		return Busy
	case q.pause != reason.None:
		return Paused
	}
	return Idle
}
