package wrap

import (
	"os"
	"time"

	"lineup/wrap/effect"
	"lineup/wrap/session"
)

// A saver is the state of the goroutine that uses the store. That goroutine runs only
// while there is something to do, so an idle lineup never wakes.
type saver struct {
	running bool
	jobs    []effect.Store // not yet taken by the goroutine
	serial  int            // of the last job that it took
	err     error          // of its last attempt to save
	timer   *time.Timer    // starts it when the store has work of its own
}

// problem returns why the queues are not all on disk, if they are not.
func (s *saver) problem() error {
	if s.running {
		return os.ErrDeadlineExceeded
	}
	return s.err
}

// save queues a job for the store. It needs the mutex.
func (r *runner) save(job effect.Store) {
	r.saver.jobs = append(r.saver.jobs, job)
	r.startSaver()
}

// markStalled records that rows may now be sent before they are saved. It needs the mutex.
func (r *runner) markStalled() {
	if r.saver.running {
		r.Store.MarkStalled()
	}
}

func (r *runner) startSaver() {
	if r.saver.running {
		return
	}
	r.saver.running = true
	if r.saver.timer != nil {
		r.saver.timer.Stop()
	}
	r.working.Go(r.runSaver)
}

// runSaver saves batches of jobs until there are no more. Whatever arrives during one
// write goes into the next.
func (r *runner) runSaver() {
	for {
		jobs, serial := r.takeJobs()
		err := r.saveBatch(jobs, serial)
		if err == nil && !r.hasJobs() {
			r.Store.ClearStalled()
		}
		stopped := r.stopSaverIfIdle(err, r.Store.NextSync())
		if stopped {
			return
		}
	}
}

func (r *runner) takeJobs() (jobs []effect.Store, lastSerial int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	jobs = r.saver.jobs
	r.saver.jobs = nil
	if len(jobs) > 0 {
		r.saver.serial = jobs[len(jobs)-1].Serial
	}
	return jobs, r.saver.serial
}

func (r *runner) hasJobs() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.saver.jobs) > 0
}

// saveBatch does the jobs, of which there may be none, and tells the session.
func (r *runner) saveBatch(jobs []effect.Store, serial int) error {
	for _, a := range jobs {
		r.Store.Do(a.Job)
	}
	err := r.Store.Sync()
	r.do(func(s *session.Session) { s.Saved(serial, err) })
	for _, a := range jobs {
		if a.Job.Recall != nil {
			leftover, err := r.Store.Recall(a.Job.Dir, *a.Job.Recall)
			r.do(func(s *session.Session) { s.Recalled(a.Job, leftover, err) })
		}
	}
	return err
}

// stopSaverIfIdle records how the last batch went. Unless more jobs have come, it
// marks the goroutine as stopped, and sets the timer for nextSync if there is one.
func (r *runner) stopSaverIfIdle(err error, nextSync time.Time) (stopped bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.saver.err = err
	if len(r.saver.jobs) > 0 {
		return false
	}
	r.saver.running = false
	if !nextSync.IsZero() {
		r.saver.timer = time.AfterFunc(time.Until(nextSync), r.wakeSaver)
	}
	return true
}

func (r *runner) wakeSaver() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ended {
		r.startSaver()
	}
}
