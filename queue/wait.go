package queue

import (
	"slices"

	"lineup/queue/reason"
	"lineup/queue/row"
)

// This file decides whether the head may fire and, if not, what it waits for.

func (q *Queue) headCanFire() bool { return !q.waiting.empty() && q.wait() == reason.None }

// wait returns what the head waits for or, with no rows, what a new row would.
func (q *Queue) wait() reason.Code {
	if why := q.holding(); why.OutlastsResume() {
		return why
	}
	head := q.waiting.head()
	if head.Pace == row.InTurn {
		if why := q.waitForTurn(); why != reason.None {
			return why
		}
	}
	switch {
	case q.flights.delivering():
		return reason.Sending
	case q.waiting.empty():
		return q.waitOfEmptyQueue()
	case q.underEdit(head):
		return reason.Editing
	case head.Call, head.NeedsPreparing():
		return reason.ReadingPlan
	case bool(q.placeInDoubt) && head.Pace == row.InTurn:
		return reason.FindingDirectory
	case head.Target() == row.Handoff:
		return q.waitOfHandoff(head)
	case head.Kind == row.Command:
		return q.waitOfCommand(head)
	}
	return q.waitOfPrompt(head)
}

func (q *Queue) underEdit(head row.Row) bool {
	return q.editing == head.ID || q.offer == offered || slices.Contains(q.locked, head.ID)
}

// waitForTurn returns what keeps any row that waits its turn from firing.
func (q *Queue) waitForTurn() reason.Code {
	switch {
	case q.hold != reason.None:
		return q.hold
	case q.seen.Agent == Blocked:
		return reason.Dialog
	case q.pause != reason.None && !q.agentBusy():
		return q.pause
	case q.countdown:
		return reason.Countdown
	case q.flights.commandRunning():
		return reason.Command
	case q.flights.handedOff():
		return reason.OtherAgent
	}
	switch q.seen.Agent {
	case Starting:
		return reason.Starting
	case Silent:
		return reason.NoSignal
	case Working:
		return reason.Working
	case Compacting:
		return reason.Compacting
	case Background:
		return reason.Background
	case Ready, Blocked, Cut:
	}
	if q.flights.inTurn() {
		return reason.Working
	}
	if q.inspecting() {
		return reason.Snapshot
	}
	return reason.None
}

func (q *Queue) waitOfEmptyQueue() reason.Code {
	if q.options.NoAgent && q.shell == ShellTaken {
		return reason.ShellBusy
	}
	return q.waitForScreen()
}

func (q *Queue) waitOfCommand(command row.Row) reason.Code {
	switch {
	case q.flights.commandRunning():
		return reason.Command
	case q.shell == ShellTaken:
		return reason.ShellBusy
	case command.Pace == row.InTurn && q.waitForScreen() != reason.None: // a menu may be part of the turn
		return q.waitForScreen()
	case q.shell == ShellUnplaced:
		return reason.FindingDirectory
	}
	return reason.None
}

func (q *Queue) waitOfPrompt(prompt row.Row) reason.Code {
	switch {
	case q.flights.commandRunning() && prompt.WantsOutput():
		return reason.Command
	case q.flights.handedOff() && prompt.WantsReply():
		return reason.OtherAgent
	case q.output.of == 0 && prompt.WantsOutput(), q.lacksReply(prompt):
		return reason.Working
	}
	return q.waitForEditor(prompt)
}

// waitForScreen returns what the agent shows in place of an editor that is at rest.
func (q *Queue) waitForScreen() reason.Code {
	switch {
	case q.seen.Agent == Starting:
		return reason.Starting
	case q.seen.Agent == Blocked:
		return reason.Dialog
	case q.seen.Agent == Compacting:
		return reason.Compacting
	case q.seen.Editor == Unsettled:
		return reason.Redrawing
	case q.seen.Editor == Absent:
		return reason.Menu
	}
	return reason.None
}

// waitForEditor returns what keeps a prompt from being typed.
func (q *Queue) waitForEditor(prompt row.Row) reason.Code {
	switch why := q.waitForScreen(); {
	case why != reason.None:
		return why
	case q.seen.Editor == Draft:
		return reason.Draft
	case q.seen.Editor == Unreadable && prompt.Pace != row.Forced:
		return reason.NoSignal
	}
	return reason.None
}

// AgentTakes reports whether a prompt that has fired may still be typed.
func (q *Queue) AgentTakes(prompt row.Row) bool {
	// What the head lacks is no reason to stop, as that is the row after this one.
	turnHasCome := q.seen.Agent == Ready && q.hold == reason.None && q.pause == reason.None
	return q.waitForEditor(prompt) == reason.None && (prompt.Pace != row.InTurn || turnHasCome)
}

func (q *Queue) agentBusy() bool {
	switch q.seen.Agent {
	case Silent, Cut:
		return false
	case Ready:
		return q.flights.inTurn()
	case Background: // what a cancelled turn leaves running must not hide the pause
		return q.flights.inTurn() || q.pause == reason.None
	default:
		return true
	}
}

// working reports whether a turn or a command is under way.
func (q *Queue) working() bool {
	return q.agentBusy() || q.flights.underWay()
}

// busy reports whether a new line would have something to wait for.
func (q *Queue) busy() bool {
	usersCommand := q.options.NoAgent && q.shell == ShellTaken
	moving := !q.stopped() || q.waiting.head().Pace != row.InTurn
	return q.working() || usersCommand || (moving && !q.waiting.empty())
}

// captures reports whether a plain line would queue rather than go at once.
func (q *Queue) captures() bool {
	command := q.flights.find(row.Command, Saving, Running)
	queuedCommand := command != nil && command.Row.Pace == row.InTurn
	cannotGoAtOnce := q.seen.Agent == Compacting || queuedCommand
	return q.busy() && !q.onlyBackground() && (q.autoQueue || cannotGoAtOnce)
}

// onlyBackground reports whether nothing is under way but a job that the agent has left
// running, such as a dev server. That holds up rows that wait, but no new line.
func (q *Queue) onlyBackground() bool {
	ownRows := !q.waiting.empty() || q.flights.underWay()
	return q.seen.Agent == Background && !ownRows && !q.flights.first(row.Prompt, Running).Row.IsTask()
}
