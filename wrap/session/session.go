// Package session joins the engine and the UI, and is all that package wrap talks to.
//
// The caller sets the time with At, reports one thing that has happened, and then carries
// out the Effects. Every event ends the same way:
//
//	output ───▶ pane ─▶ agent, shell ─▶ queue ─▶ saved ─▶ rows are sent
//	keys ─────▶ router ─▶ program, or panel ─▶ command ─▶ queue
//	requests ─▶ approval ────────────────────▶ command ─▶ queue ─▶ saved ─▶ reply
//	then the view is chosen, the panel laid out, and the frame drawn
//
// Keys are routed one at a time with all of that in between, so each sees what the one
// before it did.
package session

import (
	"log/slog"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/internal/lib/program"
	"lineup/prompt"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
	"lineup/wrap/pane"
	"lineup/wrap/report"
	"lineup/wrap/ui"
)

// replyWait bounds the wait at exit for the terminal's answer to a query of lineup's own.
const replyWait = 200 * time.Millisecond

// Options are what a session starts with.
type Options struct {
	Engine engine.Options
	UI     ui.Options
	// Link, if set, is the way to the machine that the agents and shells run on.
	Link *pane.Link
	// Unattended prints lines of text in place of the UI, for where there is no terminal.
	Unattended bool
	// Debug, if set, gets lineup's decisions.
	Debug *slog.Logger
}

// A Session is lineup's whole state.
type Session struct {
	clock  deadline.Clock
	out    effect.List
	panes  *pane.Set
	engine *engine.Engine
	front  front
	// ui is the front, unless the session is unattended. No event of a terminal comes then.
	ui *ui.UI

	exitWhenDone bool
	closedAt     time.Time // when the terminal was given back for good
}

// New starts a session on a terminal of the given size. Its first Effects start the agent
// or the shell.
func New(o Options, cols, rows int, now time.Time) *Session {
	if o.Debug == nil {
		o.Debug = slog.New(slog.DiscardHandler)
	}
	o.Engine.Debug = o.Debug
	o.Engine.Describe = prompt.Describe
	o.UI.Debug = o.Debug

	s := &Session{exitWhenDone: o.Engine.ExitWhenDone}
	s.clock.Set(now)
	if o.Unattended {
		s.startEngine(o, report.Cols, report.Rows)
		s.front = report.New(s.engine, o.UI.Notifier == ui.ByCommand, &s.clock, &s.out)
		return s
	}
	s.startEngine(o, cols, o.UI.ChildRows(rows, o.Engine.Agent == nil))
	s.ui = ui.New(o.UI, s.engine, s.panes, cols, rows, &s.clock, &s.out)
	s.front = s.ui
	return s
}

func (s *Session) startEngine(o Options, cols, rows int) {
	s.panes = pane.NewSet(pane.Options{Link: o.Link, Nonce: o.Engine.Nonce, Cols: cols, Rows: rows}, &s.clock, &s.out)
	s.engine = engine.New(o.Engine, s.panes, &s.clock, &s.out)
}

func (s *Session) attended() bool { return s.ui != nil }

// At sets the time of the event that follows.
func (s *Session) At(now time.Time) { s.clock.Set(now) }

// Effects acts on the last event. The result is valid until the next.
func (s *Session) Effects() effect.Batch {
	s.advance()
	if s.attended() {
		s.routeKeys()
	}
	for s.running() && s.settle() {
		s.advance()
	}
	if s.engine.Ended() {
		s.finish()
	}
	return effect.Batch{Terminal: s.front.Output(), Actions: s.out.Take(), Wake: s.clock.Wake()}
}

func (s *Session) running() bool {
	suspended := s.attended() && s.ui.Suspended()
	return !s.engine.Ended() && !suspended
}

func (s *Session) routeKeys() {
	s.ui.ExpireInput()
	for s.running() && s.ui.RouteKey() {
		s.advance()
	}
}

// advance lets the engine and the UI catch up with each other.
func (s *Session) advance() {
	for again := true; again && s.running(); {
		s.front.Inform()
		s.engine.Advance()
		again = s.running() && s.front.Advance()
	}
}

// settle shows the state once it is saved, and only then takes more requests. It reports
// whether there were any.
func (s *Session) settle() bool {
	if saved := s.engine.Settle(); !saved {
		return false
	}
	s.front.Present()
	if s.exitWhenDone && !s.engine.Ended() && !s.front.UserBusy() {
		s.engine.EndIfDone()
	}
	return !s.engine.Ended() && s.engine.Serve()
}

// finish gives the terminal back, and exits once that has nothing more to say.
func (s *Session) finish() {
	if s.closedAt.IsZero() {
		s.closedAt = s.clock.Now()
		s.front.Close()
	}
	awaitsReply := s.attended() && s.ui.AwaitsReply()
	if !awaitsReply || s.clock.ElapsedOrWake(s.closedAt, replyWait) {
		s.out.Add(effect.Exit{Status: s.engine.Ending().Status})
	}
}

