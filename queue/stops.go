package queue

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lineup/queue/reason"
	"lineup/queue/row"
)

// A queue stops in one of two ways. A pause follows a turn that went wrong, and ends at
// the next clean turn. A hold ends only when the user resumes.

func (q *Queue) becomePaused(why reason.Code) {
	q.pause = why
	if q.hold == reason.None && q.offer == notOffered {
		q.offer = offerDue
	}
}

func (q *Queue) endPause() {
	q.pause = reason.None
	if q.editing == 0 {
		q.withdrawOffer()
	}
}

// becomeHeld stops every row, also those that were to go at once.
func (q *Queue) becomeHeld(why reason.Code) {
	q.hold = why
	q.countdown = false
	q.waiting.slowDown(0)
}

// dropStops is for an empty queue, which has nothing to stop. The user's own hold stays,
// for the rows that they are about to add.
func (q *Queue) dropStops() {
	q.pause = reason.None
	q.countdown = false
	q.withdrawOffer()
	if q.hold != reason.HeldByUser {
		q.hold = reason.None
	}
}

// holding returns why the queue is held, or None.
func (q *Queue) holding() reason.Code {
	head := q.waiting.head()
	switch {
	case q.seen.Agent == Cut:
		return reason.LinkLost
	case head.MaybeSent:
		return reason.MaybeSent
	case head.IsTask() && head.Task.Stranded:
		return reason.Stranded
	case head.Call && !q.working() && q.record.HasFailed(head.ID):
		return reason.NoSequence
	case q.output.of == 0 && !q.working() && head.WantsOutput():
		return reason.NoOutput
	case q.lacksReply(head) && !q.working():
		return reason.NoReply
	}
	return q.hold
}

// stop returns why the queue is held or paused, or None.
func (q *Queue) stop() reason.Code { return cmp.Or(q.holding(), q.pause) }

func (q *Queue) stopped() bool { return q.stop() != reason.None }

// Hold stops the queue until Resume.
type Hold struct{}

func (Hold) apply(q *Queue) error {
	if !q.hold.BlamesHead() { // that reason says more
		q.becomeHeld(reason.HeldByUser)
	}
	return nil
}

// Resume ends a pause, a hold or a countdown.
type Resume struct {
	// Retry first sends again the prompt that failed.
	Retry bool
	// Skip goes on without what has just failed or, if nothing has, without the rows
	// that may have been sent.
	Skip bool
	// Resend sends those rows again.
	Resend bool
	// At, if set, puts all this off until then. The engine keeps that schedule.
	At time.Time
}

func (e Resume) apply(q *Queue) error {
	if err := e.check(q); err != nil {
		return err
	}
	headFailed := q.hold.BlamesHead() && q.record.HasFailed(q.waiting.head().ID)
	skipsTurn := q.flights.unfinished() && q.holding() != reason.MaybeSent
	switch {
	case e.Skip && headFailed:
		failed := q.remove(0)
		q.work.Removed = append(q.work.Removed, failed)
		q.abandon(failed)
	case e.Skip && !skipsTurn, e.Resend:
		q.resolveMaybeSent(e.Resend)
	}
	if e.Retry || (!e.Skip && q.flights.unfinishedTask()) { // a task is given up only by name
		q.retry()
	}
	q.skipUnfinished()
	q.hold = reason.None
	q.countdown = false
	q.endPause()
	return nil
}

func (e Resume) check(q *Queue) error {
	undecided := !e.Retry && !e.Skip
	switch {
	case q.holding() == reason.MaybeSent && !e.Skip && !e.Resend:
		return fmt.Errorf("row %d may have been sent already: use `lineup resume --skip` or `--resend`", q.waiting.head().ID)
	case e.Retry && !q.canRetry() && !q.hold.BlamesHead():
		return ErrNoRetry
	case undecided && q.pause.IsFailure() && q.flights.unfinished():
		return ErrRetryOrSkip
	}
	return nil
}

// resolveMaybeSent drops the rows that may have been sent, or lets them be sent again.
func (q *Queue) resolveMaybeSent(resend bool) {
	for i, r := range slices.Backward(q.waiting.rows) {
		switch {
		case !r.MaybeSent:
		case resend:
			r.MaybeSent = false
			q.waiting.replace(i, r)
		default:
			q.work.Removed = append(q.work.Removed, q.remove(i))
		}
	}
}

// Retry sends again the prompt whose turn failed or was cancelled. The queue stays paused
// until that turn ends cleanly.
type Retry struct{}

func (Retry) apply(q *Queue) error {
	if !q.canRetry() {
		return ErrNoRetry
	}
	q.retry()
	return nil
}

func (q *Queue) canRetry() bool {
	return q.flights.first(row.Prompt, Unfinished).Row.Text != "" && !q.busy()
}

func (q *Queue) retry() {
	if !q.canRetry() {
		return
	}
	for _, f := range q.flights.take(row.Prompt, Unfinished) {
		if f.Row.ID == 0 {
			f.Row.ID = q.newID()
		}
		f.Row.Pace = row.AtOnce
		q.hurry(f.Row)
	}
}
