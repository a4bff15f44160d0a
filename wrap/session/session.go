// Package session routes events between lineup's parts.
//
// The caller sets the time with At, reports what happened, and then carries out
// the Effects. Every event ends the same way:
//
//	output ───▶ display ─▶ agent, shell ─▶ queue ─▶ saved ─▶ rows are sent
//	keys ─────▶ backlog ─▶ router ───────▶ panel or program
//	requests ─▶ approval ────────────────▶ queue ─▶ saved ─▶ reply
//	then the view is chosen, the panel laid out, and the frame drawn
//
// Keys are routed one at a time with all of that in between, so each sees what
// the one before it did.
package session

import (
	"slices"
	"time"

	"lineup/internal/lib/deadline"
	"lineup/prompt"
	"lineup/wrap/display"
)

// A Session is lineup's whole state.
type Session struct {
	options Options
	clock   deadline.Clock
	display *display.Display

	// convs starts with the agent that lineup runs or, in a wrapped shell, with
	// that shell's own queue. conv is the one on screen.
	convs      []*conversation
	conv       *conversation
	lastNumber int
	panes      []*pane
	lastID     ChildID
	editor     *pane // the user's own, while it edits the input
	link       linkState

	keyboard keyboard
	view     view
	layout   layout
	storage  storage
	clients  clients
	outward  outward
	status   prompt.Status
	changed  bool // the panel may look different for some other reason than status
	end      ending

	inspections int // those not yet answered
	actions     []Action
}

// New starts a session on a terminal of the given size. Its first Effects start
// the agent or the shell.
func New(options Options, cols, rows int, now time.Time) *Session {
	s := &Session{options: options, changed: true}
	s.clock.Set(now)
	s.layout = layout{window: size{cols, rows}, drawn: size{cols, rows}}
	if options.Agent != nil {
		s.layout.height = s.statusRows(rows)
	}
	s.conv = s.begin()
	first := s.viewed().screen
	first.TakeBacklog()
	s.display = display.New(cols, rows, s.layout.height, first, options.Terminal.Name, options.Terminal.Lift)
	return s
}

// At sets the time of the events that follow.
func (s *Session) At(now time.Time) { s.clock.Set(now) }

// Tick says that the time which Effects asked for has come.
func (s *Session) Tick() { s.changed = true }

// Effects acts on the events since the last call. The result is valid until the
// next event.
func (s *Session) Effects() Effects {
	s.take(s.keyboard.reader.Expire(&s.clock))
	if !s.end.begun() && !s.view.suspended {
		for s.advance(); !s.end.begun() && s.routeKey(); {
			s.advance()
		}
		s.settle()
	}
	if s.end.begun() {
		s.awaitEnd()
	}
	actions := s.actions
	s.actions = s.actions[:0]
	return Effects{Terminal: s.display.Flush(), Actions: actions, Wake: s.clock.Wake()}
}

// settle shows the state once it is saved, and only then takes more requests, so
// that however many come, what is shown is never ahead of the disk.
func (s *Session) settle() {
	if s.save(); s.end.begun() || !s.saved() {
		return
	}
	s.draw()
	s.reply()
	s.announce()
	if !s.end.begun() && s.serve() {
		s.advance()
		s.settle()
	}
}

// advance lets every part catch up with the others.
func (s *Session) advance() {
	for moved := true; moved && !s.end.begun(); s.changed = s.changed || moved {
		moved = false
		for i := range len(s.convs) { // starting after the last to use the shell, so that they take turns
			c := s.convs[(i+s.view.turn)%len(s.convs)]
			if moved = s.advanceShell(c) || s.advanceConversation(c); moved {
				break
			}
		}
	}
	if !s.end.begun() {
		s.conv.panel.Sync()
		s.chooseView()
	}
}

func (s *Session) act(a Action) { s.actions = append(s.actions, a) }

func (s *Session) wrapsShell() bool { return s.options.Agent == nil }

func (s *Session) numbered(number int) *conversation {
	if i := slices.IndexFunc(s.convs, func(c *conversation) bool { return c.number == number }); i >= 0 {
		return s.convs[i]
	}
	return nil
}
