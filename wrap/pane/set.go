package pane

import (
	"slices"

	"lineup/internal/lib/deadline"
	"lineup/wrap/effect"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// A Sink applies output to a shadow screen, and shows it if that screen is visible.
type Sink interface {
	// Run takes as much of output as is plain, and returns how much that was.
	Run(s *screen.Screen, output []byte) int
	// Output takes one token, and returns the answer to send back, if there is one.
	Output(s *screen.Screen, t *vt.Token, inString bool) (answer string)
}

// Options are what a Set starts with.
type Options struct {
	// Link, if set, is the way to the machine that the children run on.
	Link *Link
	// Nonce is a secret, which keeps output from passing for lineup's marks.
	Nonce      string
	Cols, Rows int
}

// A Set is all of one lineup's panes. They are all of one size.
type Set struct {
	clock *deadline.Clock
	out   *effect.List
	sink  Sink

	cols, rows int
	panes      []*Pane
	lastID     effect.ChildID
	released   []*Pane

	link      *Link
	linkState linkState
	nonce     string
}

// NewSet returns an empty set. Its output is Unseen until SetSink.
func NewSet(o Options, clock *deadline.Clock, out *effect.List) *Set {
	return &Set{clock: clock, out: out, sink: &Unseen{}, cols: o.Cols, rows: o.Rows, link: o.Link, nonce: o.Nonce}
}

// SetSink says where output goes.
func (s *Set) SetSink(sink Sink) { s.sink = sink }

// New returns a pane that has no child and is off screen.
func (s *Set) New() *Pane {
	p := &Pane{set: s, Screen: screen.New(s.cols, s.rows)}
	p.Screen.Hide()
	s.panes = append(s.panes, p)
	return p
}

// Close ends a pane's child, and forgets the pane.
func (p *Pane) Close() {
	p.HangUp()
	p.set.panes = slices.DeleteFunc(p.set.panes, func(other *Pane) bool { return other == p })
}

// Size returns the size of every pane.
func (s *Set) Size() (cols, rows int) { return s.cols, s.rows }

// Resize changes the size of every pane. fit gives a screen that size. The children are
// told by an effect.Resize.
func (s *Set) Resize(cols, rows int, fit func(*screen.Screen)) {
	s.cols = cols
	s.rows = rows
	for _, p := range s.panes {
		fit(p.Screen)
	}
}

// Release declares the rows above the cursor finished. They belong in the scrollback of
// the user's terminal, even if the pane is off screen.
func (p *Pane) Release() {
	p.Screen.Settle()
	if !slices.Contains(p.set.released, p) {
		p.set.released = append(p.set.released, p)
	}
}

// TakeReleased returns the panes that have released rows since it was last called.
func (s *Set) TakeReleased() []*Pane {
	released := s.released
	s.released = nil
	return released
}

// WithScreen returns the pane that a shadow screen belongs to, or nil.
func (s *Set) WithScreen(shadow *screen.Screen) *Pane {
	for _, p := range s.panes {
		if p.Screen == shadow {
			return p
		}
	}
	return nil
}

func (s *Set) withChild(id effect.ChildID) *Pane {
	for _, p := range s.panes {
		if p.id == id {
			return p
		}
	}
	return nil
}

// Started takes the process ID of a child on this machine.
func (s *Set) Started(id effect.ChildID, process int) {
	if p := s.withChild(id); p != nil && s.link == nil {
		p.process = process
	}
}

// Output takes what a child has written.
func (s *Set) Output(id effect.ChildID, bytes []byte) {
	if p := s.withChild(id); p != nil {
		p.output(bytes)
	}
}

// Exited says that a child has ended, after the last of its output.
func (s *Set) Exited(id effect.ChildID, status int) {
	p := s.withChild(id)
	if p == nil {
		return
	}
	lostLink := p.remote.stage == remoteRunning
	p.id = 0
	p.remote = remoteChild{}
	switch {
	case lostLink:
		s.loseLink()
	case p.owner != nil:
		p.owner.Exited(status)
	}
}
