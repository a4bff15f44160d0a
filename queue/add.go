package queue

import (
	"slices"

	"lineup/queue/reason"
	"lineup/queue/row"
)

// This file holds the events that bring rows in.

// Submit offers a line from the input.
type Submit struct {
	// Row is the line as it was typed.
	Row row.Row
	How How
	// MaybeSecret marks a line that may be a password. The engine keeps such a line from
	// the queue until the user has confirmed it.
	MaybeSecret bool
}

// How says how a line was submitted.
type How uint8

const (
	// Plainly queues the line if the queue captures plain lines.
	Plainly How = iota
	// Deliberately is from an input that the user opened by its key. It queues the line
	// whenever the queue is busy.
	Deliberately
	// Now sends the line ahead of everything.
	Now
)

func (e Submit) apply(q *Queue) error {
	parsed, err := q.options.parse(e.Row)
	switch {
	case err != nil, parsed.Row.Text == "":
		return err
	case e.How == Now && !q.canSendNow():
		return ErrCompacting
	case len(q.waiting.rows) >= MaxRows:
		return ErrFull
	}
	q.noteNewWork()
	r := parsed.Row
	r.ID = q.newID()
	r.Pace = e.pace(q, parsed)
	r.Withheld = e.Row.Withheld
	if r.Pace == row.InTurn {
		q.insert(len(q.waiting.rows), r)
	} else {
		q.hurry(r)
	}
	return nil
}

func (e Submit) pace(q *Queue, parsed row.Parsed) row.Pace {
	plainCommand := parsed.Row.Kind == row.Command && !parsed.Row.Gate
	askedToQueue := parsed.HadQueueWord || parsed.Row.Gate || e.How == Deliberately
	switch {
	case e.How == Now:
		return row.Forced
	case plainCommand && q.options.CommandsAtOnce:
		return row.AtOnce
	case q.captures():
		return row.InTurn
	case askedToQueue && q.busy(), parsed.Row.Call:
		return row.InTurn
	case parsed.HadQueueWord && q.holding() != reason.None:
		return row.InTurn
	}
	return row.AtOnce
}

// hurry puts r ahead of every row that waits its turn.
func (q *Queue) hurry(r row.Row) { q.insert(q.waiting.urgent(), r) }

// noteNewWork is called before a row is added. A turn that the user began is no row.
func (q *Queue) noteNewWork() {
	if q.waiting.empty() && !q.flights.inTurn() && !q.flights.underWay() {
		q.record.StartBatch()
	}
}

// Add appends typed rows, or puts them at the front. It adds all of them or none.
type Add struct {
	Rows  []row.Row
	Front bool
}

// A RowError says which of several rows was refused.
type RowError struct {
	Index int
	Err   error
}

func (e RowError) Error() string { return e.Err.Error() }

func (e RowError) Unwrap() error { return e.Err }

// Check returns the rows as a queue would hold them, less the empty ones.
func (e Add) Check(o Options) ([]row.Row, error) {
	var rows []row.Row
	for i, r := range e.Rows {
		typed := row.Row{Kind: r.Kind, Text: r.Text, Literal: r.Literal, Planned: r.Planned, Task: r.Task}
		parsed, err := o.parse(typed)
		if err != nil {
			return nil, RowError{i, err}
		}
		if parsed.Row.Text == "" {
			continue
		}
		if len(rows) == MaxRows {
			return nil, RowError{i, ErrFull}
		}
		rows = append(rows, parsed.Row)
	}
	return rows, nil
}

func (e Add) apply(q *Queue) error {
	rows, err := e.Check(q.options)
	if err != nil {
		return err
	}
	at := len(q.waiting.rows)
	if e.Front {
		at = q.waiting.urgent()
		if q.waiting.head().Role() != row.NotBegun && slices.ContainsFunc(rows, row.Row.IsTask) {
			at = max(at, 1) // as in place
		}
	}
	return q.admit(rows, at)
}

// admit inserts rows that wait their turn, under new IDs.
func (q *Queue) admit(rows []row.Row, at int) error {
	if len(q.waiting.rows)+len(rows) > MaxRows {
		return ErrFull
	}
	q.noteNewWork()
	for i, r := range rows {
		r.ID = q.newID()
		r.Pace = row.InTurn
		q.insert(at+i, r)
	}
	return nil
}

// Restore puts stored rows at the front, and holds the queue.
type Restore struct {
	Rows []row.Row
	// Asked is set if the agent's last reply was a question, which the rows do not answer.
	Asked bool
}

func (e Restore) apply(q *Queue) error {
	for _, r := range e.Rows {
		if err := q.options.admits(r); err != nil {
			return err
		}
	}
	first := q.lastID + 1
	if err := q.admit(e.Rows, q.waiting.urgent()); err != nil {
		return err
	}
	q.restored = span{first, q.lastID}
	if e.Asked {
		q.replies.unanswered[""] = q.lastID
	}
	q.becomeHeld(reason.Restored)
	return nil
}

// A span is the rows from one ID to another.
type span struct{ first, last row.ID }

func (s span) has(id row.ID) bool { return s.first <= id && id <= s.last }

// RestoredElsewhere says that the rows of the last Restore were for another directory than the
// agent's. That strands the tasks that have commands.
type RestoredElsewhere struct{}

func (RestoredElsewhere) apply(q *Queue) error {
	for i, r := range q.waiting.rows {
		if q.restored.has(r.ID) && r.IsTask() && r.NeedsShell() {
			q.waiting.replace(i, r.Strand())
		}
	}
	return nil
}

// Release says that these withheld rows are no passwords, and may be saved.
type Release []row.ID

func (e Release) apply(q *Queue) error {
	for _, id := range e {
		if i := q.waiting.index(id); i >= 0 {
			q.waiting.release(i)
		}
	}
	return nil
}

// Withdraw takes out every withheld row, because a command has asked for a password.
type Withdraw struct{}

func (Withdraw) apply(q *Queue) error {
	for i, r := range slices.Backward(q.waiting.rows) {
		if r.Withheld {
			q.work.Removed = slices.Insert(q.work.Removed, 0, q.remove(i))
		}
	}
	q.dropLostEdit()
	return nil
}
