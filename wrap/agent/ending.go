package agent

import (
	"cmp"
	"time"

	"lineup/queue"
	"lineup/wrap/agent/profile"
)

const (
	// A turn that ends this soon after Esc was meant to stop.
	cancelWindow = 500 * time.Millisecond
	// An agent that reports an error without its message may draw that this much later.
	messageWait = time.Second
)

// beginEnding ends the running turn: at once, unless the screen may have more to tell.
func (a *Agent) beginEnding(end profile.State) {
	if end == profile.Done && a.userStoppedIt() {
		end = profile.Idle
	}
	a.turn.result = a.turn.classifyResult(end, a.clock.Now())
	a.turn.become(ending, a.clock.Now())
	if !a.awaitsErrorMessage() && !a.awaitsRejection() && !a.promptMayHaveStayed() {
		a.finishEnding()
	}
}

// userStoppedIt reports whether the user has cancelled the turn or denied it something,
// with an agent that ends such a turn as it does a clean one.
func (a *Agent) userStoppedIt() bool {
	transcript := a.profile.Transcript
	switch {
	case transcript.HidesCancel && !a.turn.cancelledAt.IsZero():
		return true
	case transcript.Denial == nil || a.turn.dialog == noDialog:
		return false
	default:
		return a.turn.dialog == declined || a.profile.ShowsDenial(a.view())
	}
}

// classifyResult says what the state in which a turn ended means for the queue.
func (t *turn) classifyResult(end profile.State, now time.Time) queue.TurnEnded {
	switch {
	case end == profile.Failed:
		return queue.Failed
	case t.cancelledBefore(end, now):
		return queue.Cancelled
	case end == profile.Done && compacts(t.command):
		return queue.Local
	case end == profile.Done:
		return queue.Clean
	case t.command != "" && t.dialog == noDialog:
		return queue.Local
	case end == profile.Unclear && t.dialog != declined:
		return queue.Unclear
	default:
		return queue.Cancelled
	}
}

// cancelledBefore reports whether the user's Esc or Ctrl-C is why the turn ended so.
func (t *turn) cancelledBefore(end profile.State, now time.Time) bool {
	if t.cancelledAt.IsZero() {
		return false
	}
	return end != profile.Done || now.Sub(t.cancelledAt) < cancelWindow
}

// awaitsErrorMessage reports whether the turn has failed for a reason that only the
// screen will give.
func (a *Agent) awaitsErrorMessage() bool {
	return a.turn.result == queue.Failed && a.records.main.message == "" && a.profile.Transcript.Error != nil
}

// awaitsRejection reports whether the turn may have been the agent rejecting an unknown
// slash command. Its reports are the same as for one that it runs, and may even say done.
func (a *Agent) awaitsRejection() bool {
	endedWell := a.turn.result == queue.Local || a.turn.result == queue.Clean
	return endedWell && a.mayBeRejected()
}

func (a *Agent) mayBeRejected() bool {
	everyAgentKnows := compacts(a.turn.command) || StartsAfresh(a.turn.command)
	return a.turn.command != "" && !everyAgentKnows && a.profile.Transcript.UnknownCommand != nil
}

// promptMayHaveStayed reports whether a turn has ended cleanly before lineup's prompt was seen
// to leave the editor. That turn may have been for a message that the agent had queued itself.
func (a *Agent) promptMayHaveStayed() bool {
	t := &a.turn
	isOursAlone := t.fromQueue && !t.touched && t.command == ""
	return t.result == queue.Clean && isOursAlone && !t.editorEmptied && a.profile.Watched()
}

func (a *Agent) advanceEnding() {
	if !a.screenMayTellMore() {
		a.finishEnding()
	}
}

func (a *Agent) screenMayTellMore() bool {
	switch {
	case a.redrawing():
		return !a.clock.ElapsedOrWake(a.turn.since, messageWait)
	case a.awaitsErrorMessage():
		return a.profile.ReadError(a.view()) == "" && !a.clock.ElapsedOrWake(a.turn.since, messageWait)
	case a.awaitsRejection():
		return a.rejection() == "" && (a.typing.echo == awaitingSubmit || !a.commandSettled())
	default:
		return a.promptMayHaveStayed() && a.typing.echo == awaitingSubmit
	}
}

// finishEnding ends a turn that is in its ending phase, with what is known by now.
func (a *Agent) finishEnding() {
	switch {
	case a.turn.phase != ending:
	case a.turn.result == queue.Failed:
		a.fail(cmp.Or(a.records.main.message, a.profile.ReadError(a.view())))
	case a.awaitsRejection() && a.rejection() != "":
		a.fail(a.rejection())
	case a.promptMayHaveStayed() && a.MayHoldDraft():
		a.endTurn(queue.Unclear)
	case a.turn.result == queue.Clean && a.turn.includesJobs:
		a.turn.become(awaitingJobs, a.clock.Now())
		a.jobs.turnEnded()
	default:
		a.endTurn(a.turn.result)
	}
}

// rejection returns the agent's message if it does not know the turn's slash command.
func (a *Agent) rejection() string {
	return a.profile.ReadRejection(a.view(), a.turn.command)
}

func (a *Agent) fail(message string) {
	a.errorMessage = tidyMessage(message)
	a.endTurn(queue.Failed)
}
