package agent

import (
	"time"

	"lineup/queue"
)

// restWait is how long an agent that does not report must look idle before that
// is believed. Some pause between two steps of a turn, or draw its end late.
const restWait = 300 * time.Millisecond

// firstWait is how long its editor must have shown before it is first called ready.
// Some draw it before they read keys, or before they ask to trust the directory.
const firstWait = time.Second

// A watch turns what a profile reads from the screen into reports.
type watch struct {
	state state
	since time.Time
}

func (a *Agent) look() {
	if a.profile.readState == nil {
		return
	}
	if seen := a.profile.readState(a.view()); seen != cleared && seen != a.watch.state {
		a.watch = watch{seen, a.clock.Now()}
	}
}

func (a *Agent) advanceWatch() {
	switch seen, was := a.watch.state, a.records.main.state; {
	case seen == cleared || seen == was:
	case seen != blocked && !a.reported && (seen == working || !a.editor.Showing || !a.clock.Over(a.editorSince, firstWait)):
	case seen == working || seen == blocked || was == cleared:
		a.take(report{state: seen})
	case !was.busy() || !a.clock.Over(a.watch.since, restWait):
	case seen == lingering || !a.turn.running:
		a.take(report{state: seen})
	case was == blocked && a.editor.Showing && !a.clock.Over(a.editorSince, restWait):
	case a.editor.Showing || a.turn.slash != "":
		a.take(report{state: a.readOutcome()})
	case a.Editor() == queue.Absent: // it has stopped mid-turn, with something else where its editor was
		a.take(report{state: blocked})
	}
}

// readOutcome does not believe a transcript that the user has scrolled back in.
func (a *Agent) readOutcome() state {
	switch {
	case a.profile.readOutcome == nil:
		return done
	case a.turn.scrolled || !a.editor.Showing:
		return unclear
	}
	return a.profile.readOutcome(a.view())
}
