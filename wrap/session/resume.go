package session

import (
	"errors"
	"fmt"
	"time"

	"lineup/queue"
	"lineup/queue/api"
)

func (s *Session) resume(c *conversation, r api.Request) error {
	q := c.queue
	if r.Skip || r.Resend {
		c.note(queue.Vouch{Resend: r.Resend})
	}
	switch wait := q.Wait(); {
	case wait == queue.HeldUnknown:
		return fmt.Errorf("row %d may have been sent already: use `lineup resume --skip` or `--resend`", q.Waiting()[0].ID)
	case wait >= queue.HeldNoOutput:
		return errors.New(s.stoppedStatus(c, wait).Text)
	case !r.At.IsZero() && !q.Stopped() && !q.CanRetry():
		return errors.New("the queue has not stopped, so there is nothing to resume later: `lineup pause` holds it")
	case r.Retry && !q.CanRetry():
		return errors.New("no prompt has just failed")
	case r.Retry:
		c.note(queue.Retry{})
	}
	if c.script.resumeAt = r.At; r.At.IsZero() {
		c.note(queue.Resume{})
	}
	return nil
}

// followSchedule resumes at the time that was asked for, unless the agent or the
// user has gone on before it.
func (s *Session) followSchedule(c *conversation) {
	at, q := c.script.resumeAt, c.queue
	switch {
	case at.IsZero():
		return
	case !q.Stopped() && !q.Failed():
	case s.clock.Now().Before(at):
		s.clock.WakeIn(min(at.Sub(s.clock.Now()), time.Minute)) // timers stand still while a machine sleeps
		return
	case q.Busy():
		return
	default:
		c.note(queue.Retry{})
		c.note(queue.Resume{})
	}
	c.script.resumeAt, s.changed = time.Time{}, true
}
