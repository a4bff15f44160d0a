package queue

import (
	"fmt"
	"slices"

	"lineup/queue/row"
)

// This file holds the commands that change the waiting rows.

// maxUndo is how many deletions can be undone.
const maxUndo = 100

// find returns a waiting row's position.
func (q *Queue) find(id row.ID) (int, error) {
	i := q.waiting.index(id)
	if i < 0 {
		return i, fmt.Errorf("no row %d is waiting: it may have been sent; `lineup ls` shows the numbers", id)
	}
	return i, nil
}

// SendNow sends a waiting row ahead of the rest, into a running turn if need be.
type SendNow row.ID

func (e SendNow) apply(q *Queue) error {
	if !q.canSendNow() {
		return ErrCompacting
	}
	i, err := q.find(row.ID(e))
	if err != nil {
		return err
	}
	r := q.remove(i)
	r.Pace = row.Forced
	r.MaybeSent = false
	q.insert(min(i, q.waiting.urgent()), r)
	q.withdrawOffer()
	return nil
}

func (q *Queue) canSendNow() bool { return q.seen.Agent != Compacting }

// BeginEdit keeps a row from firing until EndEdit.
type BeginEdit row.ID

func (e BeginEdit) apply(q *Queue) error {
	if _, err := q.find(row.ID(e)); err != nil {
		return err
	}
	q.editing = row.ID(e)
	return nil
}

// EndEdit gives any row under edit new text, or leaves it as it was if Text is empty. A
// head that is offered, edited or not, goes back to the list.
type EndEdit struct {
	Kind row.Kind
	Text string
}

func (e EndEdit) apply(q *Queue) error {
	if i := q.waiting.index(q.editing); i >= 0 {
		if err := q.rewrite(i, e.Kind, e.Text); err != nil {
			return err
		}
	}
	q.editing = 0
	q.withdrawOffer()
	return nil
}

// dropLostEdit ends the edit of a row that has been taken out.
func (q *Queue) dropLostEdit() {
	if q.waiting.index(q.editing) < 0 {
		q.editing = 0
	}
}

// Replace gives a row new text, and keeps its kind.
type Replace struct {
	ID   row.ID
	Text string
}

func (e Replace) apply(q *Queue) error {
	i, err := q.find(e.ID)
	if err != nil {
		return err
	}
	if q.editing == e.ID {
		return fmt.Errorf("row %d is being edited in the panel", e.ID)
	}
	kind := q.waiting.rows[i].Kind
	return q.rewrite(i, kind, row.Retyped(kind, e.Text))
}

// rewrite gives a row new text, unless that is empty.
func (q *Queue) rewrite(i int, kind row.Kind, text string) error {
	old := q.waiting.rows[i]
	if kind == old.Kind && text == old.Text {
		return nil
	}
	edited, err := q.options.Syntax.Edit(old, kind, text)
	if err != nil || edited.Text == "" {
		return err
	}
	if err := q.options.admits(edited); err != nil {
		return err
	}
	if old.Call { // it is looked for afresh
		q.record.Forgive(old.ID)
	}
	q.waiting.replace(i, edited)
	return nil
}

// Lock keeps a row from firing while it is edited outside the panel.
type Lock row.ID

func (e Lock) apply(q *Queue) error {
	if _, err := q.find(row.ID(e)); err != nil {
		return err
	}
	q.locked = append(q.locked, row.ID(e))
	return nil
}

// Unlock ends one Lock.
type Unlock row.ID

func (e Unlock) apply(q *Queue) error {
	if i := slices.Index(q.locked, row.ID(e)); i >= 0 {
		q.locked = slices.Delete(q.locked, i, i+1)
	}
	return nil
}

// Move puts a row at a position among Rows, counted from zero.
type Move struct {
	ID row.ID
	To int
}

func (e Move) apply(q *Queue) error {
	i, err := q.find(e.ID)
	if err != nil {
		return err
	}
	q.place(q.remove(i), e.To)
	return nil
}

// place puts r at a position among Rows. It and the rows behind it then wait their turn,
// so that the order shown is the order of firing.
func (q *Queue) place(r row.Row, position int) {
	at := q.hidden() + min(max(position, 0), len(q.Rows()))
	// No task comes between the steps of another, as their changes would be mixed.
	if r.Role() != row.NotBegun {
		at = 0
	} else if q.waiting.head().Role() != row.NotBegun && r.IsTask() {
		at = max(at, 1)
	}
	q.waiting.slowDown(at)
	r.Pace = row.InTurn
	q.insert(at, r)
}

// Delete removes rows all at once, so that none fires in between.
type Delete []row.ID

type deletion struct {
	row  row.Row
	next row.ID // the row that followed it, if any
}

func (e Delete) apply(q *Queue) error {
	for _, id := range e {
		if _, err := q.find(id); err != nil {
			return err
		}
	}
	for _, id := range e {
		if i := q.waiting.index(id); i >= 0 { // it may have been named twice
			q.delete(i)
		}
	}
	q.dropLostEdit()
	return nil
}

func (q *Queue) delete(i int) {
	d := deletion{row: q.remove(i)}
	q.noteTaskDeleted(d.row)
	d.row.Withheld = false // the user has seen it, so an undo is deliberate
	if i < len(q.waiting.rows) {
		d.next = q.waiting.rows[i].ID
	}
	if len(q.deleted) == maxUndo {
		q.deleted = slices.Delete(q.deleted, 0, 1)
	}
	q.deleted = append(q.deleted, d)
	q.work.Removed = append(q.work.Removed, d.row)
}

func (q *Queue) lastDeleted() row.ID {
	if len(q.deleted) == 0 {
		return 0
	}
	return q.deleted[len(q.deleted)-1].row.ID
}

// Undo brings back the row deleted last: before the row that followed it, or at the front
// if that has gone.
type Undo struct{}

func (Undo) apply(q *Queue) error {
	if len(q.deleted) == 0 {
		return nil
	}
	if len(q.waiting.rows) >= MaxRows {
		return ErrFull
	}
	last := len(q.deleted) - 1
	d := q.deleted[last]
	q.deleted = q.deleted[:last]
	position := len(q.Rows())
	if d.next != 0 {
		position = row.Index(q.Rows(), d.next)
	}
	q.place(d.row, position)
	return nil
}

// Clear takes every waiting row out, to be shelved.
type Clear struct{}

func (Clear) apply(q *Queue) error {
	q.work.Shelve = slices.Clone(q.waiting.rows)
	for i := range slices.Backward(q.work.Shelve) {
		q.remove(i)
	}
	q.dropLostEdit()
	return nil
}
