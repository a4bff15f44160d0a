package agent

import (
	"slices"
	"time"

	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
)

const (
	// A submitted prompt counts as a turn for this long before it is reported.
	submitWait = 3 * time.Second
	// A slash command that starts no turn within this long has finished.
	commandWait = 400 * time.Millisecond
	// On a busy machine, an agent may take this long to say that it does not know one.
	rejectionWait = 2 * time.Second
	// An agent may take this long to start a new conversation.
	newConversationWait = 10 * time.Second
)

// A turn is the agent's work on one prompt.
type turn struct {
	phase phase
	since time.Time

	// prompt is the text that began the turn, if that is known.
	prompt string
	// command is the slash command that began the turn, if one did.
	command string
	// fromQueue is set if it was lineup that typed the prompt.
	fromQueue bool
	// editorEmptied is set once the prompt has been seen to leave the editor.
	editorEmptied bool
	// includesJobs is set if the turn lasts until the work that it leaves running has ended.
	includesJobs bool
	// lookedNew is set while the conversation looks as new as it did before the command.
	lookedNew bool

	// cancelledAt is when the user last pressed a key that cancels.
	cancelledAt time.Time
	dialog      dialog
	// touched is set once the agent has had any more input, which may be a further message.
	touched bool
	// scrolled is set once the user has scrolled the agent's own transcript.
	scrolled bool

	// result is how the turn ended, in the ending phase.
	result queue.TurnEnded
}

type phase uint8

const (
	betweenTurns phase = iota
	submitted          // a prompt has gone in, and the agent has not reported work on it
	running
	ending       // the agent has reported the end, and may be about to draw an error
	awaitingJobs // it has ended cleanly, and may have left work running
)

// dialog says whether the agent has asked the user something during a turn.
type dialog uint8

const (
	noDialog dialog = iota
	raised
	declined // the user's last key in it was one that cancels
)

func (t *turn) become(p phase, now time.Time) {
	t.phase = p
	t.since = now
}

// keyInDialog notes a key that the user pressed while the editor was not showing.
func (t *turn) keyInDialog(cancels bool) {
	switch {
	case t.dialog == noDialog:
	case cancels:
		t.dialog = declined
	default:
		t.dialog = raised
	}
}

// Report takes the text of an OSC 7501 other than the probe.
func (a *Agent) Report(body []byte) {
	r, ok := parseReport(body)
	if !ok {
		return
	}
	if r.task == "" {
		a.trustReports()
		r.state = a.profile.Revise(r.state, r.message)
	}
	if a.screenDecides(r) {
		a.watch = watch{state: profile.Idle, since: a.clock.Now()}
		return
	}
	if r.task == "" && !a.profile.Watched() {
		a.watch = watch{}
	}
	if withheld := a.sideChat.withhold(r); !withheld {
		a.takeReport(r)
	}
}

// screenDecides reports whether a report of rest says too little to be taken as it is.
func (a *Agent) screenDecides(r report) bool {
	last := a.records.main.state
	mayBeStarting := a.turn.phase != running && (last == profile.Cleared || last == profile.Blocked)
	isEarly := a.profile.ReportsEarly && mayBeStarting && r.task == "" && r.state == profile.Idle
	return isEarly || r.state == profile.Unclear
}

func (a *Agent) takeReport(r report) {
	if r.task == "" && r.state.Busy() {
		a.finishEnding()
	}
	last := a.records.main
	a.records.update(r, a.clock.Now())
	if r.task != "" {
		return
	}

	if a.expectsTurn() && r.endsATurnAfter(last) {
		a.startTurn() // it was over before the agent could report it
	}
	switch r.state {
	case profile.Working:
		a.startTurn()
	case profile.Blocked:
		if a.turn.dialog == noDialog {
			a.turn.dialog = raised
		}
	case profile.Lingering:
		if a.jobs.waived(r) {
			a.goOnPast(r)
		}
	case profile.Idle, profile.Done, profile.Failed, profile.Unclear:
		a.cameToRest(r.state, last.state)
	case profile.Cleared:
	}
}

func (a *Agent) cameToRest(state, last profile.State) {
	a.jobs.waivedReport = report{}
	if a.turn.phase == running {
		a.beginEnding(state)
	}
	reportsBeforeDrawing := a.watch.state == profile.Cleared
	if reportsBeforeDrawing && (last.Busy() || last == profile.Cleared) {
		a.expectRedraw()
	}
}

// noteSubmitted notes that text has been submitted, by the user or by lineup.
func (a *Agent) noteSubmitted(text string) {
	a.finishEnding()
	if a.turn.phase == running || a.turn.phase == awaitingJobs {
		a.turn.touched = true
		return
	}
	a.turn = turn{
		touched:   a.turn.phase == submitted,
		prompt:    text,
		command:   profile.SlashWord(text),
		lookedNew: a.showsNewConversation(),
	}
	a.turn.become(submitted, a.clock.Now())
	a.records.forgetDoneTasks()
}

func (a *Agent) expectsTurn() bool { return a.turn.phase == submitted || a.delivery.mayStartTurn() }

// expectNoTurn takes back noteSubmitted. The command stays, in case a turn does start late.
func (a *Agent) expectNoTurn() {
	if a.turn.phase == submitted {
		a.turn.become(betweenTurns, a.clock.Now())
	}
}

