package queue

import "slices"

// An Op is one kind of change to what must be stored.
type Op string

// The kinds of change.
const (
	Put    Op = "put"    // Row waits at At, and is no longer in flight
	Drop   Op = "drop"   // the row with ID no longer waits
	Send   Op = "send"   // it is in flight, and must be stored so before it is sent
	Keep   Op = "keep"   // Row counts as in flight again: its turn failed, or it arrived late
	Settle Op = "settle" // the row with ID is no longer in flight
)

// A Change is a step from one Stored to the next.
type Change struct {
	Op  Op  `json:"op"`
	ID  ID  `json:"id,omitempty"`
	Row Row `json:"row,omitzero"`
	At  int `json:"at,omitempty"`
}

// Changes returns the changes since it was last called.
func (q *Queue) Changes() []Change {
	changes := q.changes
	q.changes = nil
	return changes
}

// Stored is what outlasts a queue. Its zero value matches a new one.
type Stored struct {
	waiting, inFlight []Row
}

// Apply makes a change, and reports whether it fits what came before.
func (s *Stored) Apply(c Change) bool {
	settle := func(id ID) { s.inFlight = slices.DeleteFunc(s.inFlight, func(r Row) bool { return r.ID == id }) }
	switch c.Op {
	case Put:
		if c.At < 0 || c.At > len(s.waiting) {
			return false
		}
		settle(c.Row.ID)
		s.waiting = slices.Insert(s.waiting, c.At, c.Row)
	case Drop, Send:
		i := find(s.waiting, c.ID)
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
		settle(c.ID)
	default:
		return false
	}
	return true
}

// Changes returns the fewest changes that lead to s.
func (s *Stored) Changes() (changes []Change) {
	for _, row := range s.inFlight {
		changes = append(changes, Change{Op: Keep, Row: row})
	}
	for i, row := range s.waiting {
		changes = append(changes, Change{Op: Put, Row: row, At: i})
	}
	return changes
}

// MarkMaybeSent marks every row as one that may have been sent.
func (s *Stored) MarkMaybeSent() {
	for i := range s.waiting {
		s.waiting[i].MaybeSent = true
	}
}

// Waiting returns how many rows have not been sent.
func (s *Stored) Waiting() int { return len(s.waiting) }

// Rows returns the rows to restore. Those that were in flight come first, marked.
func (s *Stored) Rows() []Row {
	rows := slices.Concat(s.inFlight, s.waiting)
	for i := range s.inFlight {
		rows[i].MaybeSent = true
	}
	return rows
}
