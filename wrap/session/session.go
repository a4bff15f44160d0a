// Package session routes events between lineup's parts.
//
// The caller sets the time with At, reports what happened, and then carries out
// the Effects. Every event ends the same way:
//
//	output ─▶ display ─▶ agent, shell ─▶ queue ─▶ rows fire
//	keys ───▶ backlog ─▶ router ───────▶ panel or program
//	then the view is chosen, the panel laid out, and the frame drawn
//
// Keys are routed one at a time with all of that in between, so each sees what
// the one before it did.
package session

import (
	"time"

	"lineup/intercept"
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/deadline"
	"lineup/prompt"
	"lineup/queue"
	"lineup/shellhooks"
	"lineup/wrap/agent"
	"lineup/wrap/display"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// Options are what a session starts with.
type Options struct {
	Profile   agent.Profile
	HideTitle bool
	// Dir is where the agent works, and ShellDir where a shell starts.
	Dir, ShellDir string
	Shell         shellhooks.Shell
	// Nonce is a secret, which keeps output from passing for the shell's marks.
	Nonce  string
	Queue  queue.Options
	Keymap *keymap.Map
	Theme  prompt.Theme
	// MaxHeight bounds the panel. With HidePanel, it shows only while it is open.
	MaxHeight int
	HidePanel bool
	// JobControl is set if there is a shell to come back from Ctrl-Z with.
	JobControl bool
	// Trace asks for a debug log.
	Trace bool
	// Mode tells how a child's terminal treats keys. Nothing announces a change.
	Mode func(ChildID) Mode
}

// A Mode is how a child's terminal treats keys.
type Mode struct{ Hidden, Raw, Signals, Leader bool }

// A ChildID names a process on a terminal of its own.
type ChildID int

// Agent is the child that a session starts with.
const Agent ChildID = 1

// A pane is one child's output and what that has drawn.
type pane struct {
	id       ChildID
	screen   *screen.Screen
	scanner  vt.Scanner
	outputAt time.Time
}

// A Session is lineup's whole state.
type Session struct {
	options Options
	clock   deadline.Clock
	display *display.Display
	router  *intercept.Router

	conv   *conversation
	shell  shell
	editor *pane // the user's own, while it edits the input
	lastID ChildID

	keyboard keyboard
	view     view
	layout   layout
	status   prompt.Status
	changed  bool // the panel may look different for some other reason than status
	end      ending

	actions []Action
}

// New starts a session on a terminal of the given size. The agent is to be
// started at ChildSize.
func New(options Options, cols, rows int, now time.Time) *Session {
	s := &Session{options: options, lastID: Agent, changed: true}
	s.clock.Set(now)
	s.router = intercept.NewRouter(options.Keymap, &s.clock)
	s.layout = layout{window: size{cols, rows}, drawn: size{cols, rows}, height: s.leastHeight(rows)}
	s.conv = s.newConversation(&pane{id: Agent, screen: screen.New(s.ChildSize())})
	s.display = display.New(cols, rows, s.layout.height, s.conv.screen)
	return s
}

// At sets the time of the events that follow.
func (s *Session) At(now time.Time) { s.clock.Set(now) }

// Tick says that the time which Effects asked for has come.
func (s *Session) Tick() { s.changed = true }

// Output takes what a child has written.
func (s *Session) Output(id ChildID, p []byte) {
	switch {
	case s.end.begun():
	case id == s.conv.id:
		s.relay(s.conv.pane, p, s.agentToken)
		s.conv.agent.Drew()
	case s.shell.pane != nil && id == s.shell.id:
		s.relay(s.shell.pane, p, s.shellToken)
	case s.editor != nil && id == s.editor.id:
		s.relay(s.editor, p, func(*vt.Token) bool { return true })
	}
}

// relay gives the display those of a child's tokens that are not for lineup alone.
func (s *Session) relay(from *pane, p []byte, shows func(*vt.Token) bool) {
	from.outputAt = s.clock.Now()
	from.scanner.Feed(p)
	for t := from.scanner.Next(); t != nil; t = from.scanner.Next() {
		if !shows(t) {
			continue
		}
		if answer := s.display.Output(from.screen, t, from.scanner.InString()); answer != "" {
			s.send(from.id, answer)
		}
	}
}

// Exited says that a child has ended, after the last of its output.
func (s *Session) Exited(id ChildID, status int) {
	s.changed = true
	if id == s.conv.id {
		s.finish(status)
	} else if s.shell.pane != nil && id == s.shell.id && !s.end.begun() {
		s.shellExited(status)
	}
}

// Effects acts on the events since the last call. The result is valid until the
// next event.
func (s *Session) Effects() Effects {
	s.take(s.keyboard.reader.Expire(&s.clock))
	if s.end.begun() {
		s.awaitEnd()
	} else if !s.view.suspended {
		for s.advance(); s.routeKey(); {
			s.advance()
		}
		s.draw()
	}
	actions := s.actions
	s.actions = s.actions[:0]
	return Effects{Terminal: s.display.Flush(), Actions: actions, Wake: s.clock.Wake()}
}

// advance lets every part catch up with the others.
func (s *Session) advance() {
	for s.advanceConversation() || s.advanceShell() {
		s.changed = true
	}
	s.conv.panel.Sync()
	s.chooseView()
}

func (s *Session) act(a Action) { s.actions = append(s.actions, a) }

func (s *Session) send(to ChildID, bytes string) {
	if bytes != "" {
		s.act(Send{to, bytes})
	}
}

// press sends a key as a terminal with the child's own modes would have.
func (s *Session) press(to *pane, k keys.Key) {
	if k.Kind == keys.Paste && !to.screen.Modes().On(screen.BracketedPaste) {
		k.Raw = k.Text
	}
	s.send(to.id, k.Raw)
}

// hiddenPane returns a pane for a child that starts off screen.
func (s *Session) hiddenPane() *pane {
	s.lastID++
	p := &pane{id: s.lastID, screen: screen.New(s.ChildSize())}
	p.screen.Hide()
	return p
}

func (s *Session) panes() []*pane {
	all := []*pane{s.conv.pane}
	for _, p := range []*pane{s.shell.pane, s.editor} {
		if p != nil {
			all = append(all, p)
		}
	}
	return all
}