func (a *Agent) startTurn() {
	a.finishEnding()
	if a.turn.phase == running {
		return
	}
	a.turn.become(running, a.clock.Now())
	if a.delivery.mayStartTurn() {
		a.acknowledge()
		a.awaitEmpty(awaitingSubmit)
		a.typing.unread = untouched
	}
	if !a.profile.Known() && a.typing.unread != typedInto {
		a.typing = typing{}
	}
}

func (a *Agent) endTurn(result queue.TurnEnded) {
	a.turn = turn{}
	a.sight.turnEndedAt = a.clock.Now()
	a.records.forgetDoneTasks()
	a.jobs.turnEnded()
	a.emit(result)
}

func (a *Agent) lingering() bool {
	return a.turn.phase == running && a.records.main.state == profile.Lingering
}

func (a *Agent) advanceTurn() {
	if a.sight.editor.Empty() {
		a.turn.editorEmptied = true
	}
	if a.turn.phase == submitted {
		a.advanceSubmitted()
	}
	if a.turn.phase == ending {
		a.advanceEnding()
	}
	if a.turn.phase == awaitingJobs && !a.redrawing() && !a.jobsRunning() {
		a.endTurn(queue.Clean)
	}
}

func (a *Agent) advanceSubmitted() {
	t := &a.turn
	if t.lookedNew && !a.showsNewConversation() {
		t.lookedNew = false
	}
	switch {
	case t.command == "" && a.missedTurn():
		a.startTurn()
		a.beginEnding(a.missedOutcome())
	case a.Delivering():
	case a.typing.awaitsEcho():
		t.since = a.clock.Now()
	case t.command == "":
		// A draft that stays was not submitted: Enter picked a completion, say.
		stayed := a.typing.echo == draftStayed && a.Editor() == queue.Draft
		if stayed || a.clock.ElapsedOrWake(t.since, submitWait) {
			a.expectNoTurn()
		}
	case a.startedAfresh():
		a.endCommand(queue.Local)
	case a.profile.StartsNewSlowly && StartsAfresh(t.command):
		a.awaitNewConversation()
	case a.commandSettled():
		a.endCommand(queue.Local)
	}
}

// commandSettled reports whether the screen has had time to show what became of a slash
// command. A row gets longer, since the rows behind it depend on the answer.
func (a *Agent) commandSettled() bool {
	if !a.clock.ElapsedOrWake(a.turn.since, commandWait) {
		return false
	}
	inDoubt := a.turn.fromQueue && a.mayBeRejected() && a.rejection() == ""
	return !inDoubt || a.clock.ElapsedOrWake(a.turn.since, rejectionWait)
}

// endCommand ends a slash command that has started no turn.
func (a *Agent) endCommand(result queue.TurnEnded) {
	if message := a.rejection(); message != "" {
		a.fail(message)
		return
	}
	a.expectNoTurn()
	a.emit(result)
}

// Exited notes that the agent has exited well, which finishes a command such as /exit.
func (a *Agent) Exited() {
	a.finishEnding()
	if a.turn.phase != submitted || a.turn.command == "" {
		return
	}
	if a.Entered() {
		a.acknowledge()
	}
	a.endCommand(queue.Local)
}

func (a *Agent) showsNewConversation() bool { return a.profile.ShowsNewConversation(a.view()) }

// startedAfresh reports whether a command such as /clear is seen to have done its work.
func (a *Agent) startedAfresh() bool {
	return StartsAfresh(a.turn.command) && !a.turn.lookedNew && !a.redrawing() && a.showsNewConversation()
}

// RestartsBadly reports whether an agent that has just started is better not asked for a new
// conversation: only time would tell that one has begun, or it may not know the command yet.
func (a *Agent) RestartsBadly() bool {
	cannotShowIt := a.profile.StartsNewSlowly && a.showsNewConversation()
	return cannotShowIt || a.profile.LoadsCommandsLate
}

// PassOver ends a slash command that would change nothing, without typing it.
func (a *Agent) PassOver(command row.Row) {
	a.emit(queue.Delivered(command.ID))
	a.emit(queue.Local)
}

// awaitNewConversation bounds the wait for that. If the old conversation looked the same,
// only time tells.
func (a *Agent) awaitNewConversation() {
	switch {
	case !a.clock.ElapsedOrWake(a.turn.since, newConversationWait):
	case a.showsNewConversation():
		a.endCommand(queue.Local)
	default:
		a.endCommand(queue.Unclear)
	}
}

// missedTurn reports whether a whole turn has passed between two of the agent's frames,
// so that its state has not changed.
func (a *Agent) missedTurn() bool {
	state := a.records.main.state
	if state == profile.Cleared {
		return false
	}
	looksTheSameAfterATurn := state.FollowsATurn() || a.watch.state == profile.Idle
	if !looksTheSameAfterATurn || a.Editor() != queue.Empty {
		return false
	}
	return a.profile.ShowsFinishedTurn(a.view()) && a.clock.ElapsedOrWake(a.sight.emptySince, commandWait)
}

// missedOutcome says how such a turn ended. An agent that reports its state would have
// reported any other end than the last one.
func (a *Agent) missedOutcome() profile.State {
	switch {
	case a.profile.Watched():
		return a.readOutcome()
	case a.records.main.state == profile.Failed:
		return profile.Failed
	default:
		return profile.Done
	}
}

// compacts reports whether a slash command shortens the conversation.
func compacts(command string) bool {
	return slices.Contains([]string{"/compact", "/compress", "/summarize"}, command)
}

// StartsAfresh reports whether a prompt ends the conversation and begins another.
func StartsAfresh(text string) bool {
	return slices.Contains([]string{"/clear", "/new", "/reset"}, profile.SlashWord(text))
}
