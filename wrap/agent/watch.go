package agent

import (
	"time"

	"lineup/queue"
	"lineup/wrap/agent/profile"
)

const (
	// restWait is how long an agent that does not report must look idle before that is
	// believed. Some pause between two steps of a turn, or draw its end late.
	restWait = 300 * time.Millisecond
	// frameLag is how much later than its title an agent usually draws.
	frameLag = 40 * time.Millisecond
	// replyWait is how much later than its title a busy agent may draw its reply.
	replyWait = 2 * time.Second
	// firstWait is how long its editor must have shown before it is first called ready.
	// Some draw it before they read keys, or before they ask to trust the directory.
	firstWait = time.Second
)

// A watch is the state that the screen shows, for an agent that sends no reports.
// Once that can be believed, it is taken as a report. A report of rest that the screen
// must confirm or complete goes the same way.
type watch struct {
	state profile.State
	since time.Time
}

func (a *Agent) readState() {
	seen := a.profile.ReadState(a.view())
	if seen != profile.Cleared && seen != a.watch.state {
		a.watch = watch{state: seen, since: a.clock.Now()}
	}
}

// Retitling notes that the agent is about to change its title. A short turn can come and go in
// one batch of output, and then only this title has shown it.
func (a *Agent) Retitling() {
	if a.expectsTurn() && a.watch.state == profile.Idle && a.profile.ReadState(a.view()) == profile.Working {
		a.watch = watch{state: profile.Working, since: a.clock.Now()}
		a.advanceWatch()
	}
}

func (a *Agent) advanceWatch() {
	state, believed := a.believedState()
	if believed {
		a.takeReport(report{state: state})
	}
}

// believedState returns the state to report for the agent, if one is due.
func (a *Agent) believedState() (state profile.State, due bool) {
	seen := a.watch.state
	reported := a.records.main.state
	switch {
	case seen == profile.Cleared || seen == reported:
		return seen, false
	case seen == profile.Blocked:
		return seen, true
	case !a.records.everReported || a.profile.ReportsEarly:
		return seen, seen != profile.Working && a.editorShownFor(firstWait)
	case seen == profile.Working || reported == profile.Cleared:
		return seen, true
	case !reported.Busy():
		return seen, false
	case a.showsCleanEnd():
		return profile.Done, true
	case !a.clock.ElapsedOrWake(a.watch.since, restWait):
		return seen, false
	case seen == profile.Lingering || a.turn.phase != running:
		return seen, true
	default:
		return a.stateAfterWork()
	}
}

// showsCleanEnd reports whether there is evidence of a turn's end beyond the agent's looking
// idle, so that restWait is not needed.
func (a *Agent) showsCleanEnd() bool {
	atRest := a.watch.state == profile.Idle && a.records.main.state == profile.Working && a.Editor() == queue.Empty
	// An agent looks idle for a moment before it takes up a message that it has queued itself.
	ordinaryTurn := a.turn.phase == running && a.turn.command == "" && !a.turn.touched
	if !atRest || !ordinaryTurn || a.readOutcome() != profile.Done {
		return false
	}
	if a.profile.ProvesEnd(a.view()) {
		return true
	}
	return a.profile.SpinnerHasGone(a.view()) && a.clock.ElapsedOrWake(a.watch.since, frameLag)
}

// stateAfterWork returns the state of an agent that has come to rest during a turn.
func (a *Agent) stateAfterWork() (state profile.State, due bool) {
	showing := a.sight.editor.Showing
	switch {
	case showing && a.records.main.state == profile.Blocked:
		return a.readOutcome(), a.editorShownFor(restWait) // it may yet act on the user's answer
	case showing && a.replyMayBeLate():
		return profile.Unclear, a.clock.ElapsedOrWake(a.watch.since, replyWait)
	case showing || a.turn.command != "":
		return a.readOutcome(), true
	default:
		return profile.Blocked, a.Editor() == queue.Absent // something else is where its editor was
	}
}

// replyMayBeLate reports whether the screen shows no end to a turn that the user left alone.
func (a *Agent) replyMayBeLate() bool {
	leftAlone := a.turn.cancelledAt.IsZero() && a.turn.dialog == noDialog
	return leftAlone && a.turn.command == "" && a.readOutcome() == profile.Unclear
}

func (a *Agent) editorShownFor(d time.Duration) bool {
	return a.sight.editor.Showing && a.clock.ElapsedOrWake(a.sight.since, d)
}

// readOutcome does not believe a transcript that the user has scrolled back in.
func (a *Agent) readOutcome() profile.State {
	if a.turn.scrolled || !a.sight.editor.Showing {
		return profile.Unclear
	}
	transcript := a.profile.Transcript
	mayBeDenied := a.turn.dialog != noDialog && transcript.HidesCancel && transcript.Denial == nil
	if mayBeDenied {
		return profile.Unclear
	}
	return a.profile.ReadOutcome(a.view())
}

// trustReports stops reading the state from the screen, once the agent reports it itself.
func (a *Agent) trustReports() {
	if len(a.profile.States) > 0 {
		a.profile.States = nil
		a.watch = watch{}
	}
}
