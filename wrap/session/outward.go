package session

import "lineup/queue"

// An outward is a state that lineup reports to the terminal by OSC 7501, in its agents'
// place. Of several conversations' states, the greatest counts.
type outward uint8

const (
	unreported outward = iota
	outwardIdle
	outwardDone
	outwardError
	outwardWorking
	outwardBlocked
)

func (o outward) String() string {
	return [...]string{"clear", "idle", "done", "error", "working", "blocked"}[o]
}

func (s *Session) outwardState(c *conversation) outward {
	q := c.queue
	switch {
	case (c.home || c.seen.Agent == queue.Silent) && !c.attention.batch:
		return unreported
	case s.needsUser(c) && q.Wait() != queue.ForDraft:
		return outwardBlocked
	case q.Busy() && c.seen.Agent != queue.Starting:
		return outwardWorking
	case byUser(q.Wait()) || !c.attention.ran:
		return outwardIdle
	case q.Stopped() || q.Failed():
		return outwardError
	}
	return outwardDone
}

func (s *Session) report(state outward) {
	if state != s.outward {
		s.outward = state
		s.display.Tell("\x1b]7501;state=" + state.String() + ":app=lineup\x1b\\")
	}
}
