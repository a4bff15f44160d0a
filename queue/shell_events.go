package queue

import (
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// ShellState says whether the shell could take a command of this queue's.
type ShellState uint8

const (
	// ShellFree could.
	ShellFree ShellState = iota
	// ShellTaken is at the service of the user or of another conversation.
	ShellTaken
	// ShellUnplaced is free, but it is not yet known where the command should run.
	ShellUnplaced
)

func (e ShellState) apply(q *Queue) error {
	q.shell = e
	return nil
}

// CommandBegan says that the shell has started the command in flight.
type CommandBegan struct{ Private bool }

func (e CommandBegan) apply(q *Queue) error {
	if f := q.flights.find(row.Command, Running); f != nil {
		f.Private = e.Private
		q.work.Begun = append(q.work.Begun, *f)
	}
	return nil
}

// CommandEnded says how the command in flight ended.
type CommandEnded struct {
	How outcome.Kind
	// Status is the exit status, or outcome.NoStatus.
	Status int
	// Output is the end of what it printed. Cut is set if there was more.
	Output string
	Cut    bool
	// FailedCD is set if a change of directory in it failed.
	FailedCD bool
}

func (e CommandEnded) apply(q *Queue) error {
	overdue := q.flights.first(row.Command, Running).Overdue
	for _, f := range q.flights.take(row.Command, Running) {
		result := f.result(e.How)
		result.Status = e.Status
		result.FailedCD = e.FailedCD
		result.Output = e.Output
		if e.How != outcome.NeverRan {
			q.output = output{of: f.Row.ID, quoted: quote(f, e)}
		}
		q.report(result)
		q.followCommand(result)
	}
	q.shell = ShellTaken // until it is seen that nobody else's turn has come
	switch {
	case overdue: // it was lineup that stopped it
		return nil
	case e.How == outcome.Interrupted:
		return UserInterrupted{}.apply(q)
	case e.How == outcome.Suspended:
		return UserSuspended{}.apply(q)
	case e.How == outcome.ShellExited:
		return ShellDied{}.apply(q)
	}
	return nil
}

// UserInterrupted says that the user has ended a command with Ctrl-C, which may be their own.
type UserInterrupted struct{}

func (UserInterrupted) apply(q *Queue) error {
	q.countdown = !q.stopped()
	return nil
}

// UserSuspended says that they have stopped one with Ctrl-Z.
type UserSuspended struct{}

func (UserSuspended) apply(q *Queue) error {
	q.becomeHeld(reason.CommandStopped)
	return nil
}

// ShellDied says that the shell has exited, and its variables with it.
type ShellDied struct{}

func (ShellDied) apply(q *Queue) error {
	if q.waiting.commands > 0 { // they were written for that shell
		q.becomeHeld(reason.ShellExited)
	}
	return nil
}

// followCommand settles a command that has ended, or puts it back to be run again.
func (q *Queue) followCommand(result outcome.Result) {
	command := result.Row
	command.Pace = row.InTurn
	exitedWithError := result.Kind == outcome.Finished && result.Status > 0
	if command.Fixes > 0 && exitedWithError {
		q.askForFix(command)
		return
	}
	why := q.holdAfter(result)
	if why == reason.None {
		q.complete(command)
		return
	}
	q.putBack(command.WithPrepared(false))
	q.becomeHeld(why)
}

// holdAfter returns why a command's result holds the queue, or None if it does not.
func (q *Queue) holdAfter(result outcome.Result) reason.Code {
	next, isStep := result.Row.Next()
	if !isStep && !result.Row.IsNumberedTask() { // the next row cannot make a task pass
		next = q.waiting.head()
	}
	lineupsOwnStep := result.Row.IsTask() && result.Row.Role() != row.Working
	handled := next.WantsOutput() && !lineupsOwnStep && result.Kind != outcome.TimedOut
	moreCommands := q.waiting.commands > 0
	switch {
	case !result.IsFailure():
		return reason.None
	case result.Kind == outcome.NeverRan:
		return reason.CommandNotRun
	case result.Row.Gate:
		return reason.GateFailed
	case handled, result.Kind == outcome.Suspended && !result.Row.IsTask():
		return reason.None
	case result.Row.Planned:
		return reason.CommandFailed
	case result.Kind == outcome.NotParsed && moreCommands: // it may have been a cd
		return reason.NotParsed
	case result.FailedCD && moreCommands:
		return reason.CDFailed
	}
	return reason.None
}

// askForFix puts a gate back, behind a prompt to fix what made it fail.
func (q *Queue) askForFix(gate row.Row) {
	gate.Fixes--
	fix := row.Row{Literal: true, Text: q.output.fixPrompt()}
	if gate.IsTask() {
		q.putBack(gate.WithFix(fix))
		return
	}
	fix.ID = q.newID()
	q.putBack(gate)
	q.putBack(fix)
}

// Misplaced says that the next command might run in the wrong directory. It holds the
// queue, with one of the reasons that are about directories.
type Misplaced struct{ Why reason.Code }

func (e Misplaced) apply(q *Queue) error {
	q.becomeHeld(e.Why)
	return nil
}

// PlaceInDoubt says whether the prompts may have been written for another directory than
// the agent's. They wait until that is known.
type PlaceInDoubt bool

func (e PlaceInDoubt) apply(q *Queue) error {
	q.placeInDoubt = e
	return nil
}

// CountdownOver says that the user let the countdown after a Ctrl-C run out.
type CountdownOver struct{}

func (CountdownOver) apply(q *Queue) error {
	q.countdown = false
	return nil
}
