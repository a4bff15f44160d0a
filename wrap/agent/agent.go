// Package agent follows one running coding agent. It is told what the agent writes and
// what the user types into it. It gives out events for the queue, and keys to send.
//
// Each part of an Agent has a file, and named states:
//
//	sight      what the screen shows of the editor, and whether to believe it yet
//	records    the agent's status reports
//	watch      what stands in for reports, for an agent that sends none
//	turn       the work on one prompt, and how it ended
//	jobs       work that goes on after the turn
//	typing     what the user has typed, which the screen shows late
//	delivery   a prompt that lineup is typing
//
// What differs between agents is in package profile.
package agent

import (
	"time"

	"lineup/internal/lib/deadline"
	"lineup/queue"
	"lineup/wrap/agent/profile"
	"lineup/wrap/screen"
)

// An agent is taken to be one that does not report if it has not done so within
// startWait of its launch, or within reportWait of its editor appearing.
const (
	startWait  = 30 * time.Second
	reportWait = 10 * time.Second
)

// An Agent follows one running agent.
type Agent struct {
	// profile is the usual one, or a variant of it.
	profile   profile.Profile
	usual     profile.Profile
	screen    *screen.Screen
	clock     *deadline.Clock
	startedAt time.Time

	sight    sight
	records  records
	watch    watch
	turn     turn
	jobs     jobs
	typing   typing
	delivery delivery
	sideChat sideChat

	errorMessage string

	// events and keys wait for the next Advance.
	events []queue.Event
	keys   []byte
}

// New follows an agent that has just been started on s.
func New(p profile.Profile, s *screen.Screen, clock *deadline.Clock) *Agent {
	return &Agent{profile: p, usual: p, screen: s, clock: clock, startedAt: clock.Now()}
}

// Profile returns what is known of the agent.
func (a *Agent) Profile() profile.Profile {
	return a.profile
}

// Advance acts on what has been seen. It returns the events for the queue, in
// order, and the bytes to write to the agent.
func (a *Agent) Advance() ([]queue.Event, []byte) {
	a.advanceWatch()
	a.advanceSideChat()
	a.advanceTyping()
	a.advanceDelivery()
	a.advanceTurn()

	events := a.events
	keys := a.keys
	a.events = nil
	a.keys = nil
	return events, keys
}

func (a *Agent) emit(event queue.Event) {
	a.events = append(a.events, event)
}

func (a *Agent) send(keys string) {
	a.keys = append(a.keys, keys...)
}

// State returns what the agent is doing.
func (a *Agent) State() queue.Agent {
	switch {
	case a.records.blocked():
		return queue.Blocked
	case a.starting():
		return queue.Starting
	case a.records.main.state == profile.Cleared && !a.startingAfresh():
		return queue.Silent
	case a.lingering(), a.turn.phase == awaitingJobs && a.jobsRunning():
		return queue.Background
	case a.turn.phase == running && compacts(a.turn.command):
		return queue.Compacting
	case a.turn.phase != betweenTurns:
		return queue.Working
	case a.jobsRunning():
		return queue.Background
	default:
		return queue.Ready
	}
}

// startingAfresh reports whether a command such as /clear is under way. Some agents clear
// their status meanwhile.
func (a *Agent) startingAfresh() bool {
	return a.records.everReported && a.turn.phase == submitted && StartsAfresh(a.turn.command)
}

// starting reports whether the agent's first report is still expected.
func (a *Agent) starting() bool {
	switch {
	case a.records.everReported || !a.profile.Known():
		return false
	case a.watch.state != profile.Cleared:
		return true
	case a.clock.ElapsedOrWake(a.startedAt, startWait):
		return false
	default:
		return !a.sight.everShown() || !a.clock.ElapsedOrWake(a.sight.firstShownAt, reportWait)
	}
}

// Editor returns what the agent's editor holds.
func (a *Agent) Editor() queue.Editor {
	known := a.profile.Known()
	switch {
	case !known && !a.surelyEmpty():
		return queue.Unreadable
	case a.typing.awaitsEcho() || a.redrawing():
		return queue.Unsettled
	case !known:
		return queue.Empty
	case !a.sight.editor.Showing:
		return queue.Absent
	case !a.sight.editor.Empty():
		return queue.Draft
	case a.mayStillReadPrompt():
		return queue.Unsettled
	default:
		return queue.Empty
	}
}

// surelyEmpty reports whether a program whose editor cannot be read is safe to type
// into: it reports its state, takes pastes, and has had no key since its last prompt.
func (a *Agent) surelyEmpty() bool {
	return a.typing.unread == untouched && a.State() != queue.Silent && a.screen.Modes().On(screen.BracketedPaste)
}

// Blank reports whether the agent is starting and has drawn nothing yet.
func (a *Agent) Blank() bool {
	if a.State() != queue.Starting || a.sight.everShown() {
		return false
	}
	return a.screenIsBlank()
}

func (a *Agent) screenIsBlank() bool {
	_, rows := a.screen.Size()
	for y := range rows {
		if a.screen.Text(y) != "" {
			return false
		}
	}
	return true
}

// DialogSince returns when the open dialog or menu appeared, or the zero time.
func (a *Agent) DialogSince() time.Time {
	switch {
	case a.records.blocked():
		return a.records.blockedSince
	case a.Editor() == queue.Absent && !a.Blank():
		return a.sight.since
	default:
		return time.Time{}
	}
}
