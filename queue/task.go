package queue

import (
	"errors"

	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// This file takes a task through its steps. row.Task says how a row holds them.

// A TaskEnd says that a task has left the queue.
type TaskEnd struct {
	Row    row.Row
	Passed bool
}

// beginTask puts the head at its first step, if it is a task whose turn has come.
func (q *Queue) beginTask() {
	head := q.waiting.head()
	if head.IsTask() && head.Role() == row.NotBegun && q.turnHasCome(head) {
		first := head.Begin()
		first.Pace = head.Pace
		q.waiting.replace(0, first)
	}
}

func (q *Queue) turnHasCome(head row.Row) bool {
	mustWait := head.Pace == row.InTurn && q.waitForTurn() != reason.None
	return !mustWait && !q.flights.delivering() && !head.MaybeSent && !q.underEdit(head)
}

// complete is for a row that has ended well. A task goes on with its next step.
func (q *Queue) complete(r row.Row) {
	if next, found := r.Next(); found {
		q.putBack(next)
		return
	}
	q.settle(r)
	if r.IsTask() {
		q.work.TasksEnded = append(q.work.TasksEnded, TaskEnd{Row: r, Passed: r.Role() != row.SettingAside})
	}
}

// abandon is for a row that is skipped after it has failed. A task first sets its changes
// aside, if it can.
func (q *Queue) abandon(r row.Row) {
	if last, found := r.Abandon(); found {
		q.putBack(last)
		return
	}
	q.settle(r)
	if r.IsTask() {
		q.work.TasksEnded = append(q.work.TasksEnded, TaskEnd{Row: r})
	}
}

// noteTaskDeleted counts a task that is deleted half-way as cut short.
func (q *Queue) noteTaskDeleted(r row.Row) {
	if r.Role() != row.NotBegun && !q.record.HasFailed(r.ID) {
		q.record.Add(outcome.Result{Row: r, Kind: outcome.CutShort, Status: outcome.NoStatus})
	}
}

// Prepared gives the head the command for its step, once the plan's file is ready for that.
type Prepared struct {
	ID      row.ID
	Command string
	Err     error
}

func (e Prepared) apply(q *Queue) error {
	head := q.waiting.head()
	switch {
	case head.ID != e.ID || !head.NeedsPreparing():
	case e.Err != nil:
		q.record.Add(outcome.Result{Row: head, Kind: outcome.NeverRan, Status: outcome.NoStatus, Message: e.Err.Error()})
		q.becomeHeld(reason.CommandNotRun)
	default:
		head.Text = e.Command
		q.waiting.replace(0, head.WithPrepared(true))
	}
	return nil
}

// Overdue says that a row in flight has run past its task's timeout, and is being
// interrupted. However it then ends, it has failed.
type Overdue row.ID

func (e Overdue) apply(q *Queue) error {
	for i := range q.flights {
		if f := &q.flights[i]; f.Row.ID == row.ID(e) && f.Phase == Running {
			f.Overdue = true
		}
	}
	return nil
}

// Expanded replaces a row that calls a named sequence by that sequence's typed rows.
type Expanded struct {
	// Call is the row as it was when it was read.
	Call row.Row
	Rows []row.Row
	Err  error
}

var errEmptySequence = errors.New("that plan has no rows")

func (e Expanded) apply(q *Queue) error {
	i := q.waiting.index(e.Call.ID)
	if i < 0 || q.waiting.rows[i].Text != e.Call.Text {
		return nil // it has been deleted or edited meanwhile
	}
	rows, err := Add{Rows: e.Rows}.Check(q.options)
	switch {
	case e.Err != nil:
		err = e.Err
	case err == nil && len(rows) == 0:
		err = errEmptySequence
	case err == nil && len(q.waiting.rows)+len(rows) > MaxRows+1:
		err = ErrFull
	}
	if err != nil {
		q.record.Add(outcome.Result{Row: e.Call, Kind: outcome.NeverRan, Status: outcome.NoStatus, Message: err.Error()})
		return nil
	}
	q.record.Forgive(e.Call.ID)
	q.remove(i)
	q.dropLostEdit()
	q.waiting.slowDown(i)
	return q.admit(rows, i)
}
