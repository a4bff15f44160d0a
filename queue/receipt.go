package queue

import (
	"slices"

	"lineup/queue/outcome"
	"lineup/queue/row"
)

// This file keeps the next row back until it is known what the last one changed.

// Inspected says what a row changed in the work tree. With Options.Inspect, one must
// follow each result in Work.Ended.
type Inspected struct {
	Row     row.ID
	Changes outcome.Changes
}

func (e Inspected) apply(q *Queue) error {
	i := slices.Index(q.uninspected, e.Row)
	if i < 0 {
		return nil
	}
	q.uninspected = slices.Delete(q.uninspected, i, i+1)
	q.record.NoteChanges(e.Row, e.Changes)
	q.noteChanges(e.Row, e.Changes)
	return nil
}

func (q *Queue) awaitInspection(id row.ID) {
	if q.options.Inspect {
		q.uninspected = append(q.uninspected, id)
	}
}

func (q *Queue) inspecting() bool { return len(q.uninspected) > 0 }
