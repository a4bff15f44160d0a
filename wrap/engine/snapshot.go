package engine

import (
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
	"lineup/wrap/shell"
)

// A user who has left a line half typed for awayWait is told that it holds up a queue.
const awayWait = 30 * time.Second

// Snapshot returns the conversation's state. It is valid until the engine's next change.
func (c *Conversation) Snapshot() *api.Snapshot { return &c.snapshot }

// Options returns what the conversation's queue was made with.
func (c *Conversation) Options() queue.Options { return c.queue.Options() }

// describe puts the snapshot into words.
func (c *Conversation) describe() string { return c.engine.options.Describe(&c.snapshot) }

// refresh brings the snapshot up to date. Advance and Do end with it.
func (c *Conversation) refresh() {
	s := &c.snapshot
	view := c.queue.View()
	if view.Offered && !s.Offered {
		s.OfferedAt = c.engine.clock.Now()
	}
	s.View = *view
	s.Rows = c.queue.Rows()
	s.Review = c.firstReview()

	s.ID = c.ID()
	s.Agent = c.agentName()
	s.ShellName = c.shell.Name()
	if link := c.engine.panes.Link(); link != nil {
		s.Link = link.Name
	}
	s.Dir = c.home()
	s.Place = c.directories()

	s.Reason = c.reason(s.Reason)
	s.NeedsAnswer = c.needsAnswer(s.Reason)
	s.Progress = c.progress
	if a := c.Agent(); a != nil {
		s.Tasks = a.Tasks()
		s.AgentBlank = a.Blank()
		s.ImagesAsPaths = !a.Profile().Input.AttachesImages
	}
	s.Job = c.shellJob()
	s.SecretRisk = c.secretRisk()

	s.CountdownEnds = c.schedule.commandEndedAt.Add(countdown)
	s.ResumeAt = c.schedule.resumeAt
	s.Limit = c.schedule.cause
	s.Approvals = len(c.proposals)
	s.Unconfirmed = len(c.secrets.unconfirmed)
	s.Unsaved = c.engine.storage.health != healthy
}

// asking reports whether a command that c answers for has a question. A wrapped shell's own
// conversation answers for a command whose agent has exited.
func (c *Conversation) asking() bool {
	orphaned := !c.HasAgent() && c.shell.Job() != nil && c.engine.jobOwner(c.shell) == nil
	return (c.OwnsJob() || orphaned) && c.shell.Question().Open
}

// reason adds what the engine knows to what the queue waits for. previous is what it last returned.
func (c *Conversation) reason(previous reason.Code) reason.Code {
	view := c.queue.View()
	passing := view.Wait == reason.Redrawing || view.Wait == reason.FindingDirectory || view.Wait == reason.ReadingPlan ||
		view.Wait == reason.Snapshot
	switch {
	case c.shell.State() == shell.Connecting:
		return reason.Connecting
	case c.OwnsJob() && c.shell.SlowToStart():
		return reason.ShellStarting
	case c.OwnsJob() && c.shell.Replaced():
		return reason.ShellReplaced
	case c.asking():
		return reason.Question
	case len(c.proposals) > 0:
		return reason.Approval
	case !c.schedule.resumeAt.IsZero():
		return reason.Scheduled
	case c.slowedBySnapshot() && !view.Stopped():
		return reason.Snapshot
	case c.heldUpByOwnLine():
		return reason.OwnLine
	case view.Wait == reason.NoSignal && view.Turn.Phase == queue.Running:
		return reason.NoSignal
	case view.Waiting == 0 && (passing || view.Wait == reason.Menu || view.Wait == reason.NoSignal):
		return reason.Idle
	case c.screenUnrecognised():
		return reason.Unrecognised
	case view.Wait == reason.Redrawing && c.Agent() != nil && c.Agent().Unresponsive():
		return reason.Unresponsive
	case passing && previous.Passes(): // so short a wait is no news
		return previous
	}
	return view.Wait
}

// screenUnrecognised reports whether rows wait for a menu, a draft or a signal only because
// the agent's profile does not fit its screen.
func (c *Conversation) screenUnrecognised() bool {
	view := c.queue.View()
	forScreen := view.Wait == reason.Menu || view.Wait == reason.Draft || view.Wait == reason.NoSignal
	return forScreen && view.Waiting > 0 && c.Agent() != nil && c.Agent().Unrecognised()
}

func (c *Conversation) needsAnswer(why reason.Code) bool {
	if c.queue.View().Seen.Agent == queue.Blocked || c.firstReview() != nil {
		return true
	}
	switch why {
	case reason.Question, reason.ShellStarting, reason.ShellReplaced, reason.Menu, reason.NoSignal, reason.Draft,
		reason.Unrecognised:
		return true
	case reason.Connecting:
		return c.shell.Question().Open
	case reason.OwnLine:
		return c.waitsForOwnLine() && c.engine.clock.ElapsedOrWake(c.shell.TypedAt(), awayWait)
	default:
		return false
	}
}

func (c *Conversation) waitsForOwnLine() bool {
	view := c.queue.View()
	return view.Waiting > 0 && view.Wait == reason.ShellBusy && c.shell.HalfTyped()
}

// heldUpByOwnLine reports whether c waits for a line that the user has half typed or, if it
// is the shell's own conversation, whether any does.
func (c *Conversation) heldUpByOwnLine() bool {
	if c.HasAgent() {
		return c.waitsForOwnLine()
	}
	for _, other := range c.engine.conversations {
		if other.waitsForOwnLine() {
			return true
		}
	}
	return false
}

func (c *Conversation) shellJob() api.ShellJob {
	job := c.shell.Job()
	if job == nil {
		return api.ShellJob{}
	}
	described := api.ShellJob{Running: true, Text: job.Command.Text, Since: job.Since, Trouble: c.shell.Trouble()}
	if owner := c.engine.jobOwner(c.shell); owner != nil && owner != c {
		described.For = owner.name()
	}
	return described
}

// jobOwner returns the conversation whose command sh is running, or nil.
func (e *Engine) jobOwner(sh *shell.Shell) *Conversation {
	for _, c := range e.conversations {
		if c.shell == sh && c.OwnsJob() {
			return c
		}
	}
	return nil
}

// status returns what the subcommands are told of the snapshot.
func (c *Conversation) status() api.Status {
	s := &c.snapshot
	halted := s.Stopped() && !s.Busy && s.ResumeAt.IsZero()
	status := api.Status{
		ID:        s.ID,
		Agent:     s.Agent,
		Dir:       s.Dir,
		AgentDir:  s.AgentDir,
		ShellDir:  s.ShellDir,
		State:     s.State,
		Code:      s.Reason,
		Reason:    c.describe(),
		NeedsUser: s.NeedsAnswer || halted,
		Queued:    len(s.Rows),
		AutoQueue: s.AutoQueue,
		Failed:    s.TurnUnfinished(),
		Failures:  s.Results.InBatch,
		Approvals: s.Approvals,
		ResumeAt:  s.ResumeAt,
	}
	status.ImagesAsPaths = s.ImagesAsPaths
	status.Task = s.Task().Brief().Task
	status.InTurn = c.agentAtWork()
	status.Logging = c.logIsBehind()
	if c.host != nil {
		status.Host = c.host.ID()
	}
	if current := s.Current(); current.Phase != queue.NotInFlight {
		status.Current = logged(current.Row, current.Private)
		status.Since = current.SentAt
	}
	if head := s.Head; s.Offered {
		status.Offered = &head
	}
	if command := s.Command; command.Phase != queue.NotInFlight {
		status.Running = &command.Row
	}
	return status
}
