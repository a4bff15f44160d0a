package queue

import (
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// Agent is what the agent is doing.
type Agent uint8

// What an agent can be doing.
const (
	Starting Agent = iota // starting
	// Silent does not report its state, so no row fires by itself.
	Silent     // silent
	Ready      // ready
	Working    // working
	Blocked    // blocked
	Compacting // compacting
	// Background has ended its turn, but work that it started is still running.
	Background // in the background
	// Cut is out of reach for good.
	Cut // cut off
)

// Editor is what the agent's own editor holds.
type Editor uint8

// The states of the agent's editor.
const (
	// Unsettled is a screen that is about to change.
	Unsettled Editor = iota // unsettled
	Empty                   // empty
	Draft                   // with a draft
	// Absent has a dialog or a menu in its place.
	Absent // absent
	// Unreadable belongs to a program whose screen lineup does not know.
	Unreadable // unreadable
)

// Observe says how the agent stands.
type Observe struct {
	Agent  Agent
	Editor Editor
}

func (e Observe) apply(q *Queue) error {
	if q.seen.Agent != Cut {
		q.seen = e
	}
	return nil
}

// Entered says that the user sent a prompt from the agent's own editor. Its text is
// empty if it could not be read.
type Entered string

func (e Entered) apply(q *Queue) error {
	q.ownPrompt = string(e)
	return nil
}

// Delivered says that the agent has taken this prompt. It may come after Undelivered,
// from an agent that was only slow. The prompt stays in flight until its turn ends, so
// that the rows behind it are not restored as if it were done.
type Delivered row.ID

func (e Delivered) apply(q *Queue) error {
	id := row.ID(e)
	sending := q.flights.find(row.Prompt, Sending)
	at := q.waiting.index(id)
	cameBack := id == q.undelivered.ID && at >= 0 && q.waiting.rows[at].Text == q.undelivered.Text
	switch {
	case sending != nil && sending.Row.ID == id:
		sending.Phase = Running
	case cameBack:
		q.acceptLateDelivery(at)
	default:
		return nil
	}
	q.seen.Editor = Unsettled
	if q.seen.Agent == Silent { // no end of its turn will be seen
		q.finishPrompts(outcome.Unwatched)
	}
	return nil
}

// acceptLateDelivery puts the waiting row at i back in flight, whether or not the user has
// resumed the queue meanwhile.
func (q *Queue) acceptLateDelivery(i int) {
	late := q.waiting.remove(i)
	q.waiting.note(Change{Op: Keep, Row: late})
	q.flights = append(q.flights, Flight{Row: late, Phase: Running, SentAt: q.record.Tally().Last.SentAt})
	q.record.Forgive(late.ID)
	q.undelivered = row.Row{}
	q.dropLostEdit()
	q.withdrawOffer()
	if q.hold == reason.NotDelivered {
		q.hold = reason.None
	}
}

// Undelivered says that the agent did not acknowledge the prompt in flight.
type Undelivered struct {
	// Retracted is set if the prompt is known not to have been sent, and is out of the
	// agent's editor again. It then waits for its turn as before.
	Retracted bool
}

func (e Undelivered) apply(q *Queue) error {
	kind := outcome.NotDelivered
	if e.Retracted {
		kind = outcome.TakenBack
	}
	for _, f := range q.flights.take(row.Prompt, Sending) {
		q.report(f.result(kind))
		q.putBack(f.Row)
		q.undelivered = f.Row
	}
	q.seen.Editor = Unsettled
	if !e.Retracted {
		q.becomeHeld(reason.NotDelivered)
	}
	return nil
}

// TurnEnded says how a turn ended.
type TurnEnded uint8

// The ends of a turn.
const (
	Clean TurnEnded = iota // clean
	// Local is the end of a slash command. It neither pauses nor resumes the queue.
	Local  // local
	Failed // failed
	// Cancelled includes a denied permission.
	Cancelled // cancelled
	Unclear   // unclear
)

func (e TurnEnded) apply(q *Queue) error {
	if f := q.flights.find(row.Prompt, Running); f != nil && f.Overdue {
		q.abandonPrompts(outcome.TimedOut, "")
		q.becomePaused(reason.TimedOut)
		q.awaitRedraw()
		return nil
	}
	switch e {
	case Clean:
		q.finishCleanTurn()
	case Local:
		q.finishPrompts(outcome.Local)
	case Failed:
		return TurnFailed{}.apply(q)
	case Cancelled:
		q.abandonPrompts(outcome.Cancelled, "")
		q.becomePaused(reason.TurnCancelled)
	case Unclear:
		q.abandonPrompts(outcome.Unclear, "")
		q.becomePaused(reason.TurnUnclear)
	}
	q.awaitRedraw()
	return nil
}

// TurnFailed is Failed, with what the agent said of the error.
type TurnFailed struct{ Message string }

func (e TurnFailed) apply(q *Queue) error {
	q.abandonPrompts(outcome.Failed, e.Message)
	q.becomePaused(reason.TurnFailed)
	q.awaitRedraw()
	return nil
}

// awaitRedraw notes that a turn is over, and that the screen is about to say so.
func (q *Queue) awaitRedraw() {
	q.ownPrompt = ""
	q.replies.turn.Text = ""
	q.seen.Editor = Unsettled
	if q.seen.Agent != Silent && q.seen.Agent != Cut {
		q.seen.Agent = Ready
	}
}

// finishPrompts ends the flights of a turn that went well.
func (q *Queue) finishPrompts(kind outcome.Kind) {
	for _, f := range q.flights.take(row.Prompt, Running) {
		q.report(f.result(kind))
		if _, hasNext := f.Row.Next(); kind == outcome.Unwatched && !hasNext {
			q.settle(f.Row) // nothing shows that it has passed
		} else {
			q.complete(f.Row)
		}
	}
}

// endUnfinished follows a clean turn, with which the agent or the user has gone on. A task
// goes on from there too, so that its check and its commit still come.
func (q *Queue) endUnfinished() {
	for _, f := range q.flights.take(row.Prompt, Unfinished) {
		switch f.Row.Role() {
		case row.NotBegun:
			q.settle(f.Row)
		case row.StartingNew:
			q.putBack(f.Row)
		default:
			q.record.Forgive(f.Row.ID)
			q.complete(f.Row)
		}
	}
}

// abandonPrompts keeps the prompts of a turn that did not go well, for a retry.
func (q *Queue) abandonPrompts(kind outcome.Kind, message string) {
	q.noteOwnTurn(kind)
	for _, f := range q.flights.take(row.Prompt, Unfinished) {
		if f.Row.IsTask() { // a correction that fails too is no reason to give a task up
			f.Message = message
			q.flights = append(q.flights, f)
		} else {
			q.settle(f.Row)
		}
	}
	running := q.flights.take(row.Prompt, Running)
	for _, f := range running {
		f.Phase = Unfinished
		f.Message = message
		q.flights = append(q.flights, f)
		q.report(f.result(kind))
	}
	if len(running) == 0 && !q.flights.unfinished() {
		own := row.Row{Text: q.ownPrompt, Literal: true}
		q.flights = append(q.flights, Flight{Row: own, Phase: Unfinished, Message: message})
	}
}

// skipUnfinished gives up on retrying. The failures stay in the record.
func (q *Queue) skipUnfinished() {
	for _, f := range q.flights.take(row.Prompt, Unfinished) {
		q.abandon(f.Row)
	}
}
