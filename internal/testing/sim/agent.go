package sim

import (
	"lineup/internal/demo"
	"lineup/internal/lib/deadline"
	"lineup/internal/lib/program"
	"lineup/wrap/effect"
)

// An Agent is a running demo agent.
type Agent struct {
	*demo.Agent
	ID effect.ChildID
	// Input is all that has been written to it.
	Input string

	world *World
	clock deadline.Clock
}

func (w *World) newAgent(id effect.ChildID) *Agent {
	a := &Agent{ID: id, world: w}
	cols, rows := w.core.ChildSize()
	a.Agent = demo.New(cols, rows, &a.clock)
	w.Agent = a
	w.agents = append(w.agents, a)
	w.after(0, func() { a.run("") })
	return a
}

func (a *Agent) read(keys string) {
	a.Input += keys
	a.world.after(a.world.AgentLag, func() { a.run(keys) })
}

func (a *Agent) inspect() program.TerminalState { return program.TerminalState{Raw: true} }

func (a *Agent) resize() {
	a.Resize(a.world.core.ChildSize())
	a.world.after(0, func() { a.run("") })
}

func (a *Agent) run(keys string) {
	w := a.world
	a.clock.Set(w.Now)
	had := len(a.Prompts)
	output := a.Advance([]byte(keys))
	for _, prompt := range a.Prompts[had:] {
		w.Journal = append(w.Journal, "> "+prompt)
	}
	w.Step(func() { w.core.Output(a.ID, output) })
	if a.Exited() {
		w.Step(func() { w.core.Exited(a.ID, 0) })
	}
}
