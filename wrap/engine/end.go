package engine

import (
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
)

// An Ending is how an engine has ended.
type Ending struct {
	Status int
	// Cause says why the queue did not get to its end, if that is why.
	Cause string
	// ByAgent is set if the agent has exited by itself.
	ByAgent bool
}

// A Summary is what the user should be told of conversations that are over.
type Summary struct {
	// Cause is that of the engine's Ending.
	Cause string
	// Tasks says what became of each task of a plan.
	Tasks []outcome.Task
	// Worktree is the one that the agent has made to work in, if any.
	Worktree string
	// Failures are the other rows that failed and were not made good, oldest first.
	Failures []outcome.Result
	// Unsent is every row that is not known to have gone out, and any draft.
	Unsent []row.Row
	// Unconfirmed counts the lines that may have been passwords, and were dropped.
	Unconfirmed int
}

// Ended reports whether the engine has ended.
func (e *Engine) Ended() bool { return e.ending != nil }

// Ending returns how it has.
func (e *Engine) Ending() Ending { return *e.ending }

// End closes every conversation, whatever its children are doing.
func (e *Engine) End(ending Ending) {
	if e.Ended() {
		return
	}
	e.ending = &ending
	for _, c := range e.conversations {
		c.closeReceipts()
	}
	e.reply()
	for _, c := range e.conversations {
		c.close()
		if c.OwnsJob() && !e.isWrapped(c.shell) {
			c.shell.Stop()
		}
	}
	if e.options.ExitWhenDone && ending.Status == 0 && !e.First().succeeded() {
		e.ending.Status = 1
	}
}

// EndIfDone ends the engine once the first queue has come to rest, unless the user stopped it.
func (e *Engine) EndIfDone() {
	c := e.First()
	view := c.queue.View()
	underWay := view.Busy || !c.schedule.resumeAt.IsZero()
	if c.progress == api.Fresh || underWay || view.Stop.ByUser() {
		return
	}
	if view.Stopped() || view.TurnUnfinished() {
		e.End(Ending{Status: 1, Cause: c.describe()})
		return
	}
	e.End(Ending{})
}

func (c *Conversation) succeeded() bool {
	view := c.queue.View()
	workIsLeft := view.Waiting > 0 || len(c.deletedTasks()) > 0
	return view.Results.Total == 0 && !workIsLeft && !view.TurnUnfinished()
}

// close leaves with the store whatever the conversation has not finished.
func (c *Conversation) close() {
	c.closeSecrets()
	c.cutOff()
	c.closeReceipts()
	c.record.job.End = true
	c.save()
	c.dismissClients()
	c.refresh()
}

// Salvage saves every conversation after a panic.
func (e *Engine) Salvage() {
	for _, c := range e.conversations {
		c.close()
	}
}

// Summary sums up the conversations that are left.
func (e *Engine) Summary() Summary {
	all := Summary{Worktree: e.First().worktree()}
	if e.Ended() {
		all.Cause = e.ending.Cause
	}
	for _, c := range e.conversations {
		one := c.summary()
		all.Tasks = append(all.Tasks, one.Tasks...)
		all.Failures = append(all.Failures, one.Failures...)
		all.Unsent = append(all.Unsent, one.Unsent...)
		all.Unconfirmed += one.Unconfirmed
	}
	return all
}

func (c *Conversation) summary() Summary {
	s := Summary{Tasks: c.taskSummary(), Unconfirmed: len(c.secrets.unconfirmed)}
	for _, failure := range c.queue.Failures() {
		if !failure.Row.IsNumberedTask() && !failure.Row.Handed() {
			s.Failures = append(s.Failures, failure)
		}
	}
	for _, r := range c.queue.Waiting() {
		if !r.KeptElsewhere() {
			s.Unsent = append(s.Unsent, r)
		}
	}
	if draft := c.record.draft; draft.Text != "" {
		s.Unsent = append(s.Unsent, draft)
	}
	return s
}
