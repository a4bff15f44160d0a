package engine

import (
	"time"

	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/shell"
)

// This file interrupts a step of a task that has run past its timeout.

const (
	// interruptInterval is how long a turn or a command is given to stop before it is asked again.
	interruptInterval = 3 * time.Second
	// After this many requests, it is given up on.
	maxInterrupts = 4
)

// overtime follows the interrupting of one step.
type overtime struct {
	interrupts    int
	interruptedAt time.Time
	// prompt is the last one whose turn was interrupted. Some agents put it back in their editor.
	prompt          string
	backgroundSince time.Time
}

func (c *Conversation) followTimeout() {
	view := c.queue.View()
	switch {
	case view.Command.Phase == queue.Running && view.Command.Row.IsTask():
		c.limitStep(view.Command, c.interruptCommand)
	case view.Turn.Row.IsTask():
		c.limitStep(view.Turn, c.interruptTurn)
	default:
		c.overtime.interrupts = 0
		c.eraseReturnedPrompt()
	}
	c.limitBackground()
}

func (c *Conversation) limitStep(step queue.Flight, interrupt func()) {
	o := &c.overtime
	clock := c.engine.clock
	timeout := step.Row.Task.Timeout
	if timeout == 0 || !clock.ElapsedOrWake(step.SentAt, timeout) {
		return
	}
	if !step.Overdue {
		c.overtime = overtime{}
		c.tell(queue.Overdue(step.Row.ID))
	}
	if clock.ElapsedOrWake(o.interruptedAt, interruptInterval) {
		o.interrupts++
		o.interruptedAt = clock.Now()
		clock.WakeIn(interruptInterval)
		interrupt()
	}
}

// interruptCommand tries Ctrl-C, then Ctrl-\, and at last hangs up on the shell.
func (c *Conversation) interruptCommand() {
	job := c.commands.job
	switch tries := c.overtime.interrupts; {
	case job == nil || job.Ending != nil:
	case tries <= maxInterrupts/2:
		c.shell.Press(keys.Key{Chord: "ctrl+c", Raw: "\x03"})
	case tries <= maxInterrupts || c.engine.isWrapped(c.shell):
		c.shell.Press(keys.Key{Chord: `ctrl+\`, Raw: "\x1c"})
	default:
		c.shell.Stop()
		job.Ending = &shell.Ending{How: outcome.ShellExited, Status: outcome.NoStatus}
		c.engine.clock.WakeAtOnce() // for the next poll to see it
	}
}

func (c *Conversation) interruptTurn() {
	view := c.queue.View()
	a := c.agent
	c.overtime.prompt = view.Turn.Row.Text
	switch {
	case c.overtime.interrupts > maxInterrupts: // nothing more can be sent to this agent
		c.giveUpOnAgent(queue.Together{queue.Hold{}, queue.Unclear})
	case view.Seen.Agent == queue.Background && a.HasSubagents(): // no key stops them
	case view.Seen.Agent == queue.Background:
		a.GoOn()
		c.engine.clock.WakeAtOnce()
	default:
		a.Typed(keys.Key{Chord: "esc"})
		a.pane.Send(a.command.Profile.CancelKeys())
	}
}

// giveUpOnAgent stops the queue, because the agent may still be editing files for a task that
// has timed out.
func (c *Conversation) giveUpOnAgent(stop queue.Event) {
	c.tell(stop)
	if c.engine.options.ExitWhenDone {
		c.engine.End(Ending{Status: 1, Cause: c.agentName() + " did not stop at the timeout"})
	}
}

// eraseReturnedPrompt clears an interrupted prompt out of the agent's editor, where it
// would hold up the next.
func (c *Conversation) eraseReturnedPrompt() {
	o := &c.overtime
	if o.prompt == "" {
		return
	}
	switch {
	case c.queue.View().Seen.Editor == queue.Draft && c.agent.Holds(o.prompt):
		c.agent.Erase(o.prompt)
		c.engine.clock.WakeAtOnce()
		o.prompt = ""
	case c.engine.clock.ElapsedOrWake(o.interruptedAt, 2*interruptInterval):
		o.prompt = ""
	}
}

// limitBackground goes on past a job that the agent has left running, once a task has
// waited for it for its whole timeout. It does not go on past a subagent.
func (c *Conversation) limitBackground() {
	o := &c.overtime
	view := c.queue.View()
	if view.Wait != reason.Background || !view.Head.HasTimeout() || view.Turn.Row.Role() != row.NotBegun {
		o.backgroundSince = time.Time{}
		return
	}
	if o.backgroundSince.IsZero() {
		o.backgroundSince = c.engine.clock.Now()
	}
	switch {
	case !c.engine.clock.ElapsedOrWake(o.backgroundSince, view.Head.Task.Timeout):
	case c.agent.HasSubagents():
		c.giveUpOnAgent(queue.Hold{})
	default:
		c.agent.GoOn()
		c.engine.clock.WakeAtOnce()
	}
}
