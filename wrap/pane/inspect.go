package pane

import (
	"time"

	"lineup/internal/lib/program"
	"lineup/wrap/effect"
)

// Nothing announces that a program has changed its terminal's mode or begun to read, so
// the terminal is inspected on request.
type inspection struct {
	askedAt time.Time // of the request under way, if there is one
	last    Inspection
}

// An Inspection is the state of a child's terminal, no earlier than At.
type Inspection struct {
	program.TerminalState
	At time.Time
}

// Inspect asks for the terminal's state, unless a request is under way.
func (p *Pane) Inspect() {
	if p.Inspecting() || !p.Running() {
		return
	}
	now := p.set.clock.Now()
	if p.remote.stage == remoteRunning { // nothing of that terminal can be seen from here
		p.inspection.last = Inspection{At: now}
		return
	}
	p.inspection.askedAt = now
	p.set.out.Add(effect.Inspect{ID: p.id})
}

// Inspecting reports whether a request is under way.
func (p *Pane) Inspecting() bool { return !p.inspection.askedAt.IsZero() }

// Inspection returns the last answer.
func (p *Pane) Inspection() Inspection { return p.inspection.last }

// Inspected takes the answer to an effect.Inspect.
func (s *Set) Inspected(id effect.ChildID, state program.TerminalState) {
	p := s.withChild(id)
	if p == nil {
		return
	}
	linkPassesKeysOn := p.remote.stage != notRemote && state.Raw
	if linkPassesKeysOn {
		state = program.TerminalState{}
	}
	p.inspection = inspection{last: Inspection{TerminalState: state, At: p.inspection.askedAt}}
}
