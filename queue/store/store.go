// Package store keeps queues on disk, and the log of what ran.
//
// Each conversation appends its changes to a file of its own, which it holds
// locked. A file that nobody holds is a leftover. Whatever the moment of a crash,
// a leftover has every row that Sync acknowledged and that had not finished, and
// marks any that may have been sent.
package store

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"lineup/queue"
	"lineup/queue/api"
)

// retryDelay is how long after a failure saving is tried again.
const retryDelay = 2 * time.Second

// A Store serves one lineup. Apart from MarkStalled, it is for one goroutine at a time.
type Store struct {
	dir Dir
	// journals has the live ones, and those that have ended but are not yet saved,
	// oldest first.
	journals []*journal
	live     map[api.ID]*journal
	// claims holds, by name, the leftovers that are being restored.
	claims   map[string]*journal
	log      []api.Entry
	launches []api.Launch
	retryAt  time.Time // zero unless the last Sync failed
	stalls   *stallTracker
}

// Open touches nothing until there is something to save.
func (d Dir) Open() *Store {
	return &Store{dir: d, live: map[api.ID]*journal{}, claims: map[string]*journal{}, stalls: newStallTracker()}
}

// Do takes all of a job but its Recall. Nothing is written until Sync.
func (s *Store) Do(job api.Job) {
	j := s.live[job.Conversation]
	if j == nil {
		j = s.begin(job)
		s.live[job.Conversation] = j
		s.stalls.add(j.name)
	}
	if r, changed := recordFor(job, j); changed {
		j.add(r)
	}
	if job.Shelve != nil {
		s.shelve(job, j)
	}
	s.log = append(s.log, job.Log...)
	if job.Launch != nil {
		s.noteLaunch(job, j)
	}
	if job.Release != "" {
		s.release(job.Release)
	}
	if job.End {
		j.ended = true
		delete(s.live, job.Conversation)
	}
}

func (s *Store) begin(job api.Job) *journal {
	j := newJournal(s.dir)
	j.agent = job.Agent
	j.dir = job.Dir
	s.journals = append(s.journals, j)
	return j
}

// recordFor returns what a job changes in its conversation's journal.
func recordFor(job api.Job, j *journal) (r record, changed bool) {
	r = record{Changes: job.Changes, Draft: job.Draft, Asked: job.Asked}
	if job.Dir != j.dir {
		r.Agent = job.Agent
		r.Dir = job.Dir
	}
	if job.Place != nil && *job.Place != j.place {
		r.Place = job.Place
	}
	if job.Restored != "" {
		r.Restored = []string{job.Restored}
	}
	moved := r.Dir != "" || r.Place != nil
	changesText := r.Changes != nil || r.Draft != nil
	return r, moved || changesText || r.Asked != nil || r.Restored != nil
}

// shelve makes a leftover of the job's rows.
func (s *Store) shelve(job api.Job, from *journal) {
	r := record{Place: new(from.place), Asked: new(from.asked)}
	for i, shelved := range job.Shelve {
		r.Changes = append(r.Changes, queue.Change{Op: queue.Put, Row: shelved, At: i})
	}
	shelf := s.begin(job)
	shelf.add(r)
	shelf.ended = true
}

// Sync puts what Do has taken on disk. What fails is kept, and tried again next time.
func (s *Store) Sync() error {
	// A row is in the log before it leaves its queue, so that a crash cannot hide that it ran.
	s.dir.appendLog(s.log)
	s.log = nil
	s.saveLaunches()

	var failure error
	// The newest go first, so that rows are on their shelf before they leave their queue.
	for i, j := range slices.Backward(s.journals) {
		if err := s.syncJournal(j); err != nil {
			failure = err
			continue
		}
		if j.ended {
			j.close()
			s.stalls.remove(j.name)
			s.journals = slices.Delete(s.journals, i, i+1)
		}
	}

	s.retryAt = time.Time{}
	if failure != nil && s.dir != nowhere {
		s.retryAt = time.Now().Add(retryDelay)
	}
	var pathError *fs.PathError
	if errors.As(failure, &pathError) { // the file's own name would mean nothing to the user
		return &fs.PathError{Op: "cannot write in", Path: string(s.dir), Err: pathError.Err}
	}
	return failure
}

// syncJournal saves a journal, and then deletes the leftovers that it has taken over.
func (s *Store) syncJournal(j *journal) error {
	var err error
	if j.finished() {
		_ = j.remove() // it may never have been written
	} else {
		err = j.sync()
	}
	for _, name := range j.restored {
		claim := s.claims[name]
		if claim == nil {
			continue
		}
		if err != nil {
			claim.markOutdated() // its rows may be sent, and it is their only copy on disk
			continue
		}
		_ = claim.remove() // if it stays, j's record of it hides it
		claim.close()
		s.dropClaim(name)
	}
	return err
}

// NextSync returns when Sync should be called even if there is no new job: to try
// again after a failure, or to purge a file of text that has left its queue. It
// returns zero if there is no need.
func (s *Store) NextSync() time.Time {
	if !s.retryAt.IsZero() {
		return s.retryAt
	}
	var next time.Time
	for _, j := range s.journals {
		if j.purgeAt.IsZero() {
			continue
		}
		if next.IsZero() || j.purgeAt.Before(next) {
			next = j.purgeAt
		}
	}
	return next
}
