package queue

import (
	"slices"
	"strings"
	"time"

	"lineup/queue/outcome"
	"lineup/queue/row"
)

// A Phase is how far a row has got since it left the list.
type Phase uint8

const (
	// NotInFlight is the phase of the zero Flight.
	NotInFlight Phase = iota // not in flight
	// Saving waits for the store to have the row marked as sent.
	Saving // saving
	// Sending is a prompt that is being typed into the agent.
	Sending // sending
	// Running is a prompt in its turn, or a command in the shell.
	Running // running
	// Unfinished is a prompt whose turn did not end cleanly. It waits to be retried or skipped.
	Unfinished // unfinished
	// Asking is a task whose turn has ended in a question. It waits to hear what the turn changed.
	Asking // asking
)

// A Flight is a row that has fired and is not yet done with.
type Flight struct {
	Row    row.Row
	Phase  Phase
	SentAt time.Time
	// Message is the agent's error, once the row is Unfinished.
	Message string
	// Private marks a command that the shell keeps out of its history. Until the shell has
	// said, that is any command with a leading space.
	Private bool
	// Overdue marks a row that has run past its task's timeout.
	Overdue bool
}

// flights are in the order of firing. There is at most one command and one handoff. There can
// be several prompts, as the user can send more into a running turn.
type flights []Flight

// find returns the first flight of a kind that is in one of these phases, or nil.
func (fs flights) find(kind row.Kind, phases ...Phase) *Flight {
	for i := range fs {
		if fs[i].Row.Target() == kind && slices.Contains(phases, fs[i].Phase) {
			return &fs[i]
		}
	}
	return nil
}

// first is find, with the zero Flight for none.
func (fs flights) first(kind row.Kind, phases ...Phase) Flight {
	if f := fs.find(kind, phases...); f != nil {
		return *f
	}
	return Flight{}
}

// take removes every flight that find would match, and returns them.
func (fs *flights) take(kind row.Kind, phases ...Phase) []Flight {
	var taken, kept flights
	for _, f := range *fs {
		if f.Row.Target() == kind && slices.Contains(phases, f.Phase) {
			taken = append(taken, f)
		} else {
			kept = append(kept, f)
		}
	}
	*fs = kept
	return taken
}

func (fs flights) delivering() bool     { return fs.find(row.Prompt, Saving, Sending) != nil }
func (fs flights) inTurn() bool         { return fs.find(row.Prompt, Running) != nil }
func (fs flights) unfinished() bool     { return fs.find(row.Prompt, Unfinished) != nil }
func (fs flights) commandRunning() bool { return fs.find(row.Command, Saving, Running) != nil }

// underWay reports whether any row is in flight, other than in the agent's own turn.
func (fs flights) underWay() bool {
	return fs.delivering() || fs.commandRunning() || fs.handedOff() || fs.find(row.Prompt, Asking) != nil
}

func (fs flights) unfinishedTask() bool {
	return slices.ContainsFunc(fs, func(f Flight) bool { return f.Phase == Unfinished && f.Row.IsTask() })
}

// fire starts the head's flight.
func (q *Queue) fire() {
	r := q.waiting.launch()
	private := r.Kind == row.Command && strings.HasPrefix(r.Text, " ")
	q.flights = append(q.flights, Flight{Row: r, Phase: Saving, Private: private})
}

// Saved says that the store has every change so far, or has been waited for long enough.
type Saved struct{ At time.Time }

func (e Saved) apply(q *Queue) error {
	if f := q.flights.find(row.Command, Saving); f != nil {
		f.Phase = Running
		f.SentAt = e.At
		q.work.Send = append(q.work.Send, f.Row)
	}
	q.sendHandoff(e.At)
	for _, f := range q.flights.take(row.Prompt, Saving) {
		if !q.AgentTakes(f.Row) { // it has moved on while the row was being saved
			q.putBack(f.Row)
			continue
		}
		f.Phase = Sending
		f.SentAt = e.At
		q.flights = append(q.flights, f)
		q.work.Send = append(q.work.Send, q.withOutput(f.Row))
		q.work.Begun = append(q.work.Begun, f)
	}
	return nil
}

// putBack makes a row that was in flight the head again.
func (q *Queue) putBack(r row.Row) {
	if r.Pace == row.InTurn {
		q.waiting.slowDown(0)
	}
	q.waiting.insert(0, r)
	q.withdrawOffer()
}

// settle tells the store that a row is done with.
func (q *Queue) settle(r row.Row) {
	if r.ID != 0 {
		q.waiting.note(Change{Op: Settle, ID: r.ID})
	}
}

// result returns how a flight ended, for an ending that has no exit status.
func (f Flight) result(kind outcome.Kind) outcome.Result {
	if f.Overdue {
		kind = outcome.TimedOut
	}
	return outcome.Result{Row: f.Row, Kind: kind, SentAt: f.SentAt, Status: outcome.NoStatus, Message: f.Message, Private: f.Private}
}

func (q *Queue) report(result outcome.Result) {
	result = q.withReply(result)
	q.noteReply(result)
	q.record.Add(result)
	q.awaitInspection(result.Row.ID)
	q.work.Ended = append(q.work.Ended, result)
}

// CutOff says that the agent and the shell are out of reach for good: the conversation
// is ending, or its link has dropped. Every row in flight comes back.
type CutOff struct {
	// Unsent is the kinds of row that are known not to have got out.
	Unsent []row.Kind
}

func (e CutOff) apply(q *Queue) error {
	q.noteChanges(q.replies.undecided, outcome.Changes{})
	running := q.flights
	q.flights = running.take(row.Prompt, Unfinished)
	for _, f := range slices.Backward(running) {
		inTurn := f.Row.Kind == row.Prompt && f.Phase == Running
		switch {
		case f.Phase == Saving:
		case slices.Contains(e.Unsent, f.Row.Target()) && !inTurn:
			q.report(f.result(outcome.TakenBack))
		default:
			q.report(f.result(outcome.CutShort))
			f.Row.MaybeSent = true
		}
		f.Row.Pace = row.InTurn
		q.putBack(f.Row)
	}
	q.seen = Observe{Agent: Cut, Editor: Absent}
	return nil
}
