package queue

import (
	"slices"

	"lineup/queue/row"
)

// An Op is one kind of change to what must be stored. Its value is written in the files.
type Op string

// The kinds of change.
const (
	Put    Op = "put"    // Row waits at At, and is no longer in flight
	Drop   Op = "drop"   // the row with ID no longer waits
	Send   Op = "send"   // it is in flight, and must be stored so before it is sent
	Keep   Op = "keep"   // Row is in flight, without having waited
	Settle Op = "settle" // the row with ID is no longer in flight
)

// A Change is a step from one Stored to the next.
type Change struct {
	Op  Op      `json:"op"`
	ID  row.ID  `json:"id,omitempty"`
	Row row.Row `json:"row,omitzero"`
	At  int     `json:"at,omitempty"`
}

// Stored is what outlasts a queue. Its zero value matches a new one.
type Stored struct {
	waiting, inFlight []row.Row
}

// Apply makes a change, and reports whether it fits what came before.
func (s *Stored) Apply(c Change) bool {
	switch c.Op {
	case Put:
		if c.At < 0 || c.At > len(s.waiting) {
			return false
		}
		s.settle(c.Row.ID)
		s.waiting = slices.Insert(s.waiting, c.At, c.Row)
	case Drop, Send:
		i := row.Index(s.waiting, c.ID)
		if i < 0 {
			return false
		}
		if c.Op == Send {
			s.inFlight = append(s.inFlight, s.waiting[i])
		}
		s.waiting = slices.Delete(s.waiting, i, i+1)
	case Keep:
		s.inFlight = append(s.inFlight, c.Row)
	case Settle:
		s.settle(c.ID)
	default:
		return false
	}
	return true
}

func (s *Stored) settle(id row.ID) {
	s.inFlight = slices.DeleteFunc(s.inFlight, func(r row.Row) bool { return r.ID == id })
}

// Changes returns the fewest changes that lead to s.
func (s *Stored) Changes() []Change {
	var changes []Change
	for _, r := range s.inFlight {
		changes = append(changes, Change{Op: Keep, Row: r})
	}
	for i, r := range s.waiting {
		changes = append(changes, Change{Op: Put, Row: r, At: i})
	}
	return changes
}

// MarkMaybeSent marks every row as one that may have been sent.
func (s *Stored) MarkMaybeSent() {
	for i := range s.waiting {
		s.waiting[i].MaybeSent = true
	}
}

// Waiting returns how many rows could be restored that have not been sent.
func (s *Stored) Waiting() int {
	n := 0
	for _, r := range s.waiting {
		if r.Text != "" {
			n++
		}
	}
	return n
}

// Rows returns the rows to restore. Those that were in flight come first, marked. Those
// that were stored without their text are left out.
func (s *Stored) Rows() []row.Row {
	rows := slices.Concat(s.inFlight, s.waiting)
	for i := range s.inFlight {
		rows[i].MaybeSent = true
	}
	return slices.DeleteFunc(rows, func(r row.Row) bool { return r.Text == "" })
}
