package agent

import (
	"time"

	"lineup/queue"
)

const (
	// A submitted prompt counts as a turn for this long before it is reported.
	submitWait = 3 * time.Second
	// A slash command that starts no turn within this long has finished.
	slashWait = 400 * time.Millisecond
	// An agent may take this long to start a new conversation.
	newWait = 10 * time.Second
	// A turn that ends this soon after Esc was meant to stop.
	cancelWindow = 500 * time.Millisecond
)

// A turn is the agent's work on one prompt.
type turn struct {
	running   bool
	submitted time.Time // when a prompt went in that has not started a turn yet
	slash     string    // the command that began it, if one did
	wasNew    bool      // the conversation looked new before that
	cancelled time.Time // when the user last pressed a key that cancels
	asked     bool      // it raised a dialog
	declined  bool      // and the user's last key there was one that cancels
	scrolled  bool      // the user has scrolled the agent's own transcript
}

// Report takes the text of an OSC 7501 other than the probe.
func (a *Agent) Report(body []byte) {
	r, ok := parseReport(body)
	if !ok {
		return
	}
	if r.id == "" && a.profile.revise != nil {
		r.state = a.profile.revise(r)
	}
	a.take(r)
}

func (a *Agent) take(r report) {
	was, wasBlocked := a.records.main, a.records.blocked()
	a.records.update(r)
	if a.records.blocked() && !wasBlocked {
		a.dialogSince = a.clock.Now()
	}
	if r.id != "" {
		return
	}
	a.reported = a.reported || r.state != cleared
	if r.endsATurnAfter(was) && !a.turn.submitted.IsZero() {
		a.startTurn() // it was over before the agent could report it
	}
	switch r.state {
	case working:
		a.startTurn()
	case blocked:
		a.turn.asked = true
	case lingering:
		if passed := a.jobs.passed; passed.state == lingering && r.jobs() <= passed.jobs() {
			a.goPast(r)
		}
	case idle, done, failed, unclear:
		if a.jobs.passed = (report{}); a.turn.running {
			a.endTurn(a.outcome(r.state))
		}
		if a.watch.state == cleared && (was.state.busy() || was.state == cleared) {
			a.expectRedraw()
		}
	case cleared:
	}
}

func (a *Agent) startTurn() {
	if !a.turn.running {
		a.turn.running, a.turn.submitted = true, time.Time{}
		a.turnStarted()
	}
}

func (a *Agent) outcome(end state) queue.TurnEnded {
	t := a.turn
	switch {
	case end == failed:
		return queue.Failed
	case !t.cancelled.IsZero() && (end != done || a.clock.Now().Sub(t.cancelled) < cancelWindow):
		return queue.Cancelled
	case end == done && !compacts(t.slash):
		return queue.Clean
	case end == done || t.slash != "" && !t.asked:
		return queue.Local
	case end == unclear && !t.declined:
		return queue.Unclear
	}
	return queue.Cancelled
}

func (a *Agent) endTurn(how queue.TurnEnded) {
	a.turn, a.jobs.censusDue = turn{}, true
	a.events = append(a.events, how)
}

// submitted notes that text has been submitted, by the user or by lineup.
func (a *Agent) submitted(text string) {
	if !a.turn.running {
		a.turn = turn{submitted: a.clock.Now(), slash: slashWord(text), wasNew: a.looksNew()}
		a.records.forget(done)
	}
}

func (a *Agent) advanceTurn() {
	t := &a.turn
	switch {
	case t.submitted.IsZero():
	case t.slash == "" && a.unreportedTurn():
		a.startTurn()
		a.endTurn(a.outcome(a.unreportedEnd()))
	case a.Delivering():
	case a.typing.unechoed:
		t.submitted = a.clock.Now()
	case t.slash == "":
		// A draft that stays was not submitted: Enter picked a completion, say.
		if a.Editor() == queue.Draft && a.typing.stayed || a.clock.Over(t.submitted, submitWait) {
			t.submitted = time.Time{}
		}
	case a.profile.isNew != nil && StartsAfresh(t.slash):
		a.awaitNew()
	case a.clock.Over(t.submitted, slashWait):
		a.endSlash(queue.Local)
	}
}

func (a *Agent) endSlash(how queue.TurnEnded) {
	a.turn.submitted = time.Time{} // its word stays, in case a turn does start late
	a.events = append(a.events, how)
}

// Exited notes that the agent has exited well, which finishes a command such as /exit.
func (a *Agent) Exited() {
	if a.turn.slash == "" || a.turn.submitted.IsZero() {
		return
	}
	if a.Entered() {
		a.acknowledge()
	}
	a.endSlash(queue.Local)
}

func (a *Agent) looksNew() bool { return a.profile.isNew != nil && a.profile.isNew(a.view()) }

// awaitNew waits for the new conversation to show. Where the old one looked the
// same, only time tells.
func (a *Agent) awaitNew() {
	t, isNew := &a.turn, a.looksNew()
	t.wasNew = t.wasNew && isNew
	switch late := a.clock.Over(t.submitted, newWait); {
	case isNew && (late || !t.wasNew):
		a.endSlash(queue.Local)
	case late:
		a.endSlash(queue.Unclear)
	}
}

// unreportedTurn reports whether a whole turn has passed between two of the
// agent's frames, so that its state has not changed.
func (a *Agent) unreportedTurn() bool {
	was := a.records.main.state
	return a.profile.finished != nil && was != cleared && (was.followsATurn() || a.watch.state == idle) &&
		a.Editor() == queue.Empty && a.profile.finished(a.view()) && a.clock.Over(a.emptySince, slashWait)
}

// unreportedEnd says how such a turn ended. An agent that reports its state would
// have reported any other end than the last one.
func (a *Agent) unreportedEnd() state {
	if a.profile.readState == nil && a.records.main.state == failed {
		return failed
	}
	return a.readOutcome()
}
