// Package sim runs lineup's pure core in simulated time. It carries out effects as package
// wrap would, with the demo agent, a shell that only speaks the hooks' marks, a store that
// only remembers, and a link that can be cut.
package sim

import (
	"slices"
	"time"

	"lineup/internal/lib/program"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

// Nonce is the one that the simulated shell and link use.
const Nonce = "n"

// Project is the directory in which everything starts.
const Project = "/project"

// Epoch is when a simulation starts.
var Epoch = time.Date(2030, 1, 1, 9, 0, 0, 0, time.UTC)

// A Core is what is being tested: a session, or an engine with a little glue.
type Core interface {
	At(now time.Time)
	Effects() effect.Batch
	ChildSize() (cols, rows int)
	Started(id effect.ChildID, process int)
	Output(id effect.ChildID, bytes []byte)
	Inspected(id effect.ChildID, state program.TerminalState)
	Exited(id effect.ChildID, status int)
	Saved(serial int, err error)
}

// A World is everything around a Core.
type World struct {
	Now time.Time
	// Wake is when the core has asked for its next tick.
	Wake time.Time

	// Agent and Shell are the last of each to have started.
	Agent *Agent
	Shell *Shell
	// AgentDir is where agents are found to work. If it is empty, the search fails.
	AgentDir string
	// HungSearches is how many of the next searches for it never end.
	HungSearches int
	// AgentLag is how long agents take to read each write.
	AgentLag time.Duration
	// DiskHangs keeps the store from answering.
	DiskHangs bool
	// Terminal, if set, gets what is written for the user's terminal.
	Terminal func([]byte)

	// Journal has "> prompt" and "$ command", as each begins.
	Journal []string
	Jobs    []api.Job
	Replies []effect.Reply
	Notices []string
	Stalls  int
	// Suspensions counts the times that lineup has stopped itself.
	Suspensions int
	// Asked counts the directories and editors that have been asked for. They never answer.
	Asked int
	// Copies and Finds are the requests about images, which a test answers itself.
	Copies []effect.CopyImages
	Finds  []effect.FindImage
	// Captures and Comparisons are the requests about snapshots, likewise.
	Captures    []effect.Capture
	Comparisons []effect.Compare
	Exit        *effect.Exit

	core     Core
	children map[effect.ChildID]child
	agents   []*Agent
	due      []event
}

// A child is a simulated program.
type child interface {
	read(keys string)
	inspect() program.TerminalState
}

type event struct {
	at time.Time
	do func()
}

// New returns a world around a core that was made at Epoch.
func New(core Core) *World {
	return &World{Now: Epoch, AgentDir: Project, core: core, children: map[effect.ChildID]child{}}
}

// Step reports one event to the core, and carries out its effects.
func (w *World) Step(report func()) {
	if w.Exit != nil {
		return
	}
	w.core.At(w.Now)
	report()
	batch := w.core.Effects()
	sooner := !batch.Wake.IsZero() && batch.Wake.Before(w.Wake)
	if sooner || !w.Wake.After(w.Now) {
		w.Wake = batch.Wake
	}
	if w.Terminal != nil {
		w.Terminal(batch.Terminal)
	}
	for _, action := range batch.Actions {
		w.perform(action)
	}
}

// Soon is Step, after the events that are already due.
func (w *World) Soon(report func()) { w.after(0, func() { w.Step(report) }) }

func (w *World) after(delay time.Duration, do func()) {
	at := w.Now.Add(delay)
	i := slices.IndexFunc(w.due, func(e event) bool { return e.at.After(at) })
	if i < 0 {
		i = len(w.due)
	}
	w.due = slices.Insert(w.due, i, event{at, do})
}

// Pass lets time go by.
func (w *World) Pass(d time.Duration) { w.PassUntil(d, func() bool { return false }) }

// PassUntil is Pass that checks a condition between any two events, and stops once it holds.
func (w *World) PassUntil(limit time.Duration, holds func() bool) (held bool) {
	end := w.Now.Add(limit)
	for !holds() {
		if w.Exit != nil {
			return false
		}
		next := w.next()
		if next.do == nil || next.at.After(end) {
			w.Now = end
			return false
		}
		w.Now = next.at
		next.do()
	}
	return true
}

// next returns the earliest thing that is to happen.
func (w *World) next() event {
	var first event
	consider := func(at time.Time, do func()) {
		if !at.IsZero() && (first.do == nil || at.Before(first.at)) {
			first = event{at, do}
		}
	}
	if len(w.due) > 0 {
		consider(w.due[0].at, func() {
			due := w.due[0]
			w.due = w.due[1:]
			due.do()
		})
	}
	for _, a := range w.agents {
		consider(a.clock.Wake(), func() { a.run("") })
	}
	consider(w.Wake, func() { w.Step(func() {}) })
	return first
}

func (w *World) perform(action effect.Action) {
	switch a := action.(type) {
	case effect.Start:
		w.start(a)
	case effect.Send:
		if c := w.children[a.To]; c != nil {
			c.read(a.Bytes)
		}
	case effect.Inspect:
		w.Soon(func() { w.core.Inspected(a.ID, w.inspect(a.ID)) })
	case effect.HangUp:
		delete(w.children, a.ID)
	case effect.Resize:
		for _, each := range w.agents {
			each.resize()
		}
	case effect.Store:
		w.Jobs = append(w.Jobs, a.Job)
		if !w.DiskHangs {
			w.Soon(func() { w.core.Saved(a.Serial, nil) })
		}
	case effect.SavingStalled:
		w.Stalls++
	case effect.Suspend:
		w.Suspensions++
	case effect.ListDir, effect.StartEditor:
		w.Asked++
	case effect.CopyImages:
		w.Copies = append(w.Copies, a)
	case effect.Capture:
		w.Captures = append(w.Captures, a)
	case effect.Compare:
		w.Comparisons = append(w.Comparisons, a)
	case effect.FindImage:
		w.Finds = append(w.Finds, a)
	case effect.Reply:
		w.Replies = append(w.Replies, a)
	case effect.Notify:
		w.Notices = append(w.Notices, string(a))
	case effect.Exit:
		w.Exit = &a
	}
}

func (w *World) inspect(id effect.ChildID) program.TerminalState {
	if c := w.children[id]; c != nil {
		return c.inspect()
	}
	return program.TerminalState{}
}

// Process returns the made-up process ID of a child.
func Process(id effect.ChildID) int { return 1000 + int(id) }

func (w *World) start(start effect.Start) {
	id := start.ID
	w.Soon(func() { w.core.Started(id, Process(id)) })
	switch {
	case start.Program.Args[0] == linkProgram:
		w.children[id] = w.newLink(id)
	case start.Role == effect.Shell:
		w.children[id] = w.newShell(id, false)
	case start.Role == effect.Agent:
		w.children[id] = w.newAgent(id)
	default:
		w.findAgent(id, "")
	}
}

// findAgent plays the helper that looks for an agent's directory.
func (w *World) findAgent(id effect.ChildID, lastWords string) {
	if w.HungSearches > 0 {
		w.HungSearches--
		return
	}
	status := 0
	if w.AgentDir == "" {
		status = 1
	}
	w.write(id, w.AgentDir+"\r\n"+lastWords)
	w.Soon(func() { w.core.Exited(id, status) })
}

func (w *World) write(id effect.ChildID, text string) {
	w.Soon(func() { w.core.Output(id, []byte(text)) })
}

// Restorable returns the rows that a crash would leave now.
func (w *World) Restorable() []row.Row {
	var stored queue.Stored
	for _, job := range w.Jobs {
		for _, change := range job.Changes {
			stored.Apply(change)
		}
	}
	return stored.Rows()
}
