// Package engine runs conversations. It moves rows from their queues to the agent and the
// shell, saves them, and serves the subcommands. It knows no terminal: whoever shows it
// reads each conversation's Snapshot, takes its Events, and sends it commands.
//
// After anything has happened, the caller calls Advance and then Settle.
package engine

import (
	"log/slog"
	"slices"

	"lineup/internal/lib/deadline"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
	"lineup/wrap/shell"
)

// refused is the exit status for a plan that cannot be queued.
const refused = 2

// Options are what an engine starts with.
type Options struct {
	// Agent is what to run. If it is nil, the shell is wrapped.
	Agent *profile.Command
	// Agents are those whose names start a conversation in a wrapped shell.
	Agents profile.Catalog
	// Process is lineup's process ID, and Dir and Env are what it was started with. On
	// another machine, Dir may be empty.
	Process int
	Dir     string
	Env     []string
	// Shell is the path of the user's shell. On another machine, it may be empty.
	Shell string
	Login bool
	// Nonce is a secret, which keeps output from passing for the shell's marks.
	Nonce string

	Queue queue.Options
	// Plan is queued at the start.
	Plan []row.Row
	// Restore names a leftover to restore at the start.
	Restore string
	// ExitWhenDone makes the exit status that of the rows, not that of the agent.
	ExitWhenDone bool

	// KeepLog asks for entries in the log that `lineup log` shows.
	KeepLog bool
	// Snapshots asks for snapshots of the work tree around each row.
	Snapshots bool
	// KeepLaunch has the store keep how each agent was started, for `lineup continue`.
	KeepLaunch bool
	// Debug gets lineup's decisions, and never anything that was typed or printed.
	Debug *slog.Logger
	// Describe puts what a conversation waits for into words, for the log and the subcommands.
	Describe func(*api.Snapshot) string
}

// An Engine is all of one lineup's conversations.
type Engine struct {
	options Options
	clock   *deadline.Clock
	out     *effect.List
	panes   *pane.Set

	// conversations starts with the agent that lineup runs or, in a wrapped shell, with
	// that shell's own queue.
	conversations []*Conversation
	lastNumber    int
	lastSerial    int // of snapshots and receipts
	nextTurn      int // the position of the conversation that is first in line for a shared shell

	storage storage
	clients clients
	events  []Event
	ending  *Ending
}

// New starts the agent or the shell.
func New(o Options, panes *pane.Set, clock *deadline.Clock, out *effect.List) *Engine {
	e := &Engine{options: o, panes: panes, clock: clock, out: out}
	first := e.newConversation(e.newFirstShell(), o.Dir, o.Agent)
	if e.WrapsShell() || panes.Link() != nil {
		first.shell.Start() // on another machine, the agent waits to be told its environment
	} else {
		first.launch(o.Dir, o.Env)
	}
	if o.Restore != "" {
		first.Restore(o.Restore)
	}
	if _, err := first.step(queue.Add{Rows: o.Plan}); err != nil {
		e.End(Ending{Status: refused, Cause: err.Error()})
	}
	return e
}

func (e *Engine) newFirstShell() *shell.Shell {
	o := e.options
	remote := e.panes.Link() != nil
	options := shell.Options{Path: o.Shell, Dir: o.Dir}
	options.Hooks.Nonce = o.Nonce
	options.Hooks.Login = o.Login || remote
	options.Hooks.Report = remote && !e.WrapsShell()
	if e.WrapsShell() {
		options.Hooks.Agents = o.Agents.Names()
	}
	if !remote {
		options.Env = append(slices.Clip(o.Env), api.EnvID+"="+api.ID{Process: o.Process}.String())
	}
	return shell.New(options, e.panes, e.clock)
}

// WrapsShell reports whether lineup was started without an agent.
func (e *Engine) WrapsShell() bool { return e.options.Agent == nil }

// Conversations returns every conversation, oldest first. The caller must not change or
// keep the slice.
func (e *Engine) Conversations() []*Conversation { return e.conversations }

// First returns the conversation that lineup was started with.
func (e *Engine) First() *Conversation { return e.conversations[0] }

func (e *Engine) numbered(number int) *Conversation {
	for _, c := range e.conversations {
		if c.number == number {
			return c
		}
	}
	return nil
}

// Advance lets every part catch up with the others.
func (e *Engine) Advance() {
	for moved := true; moved && !e.Ended(); {
		moved = e.advanceOne()
	}
	e.refresh()
}

func (e *Engine) refresh() {
	for _, c := range e.conversations {
		c.refresh()
	}
}

// advanceOne stops at the first conversation in which something happens, as that may have
// started or ended others. It starts after the last to use the shell, so that they take turns.
func (e *Engine) advanceOne() (moved bool) {
	n := len(e.conversations)
	for i := range n {
		c := e.conversations[(e.nextTurn+i)%n]
		if e.advanceShell(c) || c.advance() {
			return true
		}
	}
	return false
}

// Settle saves what has changed, and reports whether the state is safe to show: that is
// once the disk has it, so that what is shown is never ahead of the disk.
func (e *Engine) Settle() bool {
	for _, c := range e.conversations {
		c.save()
	}
	if e.Ended() || !e.savedUpTo(e.storage.needed) {
		return false
	}
	for _, c := range e.conversations {
		c.followProgress()
		c.save()
	}
	e.reply()
	return true
}
