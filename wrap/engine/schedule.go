package engine

import (
	"errors"
	"time"

	"lineup/queue"
	"lineup/queue/limit"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// countdown is how long the user has, after interrupting a command, to stop the rest of
// the queue too.
const countdown = 3 * time.Second

// A schedule holds the times at which a queue goes on by itself.
type schedule struct {
	commandEndedAt time.Time
	resumeAt       time.Time
	// cause is what is being waited out until resumeAt. It is Unknown if the user chose that time.
	cause   limit.Cause
	retries limit.Schedule
	// undecided is set from a turn's failure until it has been decided whether to wait.
	undecided bool
}

func (s *schedule) cancel() {
	s.resumeAt = time.Time{}
	s.cause = limit.Unknown
}

func (s *schedule) waitsOutLimit() bool { return s.cause != limit.Unknown }

func (s *schedule) turnEnded(how queue.TurnEnded) {
	s.undecided = how == queue.Failed
	if how == queue.Clean {
		s.retries = limit.Schedule{}
	}
}

var errNotStopped = errors.New("the queue is not paused, so there is nothing to resume later: run `lineup pause` first")

func (c *Conversation) resume(resume queue.Resume) (queue.Work, error) {
	view := c.queue.View()
	decidesMaybeSent := view.Head.MaybeSent && (resume.Skip || resume.Resend)
	switch {
	case view.Stop.OutlastsResume() && !view.Head.MaybeSent:
		return queue.Work{}, errors.New(c.describe())
	case resume.At.IsZero():
		return c.resumeNow(resume)
	case !view.Stopped() && !view.CanRetry:
		return queue.Work{}, errNotStopped
	case view.Head.MaybeSent && !decidesMaybeSent:
		return c.step(resume) // which is refused, with the way out
	case resume.Skip || resume.Resend: // that is decided now, and the rest waits
		c.tell(queue.Together{resume, queue.Hold{}})
	}
	c.schedule.cancel()
	c.schedule.resumeAt = resume.At
	return queue.Work{}, nil
}

// resumeNow does early what any schedule would have done, unless it is told to skip.
func (c *Conversation) resumeNow(resume queue.Resume) (queue.Work, error) {
	if scheduled := !c.schedule.resumeAt.IsZero(); scheduled && !resume.Skip {
		resume.Retry = c.queue.View().CanRetry
	}
	work, err := c.step(resume)
	if err == nil {
		c.schedule.cancel()
	}
	return work, err
}

func (c *Conversation) followSchedule() {
	clock := c.engine.clock
	view := c.queue.View()
	if view.CountingDown && clock.ElapsedOrWake(c.schedule.commandEndedAt, countdown) {
		c.tell(queue.CountdownOver{})
	}
	at := c.schedule.resumeAt
	retriedByUser := c.schedule.waitsOutLimit() && !view.TurnUnfinished()
	wentOn := !view.Stopped() && !view.TurnUnfinished()
	switch {
	case at.IsZero():
	case wentOn, retriedByUser:
		c.schedule.cancel()
	case clock.Now().Before(at):
		clock.WakeIn(min(at.Sub(clock.Now()), time.Minute)) // timers stand still while a machine sleeps
	case !view.Busy:
		if _, err := c.resumeNow(queue.Resume{}); err != nil {
			c.schedule.cancel()
			c.warn(err)
		}
	}
}

// followFailure does what the user has chosen for a row that fails: wait out a limit, or
// skip a task.
func (c *Conversation) followFailure() {
	view := c.queue.View()
	switch {
	case view.TurnUnfinished():
		c.followFailedTurn()
	case view.Stop.BlamesHead() && view.Head.ID == view.Results.Last.Row.ID && !view.Results.Last.ByUser():
		c.skipIfChosen(view.Head)
	}
}

func (c *Conversation) followFailedTurn() {
	view := c.queue.View()
	s := &c.schedule
	failed := view.Unfinished
	if failed.Overdue || (view.Stop == reason.Asked && !view.Busy) {
		c.skipIfChosen(failed.Row)
		return
	}
	if !s.undecided {
		return
	}
	s.undecided = false
	now := c.engine.clock.Now()
	verdict := limit.Classify(failed.Message, now)
	switch {
	case verdict.Curable() && c.waitsOnLimit(failed.Row):
		s.cancel()
		if at, retry := s.retries.Next(verdict, now); retry {
			s.resumeAt = at
			s.cause = verdict.Cause
		}
	case verdict.Curable(), verdict.Cause == limit.Auth, verdict.Cause == limit.Billing:
		// The task is not at fault, and the next would fail in the same way.
	case view.Results.Last.Kind == outcome.Failed && view.Results.Last.Row.ID == failed.Row.ID:
		c.skipIfChosen(failed.Row)
	}
}

func (c *Conversation) waitsOnLimit(failed row.Row) bool {
	if failed.IsTask() && failed.Task.OnLimit != row.AsConfigured {
		return failed.Task.OnLimit == row.WaitOnLimit
	}
	heldByUser := c.queue.View().Stop.ByUser()
	return c.queue.View().WaitOnLimit && failed.Text != "" && !heldByUser
}

// skipIfChosen goes on without a task that has failed. A failure of what comes before or
// after its own work is not the task's, and always stops the queue.
func (c *Conversation) skipIfChosen(failed row.Row) {
	ownWork := failed.Role() != row.Preparing && failed.Role() != row.StartingNew && failed.Role() != row.SettingAside
	if failed.IsNumberedTask() && failed.Task.SkipOnFail && ownWork && !c.queue.View().Stop.ByUser() {
		c.tell(queue.Resume{Skip: true})
	}
}
