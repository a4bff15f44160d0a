package queue

import (
	"fmt"
	"slices"
)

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
	ForShell  // the user, or another conversation, has it
	ForScreen // the agent is about to redraw
	ForMenu
	ForDraft
	ForEdit
	ForCountdown

	PausedByError
	PausedByCancel
	PausedUnsure

	HeldByUser
	HeldUndelivered
	HeldStopped
	HeldNoShell
	HeldShellExited
	HeldByGate
	HeldRestored
	HeldUnknown  // the head may have been sent already
	HeldNoOutput // the head wants the output of a command, and none has run
	HeldCut
)

func (w Wait) String() string {
	return [...]string{
		Nothing: "nothing", ForStart: "start", ForSignal: "signal", ForTurn: "turn", ForDialog: "dialog", ForCompaction: "compaction",
		ForBackground: "background", ForDelivery: "delivery", ForCommand: "command", ForShell: "shell", ForScreen: "screen",
		ForMenu: "menu", ForDraft: "draft", ForEdit: "edit", ForCountdown: "countdown",
		PausedByError: "paused-by-error", PausedByCancel: "paused-by-cancel", PausedUnsure: "paused-unsure",
		HeldByUser: "held-by-user", HeldUndelivered: "held-undelivered", HeldStopped: "held-stopped", HeldNoShell: "held-no-shell",
		HeldShellExited: "held-shell-exited", HeldByGate: "held-by-gate", HeldRestored: "held-restored", HeldUnknown: "held-unknown",
		HeldNoOutput: "held-no-output", HeldCut: "held-cut",
	}[w]
}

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
	case q.holding() != Nothing:
		return Held
	case q.paused != Nothing && !q.Busy():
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

// holding returns why the queue is held, if it is. The reasons that lie in the
// head last for as long as it is the head, whatever the user resumes.
func (q *Queue) holding() Wait {
	switch {
	case q.seen.Agent == Cut:
		return HeldCut
	case len(q.rows) == 0:
	case q.rows[0].MaybeSent:
		return HeldUnknown
	case q.output == "" && q.command.ID == 0 && q.prompt.ID == 0 && !q.agentBusy() && q.rows[0].WantsOutput():
		return HeldNoOutput
	}
	return q.held
}

func (q *Queue) waitsFor(head Row) Wait {
	if hold := q.holding(); hold >= HeldUnknown {
		return hold
	}
	if head.Pace == InTurn {
		if wait := q.waitsForTurn(); wait != Nothing {
			return wait
		}
	}
	switch {
	case q.editing == head.ID || q.lent || slices.Contains(q.locked, head.ID):
		return ForEdit
	case q.prompt.ID != 0:
		return ForDelivery
	case q.command.ID != 0 && (head.Kind == Command || head.WantsOutput()):
		return ForCommand
	case q.output == "" && head.WantsOutput():
		return ForTurn
	case head.Kind == Command && q.shellTaken && (head.ID > 0 || q.options.NoAgent):
		return ForShell
	case head.Kind == Command && head.Pace != InTurn:
		return Nothing
	}
	return q.waitsForEditor(head)
}

func (q *Queue) waitsForTurn() Wait {
	switch {
	case q.holding() != Nothing:
		return q.holding()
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
