package queue

import (
	"slices"

	"lineup/queue/row"
)

// A list holds the waiting rows, head first, and notes each change for the store. Rows
// that do not wait their turn come before those that do.
type list struct {
	rows     []row.Row
	commands int // how many of them are commands, or tasks, which may hold some
	changes  []Change
	calls    []row.Row // the calls of sequences that have come in
}

func (l *list) empty() bool { return len(l.rows) == 0 }

// head returns the first row, which has no ID if there is none.
func (l *list) head() row.Row {
	if l.empty() {
		return row.Row{}
	}
	return l.rows[0]
}

func (l *list) index(id row.ID) int { return row.Index(l.rows, id) }

// urgent returns how many rows do not wait their turn.
func (l *list) urgent() int {
	n := 0
	for n < len(l.rows) && l.rows[n].Pace != row.InTurn {
		n++
	}
	return n
}

// slowDown makes every row from position i on wait its turn.
func (l *list) slowDown(i int) {
	for ; i < len(l.rows) && l.rows[i].Pace != row.InTurn; i++ {
		l.rows[i].Pace = row.InTurn
	}
}

func (l *list) insert(i int, r row.Row) {
	l.rows = slices.Insert(l.rows, i, r)
	l.count(r, 1)
	l.note(Change{Op: Put, Row: r, At: i})
	if r.Call {
		l.calls = append(l.calls, r)
	}
}

func (l *list) remove(i int) row.Row {
	r := l.rows[i]
	l.rows = slices.Delete(l.rows, i, i+1)
	l.count(r, -1)
	l.note(Change{Op: Drop, ID: r.ID})
	return r
}

func (l *list) replace(i int, r row.Row) {
	l.remove(i)
	l.insert(i, r)
}

// release lets the store have the text of the row at position i.
func (l *list) release(i int) {
	if r := l.rows[i]; r.Withheld {
		r.Withheld = false
		l.replace(i, r)
	}
}

// launch takes the head out, to be sent.
func (l *list) launch() row.Row {
	l.release(0)
	r := l.rows[0]
	l.rows[0] = row.Row{} // lets its text be collected
	l.rows = l.rows[1:]
	l.count(r, -1)
	l.note(Change{Op: Send, ID: r.ID})
	return r
}

func (l *list) count(r row.Row, n int) {
	if r.Kind == row.Command || r.IsTask() {
		l.commands += n
	}
}

func (l *list) note(c Change) {
	if c.Row.Withheld || c.Row.KeptElsewhere() { // the store only keeps its place
		c.Row = row.Row{ID: c.Row.ID}
	}
	l.changes = append(l.changes, c)
}

func (l *list) takeChanges() []Change {
	changes := l.changes
	l.changes = nil
	return changes
}
