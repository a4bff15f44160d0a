package engine

import (
	"slices"
	"strings"
	"time"

	"lineup/queue"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

// This file follows the tasks of a plan, for the summary and for the plan's own file.

type tasks struct {
	begun     []begunTask
	preparing bool // the plan's file is being made ready for the head's step
}

type begunTask struct {
	outcome.Task
	key   string
	since time.Time
}

// find returns the record of a task that has begun. That is nearly always the last.
func (t *tasks) find(id row.ID) *begunTask {
	for i := range slices.Backward(t.begun) {
		if t.begun[i].ID == id {
			return &t.begun[i]
		}
	}
	return nil
}

func (c *Conversation) followTasks(work queue.Work) {
	now := c.engine.clock.Now()
	for _, r := range work.Send {
		if r.IsNumberedTask() && c.tasks.find(r.ID) == nil {
			task := outcome.Task{ID: r.ID, Number: r.Task.Number, Title: r.Task.Title, Fate: outcome.Unfinished}
			c.tasks.begun = append(c.tasks.begun, begunTask{task, r.Task.Key, now})
		}
	}
	for _, result := range work.Ended {
		if task := c.tasks.find(result.Row.ID); task != nil {
			task.Took = now.Sub(task.since)
			task.Recovery = recoveryAfter(result)
		}
		if result.IsFailure() && result.Row.Role() == row.Committing {
			c.recordStage(result.Row, effect.Failed) // its boxes were ticked for the commit
		}
	}
	for _, r := range work.Removed {
		c.commands.place.rowLeft(r.ID)
	}
	for _, end := range work.TasksEnded {
		c.commands.place.rowLeft(end.Row.ID)
		c.endTask(end)
	}
}

func (c *Conversation) endTask(end queue.TaskEnd) {
	stage := effect.Failed
	fate := outcome.Skipped
	if end.Passed {
		stage = effect.Passed
		fate = outcome.Passed
	}
	c.recordStage(end.Row, stage)
	if task := c.tasks.find(end.Row.ID); task != nil {
		task.Fate = fate
	}
}

// recoveryAfter says where a skipped task's changes are, if this step was to set them aside.
func recoveryAfter(step outcome.Result) string {
	if step.Row.Role() != row.SettingAside {
		return ""
	}
	return strings.TrimSpace(step.Output)
}

func (c *Conversation) recordStage(r row.Row, stage effect.Stage) {
	if !r.InRun() {
		return
	}
	tickedAlready := stage == effect.Passed && r.Role() == row.Committing
	if !tickedAlready {
		c.captures.outdate() // the plan may be in the work tree
	}
	c.engine.out.Add(effect.Record{Row: r.ID, Key: r.Task.Key, Stage: stage, Worktree: c.worktree()})
}

// prepareStep has the plan's file made ready for the head's step, if that needs it.
func (c *Conversation) prepareStep() {
	view := c.queue.View()
	if view.Wait != reason.ReadingPlan || !view.Head.NeedsPreparing() || c.tasks.preparing {
		return
	}
	c.tasks.preparing = true
	if view.Head.Role() == row.Staging {
		c.recordStage(view.Head, effect.AboutToStage)
	} else {
		c.recordStage(view.Head, effect.AboutToCommit)
	}
}

// Recorded takes the answer to an effect.Record.
func (e *Engine) Recorded(record effect.Record, command string, err error) {
	c := e.First() // only it has a run
	switch {
	case e.Ended():
	case record.Stage == effect.AboutToStage, record.Stage == effect.AboutToCommit:
		c.tasks.preparing = false
		c.tell(queue.Prepared{ID: record.Row, Command: command, Err: err})
	case err != nil:
		c.warn(err)
	}
}

// taskSummary says what became of every task, in the order in which they ran or would have.
func (c *Conversation) taskSummary() []outcome.Task {
	failures := c.queue.Failures()
	var all []outcome.Task
	for _, task := range c.tasks.begun {
		if i := slices.IndexFunc(failures, func(f outcome.Result) bool { return f.Row.ID == task.ID }); i >= 0 {
			task.Failure = failures[i]
		}
		all = append(all, task.Task)
	}
	for _, r := range c.queue.Waiting() {
		if r.IsNumberedTask() && c.tasks.find(r.ID) == nil {
			all = append(all, outcome.Task{ID: r.ID, Number: r.Task.Number, Title: r.Task.Title})
		}
	}
	return append(all, c.deletedTasks()...)
}

// deletedTasks returns those of a run that were taken out of the queue before they began.
func (c *Conversation) deletedTasks() []outcome.Task {
	if c != c.engine.First() {
		return nil
	}
	kept := map[string]bool{}
	for _, task := range c.tasks.begun {
		kept[task.key] = true
	}
	for _, r := range c.queue.Waiting() {
		if r.InRun() {
			kept[r.Task.Key] = true
		}
	}
	var deleted []outcome.Task
	for _, r := range c.engine.options.Plan {
		if r.InRun() && r.IsNumberedTask() && !kept[r.Task.Key] {
			deleted = append(deleted, outcome.Task{Number: r.Task.Number, Title: r.Task.Title})
		}
	}
	return deleted
}
