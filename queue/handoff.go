package queue

import (
	"time"

	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// This file follows a prompt for another agent. That agent has a queue of its own, which
// delivers the prompt. This one waits for the result, as it does for a command's.

func (fs flights) handedOff() bool { return fs.find(row.Handoff, Saving, Running) != nil }

// waitOfHandoff is that of a command, because the other agent starts where a command would run.
func (q *Queue) waitOfHandoff(handoff row.Row) reason.Code {
	if q.flights.handedOff() {
		return reason.OtherAgent
	}
	if (q.output.of == 0 && handoff.WantsOutput()) || q.lacksReply(handoff) {
		return reason.Working
	}
	return q.waitOfCommand(handoff)
}

func (q *Queue) sendHandoff(at time.Time) {
	if f := q.flights.find(row.Handoff, Saving); f != nil {
		f.Phase = Running
		f.SentAt = at
		q.work.Send = append(q.work.Send, q.withOutput(f.Row))
		q.work.Begun = append(q.work.Begun, *f)
	}
}

// HandoffEnded holds the result of the other agent's turn.
type HandoffEnded struct{ Result outcome.Result }

func (e HandoffEnded) apply(q *Queue) error {
	for _, f := range q.flights.take(row.Handoff, Running) {
		result := e.Result
		result.Row = f.Row
		result.SentAt = f.SentAt
		result.Status = outcome.NoStatus
		q.report(result)
		if !result.IsFailure() {
			q.complete(f.Row)
			continue
		}
		f.Row.Pace = row.InTurn
		q.putBack(f.Row)
		q.becomeHeld(reason.OtherAgentFailed)
	}
	return nil
}
