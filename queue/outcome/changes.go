package outcome

import "lineup/queue/row"

// Changes counts what a row changed in its git work tree. The zero value says that this
// is not known.
type Changes struct {
	// Known is set if there is a snapshot from before the row and one from after it.
	Known bool `json:"-"`
	Files int  `json:"files"`
	// Added and Removed count lines.
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// NoteChanges completes the last result, if that is this row's.
func (r *Record) NoteChanges(id row.ID, changes Changes) {
	if r.last.Row.ID == id {
		r.last.Changes = changes
	}
}
