package queue

import (
	"strings"

	"lineup/queue/outcome"
	"lineup/queue/question"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// This file keeps the last reply for {{reply}}, and deals with one that asks something.

// OnQuestion says when a reply that ends in a question pauses the queue.
type OnQuestion uint8

const (
	// PauseIfUnchanged pauses unless the turn is known to have changed a file.
	PauseIfUnchanged OnQuestion = iota
	// AlwaysPause pauses whatever the turn changed.
	AlwaysPause
	// NeverPause goes on.
	NeverPause
)

// notAnAnswer goes before a prompt that would otherwise pass for the answer to a question.
const notAnAnswer = "(This was queued before you asked your question, and is not an answer to it.)"

type replies struct {
	// turn is what is known of the turn that is ending.
	turn Replied
	// quoted is the last reply, for a model to read. It is empty if there is none.
	quoted string
	// unanswered has the greatest row ID at the time of each agent's open question. Its
	// keys are those of row.To, so the queue's own agent is "".
	unanswered map[string]row.ID
	// undecided is the row whose changes will say whether its question pauses the queue.
	undecided row.ID
	// question is the last one that the queue may pause for.
	question string
}

// Replied comes just before the end of each turn, with as much as could be read.
type Replied struct {
	// Text is the agent's last message.
	Text string
	// Session and Reopen are as in an outcome.Result.
	Session, Reopen string
}

func (e Replied) apply(q *Queue) error {
	q.noteChanges(q.replies.undecided, outcome.Changes{}) // they have come too late
	if e.Session != q.replies.turn.Session {
		delete(q.replies.unanswered, "")
	}
	q.replies.turn = e
	return nil
}

// withReply completes the result of a prompt for the queue's own agent.
func (q *Queue) withReply(result outcome.Result) outcome.Result {
	if result.Row.Target() != row.Prompt {
		return result
	}
	result.Session = q.replies.turn.Session
	result.Reopen = q.replies.turn.Reopen
	if result.Kind == outcome.Clean {
		result.Reply = q.replies.turn.Text
	}
	return result
}

// noteReply makes a turn's reply the last one, even if it has none.
func (q *Queue) noteReply(result outcome.Result) {
	startedNoTurn := result.Kind == outcome.Local || result.Kind == outcome.TakenBack || result.Kind == outcome.NotDelivered
	mayBeRetried := result.IsFailure() && result.Row.WantsReply()
	if result.Row.Kind != row.Prompt || startedNoTurn || mayBeRetried {
		return
	}
	q.replies.quoted = ""
	if strings.TrimSpace(result.Reply) != "" {
		q.replies.quoted = fenced(result.Reply)
	}
	if result.Kind != outcome.Clean {
		return
	}
	delete(q.replies.unanswered, result.Row.To)
	if question.Closes(result.Reply) {
		q.replies.unanswered[result.Row.To] = q.lastID
	}
}

// noteOwnTurn is noteReply for a turn that no row has started.
func (q *Queue) noteOwnTurn(kind outcome.Kind) {
	if !q.flights.inTurn() {
		q.noteReply(q.withReply(outcome.Result{Kind: kind}))
	}
}

func (q *Queue) lacksReply(r row.Row) bool { return q.replies.quoted == "" && r.WantsReply() }

// finishCleanTurn ends the flights of a clean turn. If that asks something, a task waits
// until it is known whether the queue goes on.
func (q *Queue) finishCleanTurn() {
	q.noteOwnTurn(outcome.Clean)
	if !q.mayPauseForReply() {
		q.finishPrompts(outcome.Clean)
		q.goOn()
		return
	}
	q.replies.question = question.Closing(q.replies.turn.Text)
	var last row.ID
	for _, f := range q.flights.take(row.Prompt, Running) {
		q.report(f.result(outcome.Clean))
		last = f.Row.ID
		if f.Row.IsTask() {
			f.Phase = Asking
			q.flights = append(q.flights, f)
		} else {
			q.settle(f.Row)
		}
	}
	if last != 0 && q.options.Inspect && q.options.OnQuestion == PauseIfUnchanged {
		q.replies.undecided = last
		return
	}
	q.pauseForAnswer()
}

// mayPauseForReply leaves out a row that was handed over. Its host goes on with the reply.
func (q *Queue) mayPauseForReply() bool {
	handed := q.flights.first(row.Prompt, Running).Row.Handed()
	return q.options.OnQuestion != NeverPause && !handed && question.Closes(q.replies.turn.Text)
}

// noteChanges decides what follows a question, if it was this row's.
func (q *Queue) noteChanges(id row.ID, changes outcome.Changes) {
	if id == 0 || id != q.replies.undecided {
		return
	}
	q.replies.undecided = 0
	if changes.Files == 0 {
		q.pauseForAnswer()
		return
	}
	for _, f := range q.flights.take(row.Prompt, Asking) {
		q.complete(f.Row)
	}
	q.goOn()
}

func (q *Queue) goOn() {
	q.endUnfinished()
	q.endPause()
}

// pauseForAnswer does not offer the head, as other pauses do: the input is for the answer.
// A task stays unfinished until the turn that follows the answer.
func (q *Queue) pauseForAnswer() {
	for _, f := range q.flights.take(row.Prompt, Unfinished, Asking) {
		if !f.Row.IsTask() {
			q.settle(f.Row)
			continue
		}
		if f.Phase == Asking {
			result := q.withReply(f.result(outcome.Asked))
			result.Message = q.replies.question
			q.record.Add(result)
		}
		f.Phase = Unfinished
		q.flights = append(q.flights, f)
	}
	q.endPause()
	q.pause = reason.Asked
}

// withNote returns a prompt that cannot be taken for the answer to a later question.
func (q *Queue) withNote(prompt row.Row) row.Row {
	if prompt.ID > q.replies.unanswered[prompt.To] {
		return prompt
	}
	return prompt.WithNote(notAnAnswer)
}
