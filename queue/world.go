package queue

import "slices"

// This file holds the events that come from the agent and the shell.

// Agent is what the agent is doing.
type Agent uint8

// What an agent can be doing.
const (
	Starting Agent = iota
	Silent         // it does not say, so no row fires by itself
	Ready
	Working
	Blocked
	Compacting
	Background // its turn is over, but work that it started is not
	Cut        // the link to it has dropped
)

func (a Agent) String() string {
	return [...]string{"starting", "silent", "ready", "working", "blocked", "compacting", "in the background", "cut off"}[a]
}

// Editor is what the agent's own editor holds.
type Editor uint8

// The states of the agent's editor.
const (
	Unsettled Editor = iota // the screen is about to change
	Empty
	Draft
	Absent     // a dialog or a menu is in its place
	Unreadable // lineup does not know this program's screen
)

func (e Editor) String() string {
	return [...]string{"unsettled", "empty", "with a draft", "absent", "unreadable"}[e]
}

// Observe says how things stand.
type Observe struct {
	Agent  Agent
	Editor Editor
	// InputFree is set if the conversation is on screen and the input is empty.
	InputFree bool
}

func (e Observe) apply(q *Queue) error {
	if e.Agent == Cut && q.seen.Agent != Cut {
		q.doubt()
	}
	q.seen = e
	if q.offerDue && e.Editor != Unsettled {
		q.offerDue = false
		q.lent = q.lent || e.Editor == Empty && e.InputFree && !q.Busy() && q.editing == 0 && q.holding() == Nothing
	}
	if q.editing != 0 && e.InputFree && len(q.rows) > 0 && q.rows[0].ID == q.editing && q.Wait() == ForEdit {
		q.lent = true
	}
	return nil
}

// doubt brings back whatever is in flight, marked as maybe sent.
func (q *Queue) doubt() {
	if q.inTurn && q.prompt.ID == 0 {
		q.prompt, q.sent = q.sent, Row{}
	}
	for _, flight := range []*Row{&q.prompt, &q.command} {
		flight.MaybeSent, flight.Pace = flight.ID != 0, InTurn
		q.putBack(flight)
	}
	q.inTurn = false
}

// ShellTaken says whether the shell is at someone else's service.
type ShellTaken bool

func (e ShellTaken) apply(q *Queue) error {
	q.shellTaken = bool(e)
	return nil
}

// TurnEnded says how a turn ended.
type TurnEnded uint8

// The ends of a turn.
const (
	Clean TurnEnded = iota
	Local           // a slash command has finished: it neither pauses nor resumes
	Failed
	Cancelled // or denied
	Unclear   // nothing says how
)

func (e TurnEnded) String() string {
	return [...]string{"clean", "local", "failed", "cancelled", "unclear"}[e]
}

func (e TurnEnded) apply(q *Queue) error {
	q.inTurn, q.seen.Editor = false, Unsettled
	switch q.settle(q.sent); e {
	case Clean:
		q.sent, q.failed = Row{}, false
		q.unpause()
	case Failed:
		q.keep(q.sent)
		q.pause(PausedByError)
	case Cancelled:
		q.pause(PausedByCancel)
	case Unclear:
		q.pause(PausedUnsure)
	case Local:
	}
	if q.seen.Agent != Silent && q.seen.Agent != Cut {
		q.seen.Agent = Ready
	}
	return nil
}

func (q *Queue) pause(why Wait) { q.paused, q.offerDue, q.failed = why, q.held == Nothing, true }

// remember replaces the prompt that Retry would send.
func (q *Queue) remember(prompt Row) {
	q.settle(q.sent)
	q.sent, q.failed = prompt, false
}

// unpause takes the head back from the input, unless the user is editing it.
func (q *Queue) unpause() {
	q.paused, q.offerDue = Nothing, false
	q.lent = q.lent && q.editing != 0
}

// Entered says that the user sent a prompt from the agent's own editor. Its text
// is empty if it could not be read.
type Entered string

func (e Entered) apply(q *Queue) error {
	q.remember(Row{Text: string(e), Literal: true})
	return nil
}

// Delivered says that the agent has taken this prompt. It may come after
// Undelivered, from an agent that was only slow. For the store, the prompt stays in
// flight until its turn ends: the rows behind it must not be restored as if it were done.
type Delivered ID

func (e Delivered) apply(q *Queue) error {
	switch {
	case q.prompt.ID == ID(e):
		q.remember(q.prompt)
		q.prompt = Row{}
	case q.held == HeldUndelivered && q.Has(ID(e)):
		q.remember(q.remove(find(q.rows, ID(e))))
		q.keep(q.sent)
		q.held = Nothing
	default:
		return nil
	}
	if q.inTurn, q.seen.Editor = q.seen.Agent != Silent, Unsettled; !q.inTurn {
		q.settle(q.sent) // no end of its turn will be seen
	}
	return nil
}

// Undelivered says that the prompt in flight was not acknowledged.
type Undelivered struct {
	// Retracted is set if it is known not to have been sent, and is out of the
	// agent's editor again. It then waits for its turn as before.
	Retracted bool
}

func (e Undelivered) apply(q *Queue) error {
	q.putBack(&q.prompt)
	if q.seen.Editor = Unsettled; !e.Retracted {
		q.hold(HeldUndelivered)
	}
	return nil
}

func (q *Queue) putBack(flight *Row) {
	if flight.ID != 0 {
		q.insert(0, *flight)
		*flight = Row{}
	}
}

// hold stops every row, also those that were to go at once.
func (q *Queue) hold(why Wait) {
	q.held, q.countdown = why, false
	for i := 0; i < len(q.rows) && (i == 0 || q.rows[i].Pace != InTurn); i++ {
		q.rows[i].Pace = InTurn
	}
}

// CommandEnded says how the command in flight ended. Its status plays a part
// only if it is a gate.
type CommandEnded struct {
	How Ending
	Result
}

// An Ending is a way for a command to end.
type Ending uint8

// The ends of a command.
const (
	Finished    Ending = iota
	Interrupted        // by the user's Ctrl-C
	Suspended          // by Ctrl-Z: it has not finished
	ShellExited
	NeverRan
)

func (e Ending) String() string {
	return [...]string{"finished", "interrupted", "suspended", "shell exited", "never ran"}[e]
}

func (e CommandEnded) apply(q *Queue) error {
	if e.How != NeverRan && q.command.ID != 0 {
		q.output = e.quote(q.command.Text)
	}
	if q.command.Gate && e.How != NeverRan && (e.How != Finished || e.Status != 0) {
		q.failGate(e.How == Finished && e.Status > 0)
	}
	switch e.How {
	case Interrupted:
		q.countdown = !q.Stopped()
	case Suspended:
		q.hold(HeldStopped)
	case ShellExited:
		// Later commands were written for that shell's directory and variables.
		if slices.ContainsFunc(q.rows, func(r Row) bool { return r.Kind == Command }) {
			q.hold(HeldShellExited)
		}
	case NeverRan:
		q.putBack(&q.command)
		q.hold(HeldNoShell)
	case Finished:
	}
	q.settle(q.command)
	q.command, q.shellTaken = Row{}, true // until it is seen that nobody else's turn has come
	return nil
}

// CountdownOver says that the user let the countdown after a Ctrl-C run out.
type CountdownOver struct{}

func (CountdownOver) apply(q *Queue) error {
	q.countdown = false
	return nil
}

// CountingDown reports whether the queue is waiting for CountdownOver.
func (q *Queue) CountingDown() bool { return q.countdown }
