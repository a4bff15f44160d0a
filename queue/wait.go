package queue

import "fmt"

// Wait is what keeps the head from firing.
type Wait uint8

// What the head can wait for.
const (
	Nothing Wait = iota

	ForStart
	ForSignal // the agent does not report its state
	ForTurn
	ForDialog
	ForCompaction
	ForBackground
	ForDelivery
	ForCommand
	ForScreen // the agent is about to redraw
	ForMenu
	ForDraft
	ForEdit
	ForCountdown

	PausedByError
	PausedByCancel

	HeldByUser
	HeldUndelivered
	HeldStopped
	HeldNoShell
	HeldShellExited
)

// State sums a queue up.
type State uint8

// The states of a queue.
const (
	Idle State = iota
	Busy
	Paused
	Held
)

func (s State) String() string { return [...]string{"idle", "busy", "paused", "held"}[s] }

// MarshalText writes the state's name.
func (s State) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads the state's name.
func (s *State) UnmarshalText(name []byte) error {
	for *s = range Held + 1 {
		if s.String() == string(name) {
			return nil
		}
	}
	return fmt.Errorf("unknown state %q", name)
}

// State sums the queue up.
func (q *Queue) State() State {
	switch {
	case q.held != Nothing:
		return Held
	case q.paused != Nothing:
		return Paused
	case q.Busy():
		return Busy
	}
	return Idle
}

// Wait returns what the head waits for or, with no rows, what a row would.
func (q *Queue) Wait() Wait {
	if len(q.rows) == 0 {
		return q.waitsFor(Row{ID: -1, Kind: Command})
	}
	return q.waitsFor(q.rows[0])
}

func (q *Queue) waitsFor(head Row) Wait {
	if head.Pace == InTurn {
		if wait := q.waitsForTurn(); wait != Nothing {
			return wait
		}
	}
	switch {
	case q.editing == head.ID || q.lent:
		return ForEdit
	case q.prompt.ID != 0:
		return ForDelivery
	case head.Kind == Command && q.command.ID != 0:
		return ForCommand
	case head.Kind == Command && head.Pace != InTurn:
		return Nothing
	}
	return q.waitsForEditor(head)
}

func (q *Queue) waitsForTurn() Wait {
	switch {
	case q.held != Nothing:
		return q.held
	case q.seen.Agent == Blocked:
		return ForDialog
	case q.paused != Nothing && !q.agentBusy():
		return q.paused
	case q.countdown:
		return ForCountdown
	case q.command.ID != 0:
		return ForCommand
	case q.seen.Agent == Ready && q.inTurn:
		return ForTurn
	}
	return [...]Wait{
		Starting: ForStart, Silent: ForSignal, Ready: Nothing, Working: ForTurn,
		Compacting: ForCompaction, Background: ForBackground,
	}[q.seen.Agent]
}

func (q *Queue) waitsForEditor(head Row) Wait {
	switch agent, editor := q.seen.Agent, q.seen.Editor; {
	case agent == Starting:
		return ForStart
	case agent == Blocked:
		return ForDialog
	case agent == Compacting:
		return ForCompaction
	case editor == Unsettled:
		return ForScreen
	case editor == Absent:
		return ForMenu
	case head.Kind == Command:
		return Nothing
	case editor == Draft:
		return ForDraft
	case editor == Unreadable && head.Pace != Forced:
		return ForSignal
	}
	return Nothing
}
