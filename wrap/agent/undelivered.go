package agent

import (
	"time"

	"lineup/intercept/keys"
	"lineup/queue"
)

// This file follows a prompt after lineup has given up on it. The row is back in the
// queue, but an agent that was only slow or stopped will still read the bytes. The prompt
// must not go twice, so either that copy is erased, or its turn acknowledges the row.

// catchUpWait is how long after its first sign of life an agent has read all its input.
const catchUpWait = 2 * time.Second

func (a *Agent) giveUp(next stage) {
	a.typing.inexact = true
	if !a.profile.Known() {
		a.typing.unread = typedInto
	}
	a.enterStage(next)
	a.emit(queue.Undelivered{})
}

func (a *Agent) giveUpAfterEnter() {
	// Keys that were sent to an agent which has not read Enter yet could change its effect.
	enterWasRead := a.profile.Known() && a.editorChangedSince(a.delivery.step)
	a.expectNoTurn()
	a.giveUp(unacknowledged)
	if enterWasRead && a.showsSent() {
		a.withdraw()
	}
}

// unresolved reports whether the agent may hold a copy of a prompt that is back in the queue.
func (d *delivery) unresolved() bool {
	return d.stage == stranded || d.stage == unacknowledged
}

func (d *delivery) noteFrame(now time.Time) {
	if d.unresolved() && d.respondedAt.IsZero() {
		d.respondedAt = now
	}
}

// mayStillReadPrompt reports whether the agent may not have read such a prompt yet.
func (a *Agent) mayStillReadPrompt() bool {
	d := &a.delivery
	if !d.unresolved() {
		return false
	}
	return d.respondedAt.IsZero() || !a.clock.ElapsedOrWake(d.respondedAt, catchUpWait)
}

// Unresponsive reports whether the agent has drawn nothing since lineup gave up on a prompt.
func (a *Agent) Unresponsive() bool {
	return a.delivery.unresolved() && a.delivery.respondedAt.IsZero()
}

// holdsUndelivered reports whether such a prompt is in the editor's draft.
func (a *Agent) holdsUndelivered() bool {
	editor := a.sight.editor
	return a.delivery.unresolved() && editor.Lines != nil && editor.Contains(a.delivery.sent)
}

func (a *Agent) advanceUndelivered() {
	if !a.profile.Known() || a.records.blocked() {
		return
	}
	enterOnItsWay := a.delivery.stage == unacknowledged && a.mayStillReadPrompt()
	if !enterOnItsWay && a.showsSent() {
		a.withdraw()
	}
}

// withdraw erases the editor's copy of the prompt.
func (a *Agent) withdraw() {
	a.eraseSent()
	if a.delivery.stage == stranded {
		a.delivery = delivery{}
		return
	}
	a.enterStage(withdrawn)
}

// yieldToUser gives the editor back to the user, whose key is on its way.
func (a *Agent) yieldToUser(k keys.Key) {
	d := &a.delivery
	if d.beforeEnter() {
		a.giveUp(stranded)
	}
	switch {
	case d.stage == notDelivering || d.stage == entered:
	case !a.mayStillReadPrompt() && !a.holdsUndelivered():
		a.delivery = delivery{} // the prompt has gone, and the next turn is the user's own
	case k.Chord == "enter" && a.enterSubmitsPrompt():
		d.stage = unacknowledged
		d.respondedAt = time.Time{}
	}
}

// enterSubmitsPrompt reports whether the user's Enter would send the whole prompt.
func (a *Agent) enterSubmitsPrompt() bool {
	d := &a.delivery
	if len(d.unsent) > 0 || !a.DialogSince().IsZero() {
		return false
	}
	return a.holdsUndelivered() || d.respondedAt.IsZero()
}
