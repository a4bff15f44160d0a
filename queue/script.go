package queue

import (
	"errors"
	"fmt"
	"slices"
)

// This file holds the events that act on many rows, or come from a script.

// Add appends rows as Submit would read them, or puts them at the front. It adds
// all of them or none.
type Add struct {
	Rows  []Row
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
func (e Add) Check(o Options) (rows []Row, err error) {
	for i, row := range e.Rows {
		if row, _, err = o.read(Row{Kind: row.Kind, Text: row.Text, Literal: row.Literal}); err != nil {
			return nil, RowError{i, err}
		}
		if row.Text == "" {
			continue
		}
		if rows = append(rows, row); len(rows) > MaxRows {
			return nil, RowError{i, ErrFull}
		}
	}
	return rows, nil
}

func (e Add) apply(q *Queue) error {
	rows, err := e.Check(q.options)
	if err != nil {
		return err
	}
	return q.admit(rows, e.Front)
}

func (q *Queue) admit(rows []Row, front bool) error {
	if len(q.rows)+len(rows) > MaxRows {
		return ErrFull
	}
	at := len(q.rows)
	if front {
		at = q.hurried()
	}
	for i, row := range rows {
		row.ID, row.Pace = q.nextID(), InTurn
		q.insert(at+i, row)
	}
	return nil
}

// LastID returns the ID of the row that was made last.
func (q *Queue) LastID() ID { return q.lastID }

// Restore puts stored rows at the front, and holds the queue.
type Restore []Row

func (e Restore) apply(q *Queue) error {
	if q.options.NoAgent && slices.ContainsFunc(e, func(r Row) bool { return r.Kind == Prompt }) {
		return ErrNoAgent
	}
	if slices.ContainsFunc(e, func(r Row) bool { return r.Kind == Command }) && q.options.NoShell != nil {
		return q.options.NoShell
	}
	if err := q.admit(e, true); err != nil {
		return err
	}
	q.hold(HeldRestored)
	return nil
}

// Clear removes every waiting row.
type Clear struct{}

func (Clear) apply(q *Queue) error {
	for len(q.rows) > 0 {
		q.remove(len(q.rows) - 1)
	}
	return nil
}

// Remove deletes several rows at once, so that none fires in between.
type Remove []ID

func (e Remove) apply(q *Queue) (err error) {
	for _, id := range e {
		err = errors.Join(err, Delete(id).apply(q))
	}
	return err
}

// Replace gives a row new text, and keeps its kind.
type Replace struct {
	ID   ID
	Text string
}

func (e Replace) apply(q *Queue) error {
	i := find(q.rows, e.ID)
	if i < 0 {
		return nil
	}
	if q.editing == e.ID {
		return fmt.Errorf("row %d is being edited in the panel", e.ID)
	}
	if q.rows[i].Kind == Command {
		e.Text = withoutBang(e.Text)
	}
	return q.rewrite(i, q.rows[i].Kind, e.Text)
}

// Lock keeps a row from firing while it is edited outside the panel, or lets it.
type Lock struct {
	ID     ID
	Locked bool
}

func (e Lock) apply(q *Queue) error {
	if e.Locked {
		q.locked = append(q.locked, e.ID)
	} else if i := slices.Index(q.locked, e.ID); i >= 0 {
		q.locked = slices.Delete(q.locked, i, i+1)
	}
	return nil
}

// Vouch says what to do with the rows that may have been sent already.
type Vouch struct{ Resend bool }

func (e Vouch) apply(q *Queue) error {
	for i, each := range slices.Backward(q.rows) {
		if !each.MaybeSent {
			continue
		}
		if row := q.remove(i); e.Resend {
			row.MaybeSent = false
			q.insert(i, row)
		}
	}
	return nil
}

// Has reports whether a row is waiting.
func (q *Queue) Has(id ID) bool { return find(q.rows, id) >= 0 }
