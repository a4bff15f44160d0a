package wrap

import (
	"lineup/queue/planfile"
	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// This file reads named sequences, and keeps the plan of `lineup run`.

// A Ledger keeps a run's progress in its plan.
type Ledger interface {
	// Record notes how far a task has got. For a stage that has one, it returns the command to run.
	Record(effect.Record) (command string, err error)
}

// record has the ledger take a stage after all earlier ones. It needs the mutex.
func (r *runner) record(a effect.Record) {
	earlier := r.recorded
	done := make(chan struct{})
	r.recorded = done
	r.working.Go(func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		command, err := r.Ledger.Record(a)
		r.do(func(s *session.Session) { s.Recorded(a, command, err) })
	})
}

func (r *runner) sequencesIn(dir string) planfile.Reader {
	reader := r.Sequences
	if dir != "" {
		reader.Dir = dir
	}
	return reader
}

func (r *runner) expand(a effect.Expand) {
	rows, err := r.sequencesIn(a.Dir).Expand(a.Call)
	r.do(func(s *session.Session) { s.Expanded(a, rows, err) })
}

func (r *runner) listSequences(a effect.ListSequences) {
	names := r.sequencesIn(a.Dir).Names()
	r.do(func(s *session.Session) { s.SequencesListed(a, names) })
}