// Tick says that the time which Effects asked for has come.
func (s *Session) Tick() {}

// Input takes what the terminal has sent.
func (s *Session) Input(bytes []byte) { s.ui.Input(bytes) }

// Resized takes the terminal's new size.
func (s *Session) Resized(cols, rows int) { s.ui.Resized(cols, rows) }

// ChildSize returns the size of every child's terminal.
func (s *Session) ChildSize() (cols, rows int) { return s.panes.Size() }

// Suspend gives the terminal back, as Ctrl-Z does.
func (s *Session) Suspend() {
	if !s.engine.Ended() {
		s.ui.Suspend()
	}
}

// Continued takes the terminal again after a Suspend.
func (s *Session) Continued(cols, rows int) {
	if !s.engine.Ended() {
		s.ui.Continued(cols, rows)
	}
}

// Started takes the process ID of a child.
func (s *Session) Started(id effect.ChildID, process int) { s.panes.Started(id, process) }

// Output takes what a child has written.
func (s *Session) Output(id effect.ChildID, bytes []byte) {
	if !s.engine.Ended() {
		s.panes.Output(id, bytes)
	}
}

// Inspected takes the state of a child's terminal.
func (s *Session) Inspected(id effect.ChildID, state program.TerminalState) {
	s.panes.Inspected(id, state)
}

// Exited says that a child has ended, after the last of its output.
func (s *Session) Exited(id effect.ChildID, status int) {
	if s.engine.Ended() {
		return
	}
	if s.attended() {
		s.ui.BeforeExit(id)
	}
	s.panes.Exited(id, status)
}

// Edited takes the text that the user's editor left, or why there is none.
func (s *Session) Edited(text string, err error) { s.ui.Edited(text, err) }

// Listed takes the names in a directory. Those of directories end in a slash.
func (s *Session) Listed(names []string) { s.ui.Listed(names) }

// Failed shows why something that the session asked for went wrong.
func (s *Session) Failed(err error) { s.front.Warn(err) }

// Saved says that the store has done its jobs up to serial, or why it could not.
func (s *Session) Saved(serial int, err error) { s.engine.Saved(serial, err) }

// Recalled takes the answer to a job's Recall.
func (s *Session) Recalled(job api.Job, left api.Leftover, err error) {
	s.engine.Recalled(job, left, err)
}

// Recorded takes the answer to an effect.Record.
func (s *Session) Recorded(record effect.Record, command string, err error) {
	s.engine.Recorded(record, command, err)
}

// Captured takes a snapshot of a work tree, or why there is none.
func (s *Session) Captured(request effect.Capture, capture api.Capture, err error) {
	s.engine.Captured(request, capture, err)
}

// Compared takes what has changed between two snapshots, or why that is not known.
func (s *Session) Compared(request effect.Compare, changes outcome.Changes, err error) {
	s.engine.Compared(request, changes, err)
}

// Expanded takes the rows of a named sequence, or why it has none.
func (s *Session) Expanded(request effect.Expand, rows []row.Row, err error) {
	s.engine.Expanded(request, rows, err)
}

// SequencesListed takes the names of the sequences.
func (s *Session) SequencesListed(request effect.ListSequences, names []string) {
	s.engine.SequencesListed(request, names)
}

// Request takes a subcommand's request. A Reply will follow.
func (s *Session) Request(ticket effect.Ticket, request api.Request, lineage []engine.Ancestor) {
	s.engine.Request(ticket, request, lineage)
}

// Gone says that a subcommand has hung up.
func (s *Session) Gone(ticket effect.Ticket) { s.engine.Gone(ticket) }

// Quit ends the session with a status, whatever its children are doing.
func (s *Session) Quit(status int) {
	if s.attended() {
		s.ui.BeforeQuit()
	}
	s.engine.End(engine.Ending{Status: status})
}

// Summary returns what the user should be told once the session is over.
func (s *Session) Summary() engine.Summary { return s.engine.Summary() }

// Foreground returns the child that matters most, if lineup can no longer serve all.
func (s *Session) Foreground() effect.ChildID {
	if !s.attended() {
		return 0 // nobody could use a relay
	}
	return s.ui.Foreground()
}

// ReturnKeys returns what withdraws lineup's own request for extended keys, if it has made
// one. It is for after a panic.
func (s *Session) ReturnKeys() string {
	if !s.attended() {
		return ""
	}
	return s.ui.ReturnKeys()
}

// Salvage returns the actions that a panic has cut off, with the saving of whatever has
// changed since.
func (s *Session) Salvage() []effect.Action {
	s.engine.Salvage()
	return s.out.Take()
}
