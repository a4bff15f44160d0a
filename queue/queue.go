// Package queue decides what runs next in one conversation. Events go in
// through Step; the rows to send come out through Fired.
//
// Whatever the events, these hold:
//   - Rows fire in the order shown, each at most once and never merged.
//   - A row that waits its turn fires only when nothing else is in flight and
//     the last turn is known to have ended.
//   - A row is dropped only by the user. One that fails to arrive comes back.
package queue

import "slices"

// Options are what the user has configured.
type Options struct {
	// Word queues the rest of a line. Empty switches it off.
	Word string
	// Manual starts with auto-queue off.
	Manual bool
	// CommandsAtOnce runs commands without queuing them.
	CommandsAtOnce bool
	// NoShell, if set, is why commands are refused.
	NoShell error
	// NoAgent makes this the queue of a shell alone.
	NoAgent bool
}

// A Queue is the state of one conversation's rows.
type Queue struct {
	options Options
	auto    bool
	rows    []Row
	lastID  ID
	fired   []Row
	deleted []deletion
	changes []Change
	locked  []ID

	seen       Observe
	prompt     Row    // being typed into the agent
	command    Row    // running in the shell
	inTurn     bool   // a prompt has arrived, and its turn has not ended
	sent       Row    // the last prompt, until a turn ends cleanly
	failed     bool   // its turn did not
	output     string // the last command and its result, quoted
	shellTaken bool

	paused, held Wait
	countdown    bool
	offerDue     bool // the head goes to the input once the editor can be read
	lent         bool // the head is in the input
	editing      ID
}

// New returns an empty queue whose agent is starting.
func New(options Options) *Queue { return &Queue{options: options, auto: !options.Manual} }

// An Event is something that happened: one of this package's event types.
type Event interface {
	apply(q *Queue) error
}

// Step takes an event. If it returns an error, nothing has changed.
func (q *Queue) Step(e Event) error {
	if err := e.apply(q); err != nil {
		return err
	}
	if len(q.rows) == 0 {
		// There is nothing left for a mishap to hold back.
		q.paused, q.countdown, q.offerDue = Nothing, false, false
		if q.held != HeldByUser {
			q.held = Nothing
		}
	}
	for len(q.rows) > 0 && q.waitsFor(q.rows[0]) == Nothing {
		q.fire()
	}
	return nil
}

// Fired returns the rows to send that have come due since it was last called.
// Each must be answered: a prompt by Delivered or Undelivered, a command by
// CommandEnded.
func (q *Queue) Fired() []Row {
	fired := q.fired
	q.fired = nil
	return fired
}

func (q *Queue) fire() {
	row := q.rows[0]
	q.rows[0], q.rows = Row{}, q.rows[1:]
	q.fired, q.changes = append(q.fired, q.expand(row)), append(q.changes, Change{Op: Send, ID: row.ID})
	q.failed = q.failed && row.Kind == Command
	if row.Kind == Prompt {
		q.prompt = row
	} else {
		q.command = row
	}
}

// Rows returns the waiting rows, head first, less a head that is in the input.
// The caller must not change or keep the slice.
func (q *Queue) Rows() []Row {
	if q.lent {
		return q.rows[1:]
	}
	return q.rows
}

// Waiting returns Rows with a head that is in the input.
func (q *Queue) Waiting() []Row { return q.rows }

// Lent returns the head if it is in the input.
func (q *Queue) Lent() (Row, bool) {
	if !q.lent {
		return Row{}, false
	}
	return q.rows[0], true
}

// Running returns the command in the shell, if any.
func (q *Queue) Running() (Row, bool) { return q.command, q.command.ID != 0 }

// Options returns what the queue was made with.
func (q *Queue) Options() Options { return q.options }

// Auto reports whether auto-queue is on.
func (q *Queue) Auto() bool { return q.auto }

// Busy reports whether a new line would have something to wait for.
func (q *Queue) Busy() bool {
	return q.agentBusy() || q.prompt.ID != 0 || q.command.ID != 0 || q.options.NoAgent && q.shellTaken ||
		len(q.rows) > 0 && (!q.Stopped() || q.rows[0].Pace != InTurn)
}

func (q *Queue) agentBusy() bool {
	switch q.seen.Agent {
	case Silent, Cut:
		return false
	case Ready:
		return q.inTurn
	case Background: // what a cancelled turn leaves running must not hide the pause
		return q.inTurn || q.paused == Nothing
	default:
		return true
	}
}

// Stopped reports whether the queue is paused or held.
func (q *Queue) Stopped() bool { return q.paused != Nothing || q.holding() != Nothing }

// Failed reports whether the last turn ended other than cleanly.
func (q *Queue) Failed() bool { return q.failed }

// Captures reports whether a plain line would queue rather than go at once.
func (q *Queue) Captures() bool {
	return q.Busy() && (q.auto || q.seen.Agent == Compacting || q.command.ID != 0 && q.command.Pace == InTurn)
}

func (q *Queue) nextID() ID {
	q.lastID++
	return q.lastID
}

// hurried returns how many rows do not wait their turn.
func (q *Queue) hurried() (n int) {
	for n < len(q.rows) && q.rows[n].Pace != InTurn {
		n++
	}
	return n
}

// hurry puts row ahead of every row that waits its turn.
func (q *Queue) hurry(row Row) { q.insert(q.hurried(), row) }

func (q *Queue) insert(i int, row Row) {
	q.lent = q.lent && i > 0
	q.rows = slices.Insert(q.rows, i, row)
	q.changes = append(q.changes, Change{Op: Put, Row: row, At: i})
}

func (q *Queue) remove(i int) Row {
	row := q.rows[i]
	q.lent = q.lent && i > 0
	q.rows = slices.Delete(q.rows, i, i+1)
	q.changes = append(q.changes, Change{Op: Drop, ID: row.ID})
	return row
}

func (q *Queue) keep(row Row) {
	if row.ID != 0 {
		q.changes = append(q.changes, Change{Op: Keep, Row: row})
	}
}

func (q *Queue) settle(row Row) {
	if row.ID != 0 {
		q.changes = append(q.changes, Change{Op: Settle, ID: row.ID})
	}
}
