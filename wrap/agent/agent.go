package agent

import (
	"strings"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/queue"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

const (
	// Agents report a state just before they draw it, and a turn that is
	// done may then show a menu. The screen is not believed until that frame.
	redrawWait = 200 * time.Millisecond
	// A frame that arrives in pieces looks for a moment as if it had no editor.
	absenceWait = 100 * time.Millisecond
	// After a resize, a busy agent may clear its screen long before it draws again.
	resizeWait = 1500 * time.Millisecond
	// An unfinished synchronized frame is given up on, as terminals do.
	frameWait = time.Second
	// An agent that has not reported by now, or by this long after its editor
	// appeared, is taken to be one that does not.
	startWait, reportWait = 30 * time.Second, 10 * time.Second
)

// An Agent follows one running agent. It is told what the agent writes and what
// the user types into it, and gives out events for the queue and keys to send.
type Agent struct {
	profile Profile
	clock   *deadline.Clock
	screen  *screen.Screen

	records  records
	reported bool
	turn     turn
	typing   typing
	delivery delivery

	watch watch
	jobs  jobs

	editor      Editor
	draft, hint string // the last that the editor showed of the user's text, and of its own

	editorSince             time.Time // without a break
	started, editorSeen     time.Time
	absentSince, emptySince time.Time
	dialogSince             time.Time
	resizedAt               time.Time
	frameSince              time.Time
	redrawDue               time.Time // a frame is expected, since then
	drawing                 bool      // there is output that Drew has not seen

	events []queue.Event
	keys   []byte
}

// New follows an agent that has just been started on s.
func New(p Profile, s *screen.Screen, clock *deadline.Clock) *Agent {
	return &Agent{profile: p, screen: s, clock: clock, started: clock.Now()}
}

// Profile returns what is known of the agent.
func (a *Agent) Profile() Profile { return a.profile }

// Drawing notes output that may change the screen.
func (a *Agent) Drawing() { a.drawing = true }

// Resized notes that the agent's terminal has changed size.
func (a *Agent) Resized() {
	a.resizedAt = a.clock.Now()
	a.expectRedraw()
}

// Repaints reports whether t starts a frame that takes for granted that no scroll region
// is set, although one may be.
func (a *Agent) Repaints(t *vt.Token) bool {
	cursor := a.screen.Cursor()
	return a.profile.leavesRegions && t.Kind == vt.CSI && t.Function() == vt.ED && t.Param(0, 0) == 2 && cursor.X == 0 && cursor.Y == 0
}

// expectRedraw distrusts the screen until the agent's next frame.
func (a *Agent) expectRedraw() { a.redrawDue, a.drawing = a.clock.Now(), false }

// Drew reads the screen after a batch of output.
func (a *Agent) Drew() {
	if a.screen.Modes().On(screen.Synchronized) {
		if a.frameSince.IsZero() {
			a.frameSince = a.clock.Now()
		}
		return
	}
	if a.drawing {
		a.drawing, a.frameSince, a.redrawDue, a.typing.drawn = false, time.Time{}, time.Time{}, true
		if a.profile.Known() {
			a.readEditor()
		}
	}
	a.look()
}

func (a *Agent) view() view { return view{a.screen, a.editor, a.records.tasks} }

func (a *Agent) readEditor() {
	now := a.clock.Now()
	if !a.editor.empty() {
		a.emptySince = now
	}
	if !a.editor.Showing {
		a.editorSince = now
	}
	a.editor = a.profile.readEditor(a.screen)
	a.dropHint()
	switch {
	case !a.editor.Showing && a.absentSince.IsZero():
		a.absentSince = now
	case a.editor.Showing:
		if a.absentSince = (time.Time{}); a.editorSeen.IsZero() {
			a.editorSeen = now
		}
		a.readJobs()
	}
}

// dropHint leaves out a suggestion of the agent's own, or the usage of a slash
// command, where no style tells so. That is text after the caret which nobody typed.
func (a *Agent) dropHint() {
	e, t := &a.editor, &a.typing
	if e.Lines == nil {
		return
	}
	if slashWord(e.Lines[0]) != "" && !e.AtStart && e.toCaret != nil && (a.Delivering() || !t.lost && t.text.Caret() == t.text.Len()) {
		e.Lines = e.toCaret
	}
	text := strings.Join(e.Lines, "\n")
	if e.AtStart && text != a.draft && (text == a.hint || !t.lost && t.text.Len() == 0 && !a.Delivering()) {
		a.hint, e.Lines = text, nil
	} else if !e.AtStart {
		a.draft = text
	}
}

// Advance acts on what has been seen. It returns the events for the queue, in
// order, and the bytes to write to the agent.
func (a *Agent) Advance() ([]queue.Event, []byte) {
	a.advanceWatch()
	a.advanceTyping()
	a.advanceDelivery()
	a.advanceTurn()
	events, keys := a.events, a.keys
	a.events, a.keys = nil, nil
	return events, keys
}

// State returns what the agent is doing.
func (a *Agent) State() queue.Agent {
	switch {
	case a.records.blocked():
		return queue.Blocked
	case a.starting():
		return queue.Starting
	case a.records.main.state == cleared:
		return queue.Silent
	case a.turn.running && a.records.main.state == lingering:
		return queue.Background
	case a.turn.running && compacts(a.turn.slash):
		return queue.Compacting
	case a.turn.running || !a.turn.submitted.IsZero():
		return queue.Working
	case a.jobsRunning():
		return queue.Background
	}
	return queue.Ready
}

func (a *Agent) starting() bool {
	return !a.reported && a.profile.Known() && (a.watch.state != cleared ||
		!a.clock.Over(a.started, startWait) && (a.editorSeen.IsZero() || !a.clock.Over(a.editorSeen, reportWait)))
}

// Editor returns what the agent's editor holds.
func (a *Agent) Editor() queue.Editor {
	switch {
	case !a.profile.Known() && (a.typing.lost || a.State() == queue.Silent || !a.screen.Modes().On(screen.BracketedPaste)):
		return queue.Unreadable
	case a.typing.unechoed || a.redrawing():
		return queue.Unsettled
	case !a.profile.Known(): // nothing has been typed since it last took a prompt
		return queue.Empty
	case !a.editor.Showing:
		return queue.Absent
	case a.editor.empty():
		return queue.Empty
	}
	return queue.Draft
}

func (a *Agent) redrawing() bool {
	if !a.absentSince.Before(a.resizedAt) && !a.absentSince.IsZero() && !a.clock.Over(a.resizedAt, resizeWait) && !a.records.blocked() {
		return true
	}
	return !a.clock.Over(a.redrawDue, redrawWait) || !a.clock.Over(a.frameSince, frameWait) ||
		!a.clock.Over(a.absentSince, absenceWait)
}

// Blank reports whether the agent is starting and has drawn nothing yet.
func (a *Agent) Blank() bool {
	if a.State() != queue.Starting || !a.editorSeen.IsZero() {
		return false
	}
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
		return a.dialogSince
	case a.Editor() == queue.Absent && !a.Blank():
		return a.absentSince
	}
	return time.Time{}
}
