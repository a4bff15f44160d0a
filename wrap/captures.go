package wrap

import (
	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// This file takes and compares snapshots of work trees. lineup waits for neither when it exits.

func (r *runner) capture(a effect.Capture) {
	capture, err := r.Snapshots.Take(a.Dir)
	r.do(func(s *session.Session) { s.Captured(a, capture, err) })
}

func (r *runner) compare(a effect.Compare) {
	changes, err := r.Snapshots.Record(a.Receipt, a.Before, a.After)
	r.do(func(s *session.Session) { s.Compared(a, changes, err) })
	if err == nil { // the next row is starting, so it will not need the repository for a while
		r.Snapshots.Tidy()
	}
}
