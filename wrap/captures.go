package wrap

import (
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// capture takes a snapshot of a work tree. lineup does not wait for one when it exits.
func (r *runner) capture(a effect.Capture) {
	var capture api.Capture
	var changes outcome.Changes
	var err error
	if a.Before == nil {
		capture, err = r.Snapshots.Take(a.Dir)
	} else {
		changes, err = r.Snapshots.Record(a.Receipt, *a.Before, a.Dir)
	}
	r.do(func(s *session.Session) { s.Captured(a, effect.Captured{Capture: capture, Changes: changes, Err: err}) })
	if a.Before == nil && err == nil { // a row is starting, so nothing waits for the repository
		r.Snapshots.Tidy()
	}
}
