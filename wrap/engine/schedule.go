package engine

import (
	"errors"
	"time"

	"lineup/queue"
)

// countdown is how long the user has, after interrupting a command, to stop the rest of
// the queue too.
const countdown = 3 * time.Second

// A schedule holds the times at which a queue goes on by itself.
type schedule struct {
	resumeAt       time.Time
	commandEndedAt time.Time
}

var errNotStopped = errors.New("the queue has not stopped, so there is nothing to resume later: `lineup pause` holds it")

func (c *Conversation) resume(resume queue.Resume) (queue.Work, error) {
	view := c.queue.View()
	decidesMaybeSent := view.Head.MaybeSent && (resume.Skip || resume.Resend)
	switch {
	case view.Stop.OutlastsResume() && !view.Head.MaybeSent:
		return queue.Work{}, errors.New(c.describe())
	case resume.At.IsZero():
		work, err := c.step(resume)
		if err == nil {
			c.schedule.resumeAt = time.Time{}
		}
		return work, err
	case !view.Stopped() && !view.CanRetry:
		return queue.Work{}, errNotStopped
	case view.Head.MaybeSent && !decidesMaybeSent:
		return c.step(resume) // which is refused, with the way out
	case resume.Skip || resume.Resend: // that is decided now, and the rest waits
		c.tell(queue.Together{resume, queue.Hold{}})
	}
	c.schedule.resumeAt = resume.At
	return queue.Work{}, nil
}

func (c *Conversation) followSchedule() {
	clock := c.engine.clock
	view := c.queue.View()
	if view.CountingDown && clock.Over(c.schedule.commandEndedAt, countdown) {
		c.tell(queue.CountdownOver{})
	}
	at := c.schedule.resumeAt
	wentOn := !view.Stopped() && !view.TurnUnfinished()
	switch {
	case at.IsZero():
	case wentOn:
		c.schedule.resumeAt = time.Time{}
	case clock.Now().Before(at):
		clock.WakeIn(min(at.Sub(clock.Now()), time.Minute)) // timers stand still while a machine sleeps
	case !view.Busy:
		c.schedule.resumeAt = time.Time{}
		if _, err := c.step(queue.Resume{Retry: view.CanRetry}); err != nil {
			c.warn(err)
		}
	}
}
