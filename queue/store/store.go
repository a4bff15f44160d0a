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
	"os"
	"path/filepath"
	"slices"

	"lineup/queue"
	"lineup/queue/api"
)

// A Dir is where one user's state is kept.
type Dir string

// DefaultDir returns lineup's directory under XDG_STATE_HOME.
func DefaultDir() Dir {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		state = filepath.Join(os.Getenv("HOME"), ".local", "state")
	}
	return Dir(filepath.Join(state, "lineup"))
}

func (d Dir) queues() string { return filepath.Join(string(d), "queues") }

// A Store serves one lineup. It is for one goroutine at a time.
type Store struct {
	dir    Dir
	live   map[api.ID]*journal
	all    []*journal // with those that have ended and are not yet safe on disk
	claims map[string]*journal
	log    []api.Entry
}

// Open touches nothing until there is something to save.
func (d Dir) Open() *Store {
	return &Store{dir: d, live: map[api.ID]*journal{}, claims: map[string]*journal{}}
}

func (s *Store) begin(job api.Job) *journal {
	j := newJournal(s.dir.queues())
	j.agent, j.dir, s.all = job.Agent, job.Dir, append(s.all, j)
	return j
}

// Do takes all of a job but its Recall. Nothing is written until Sync.
func (s *Store) Do(job api.Job) {
	if job.Shelve != nil {
		shelf, r := s.begin(job), record{}
		for i, row := range job.Shelve {
			r.Changes = append(r.Changes, queue.Change{Op: queue.Put, Row: row, At: i})
		}
		shelf.add(r)
		shelf.ended = true
	}
	j := s.live[job.Conversation]
	if j == nil {
		j = s.begin(job)
		s.live[job.Conversation] = j
	}
	r := record{Changes: job.Changes, Draft: job.Draft}
	if job.Restored != "" {
		r.Restored = []string{job.Restored}
	}
	if job.Dir != j.dir {
		r.Agent, r.Dir = job.Agent, job.Dir
	}
	if r.Changes != nil || r.Draft != nil || r.Restored != nil || r.Dir != "" && j.file != nil {
		j.add(r)
	}
	if claim := s.claims[job.Release]; claim != nil {
		delete(s.claims, job.Release)
		s.all = append(s.all, claim)
	}
	if j.ended = job.End; job.End {
		delete(s.live, job.Conversation)
	}
	s.log = append(s.log, job.Log...)
}

// Sync puts what Do has taken on disk. What fails is kept, and tried again next time.
func (s *Store) Sync() (err error) {
	// The newest first: rows are on their shelf before they leave their queue.
	for i, j := range slices.Backward(s.all) {
		if j.ended && j.empty() {
			_ = os.Remove(j.path) // there may be none; one that stays is empty
		} else if failed := j.sync(); failed != nil {
			err = failed
			continue
		}
		s.dropRestored(j)
		if j.ended {
			j.close()
			s.all = slices.Delete(s.all, i, i+1)
		}
	}
	s.dir.appendLog(s.log)
	s.log = nil
	var failed *fs.PathError
	if errors.As(err, &failed) {
		return &fs.PathError{Op: "cannot write in", Path: string(s.dir), Err: failed.Err}
	}
	return err
}

func (s *Store) dropRestored(j *journal) {
	for _, name := range j.restored {
		if claim := s.claims[name]; claim != nil {
			_ = os.Remove(claim.path) // j's record of it hides one that stays
			claim.close()
			delete(s.claims, name)
		}
	}
}

// Check reports why a queue could not be saved, if it could not.
func (d Dir) Check() error {
	j := newJournal(d.queues())
	defer j.close()
	if err := j.rewrite(); err != nil {
		return err
	}
	return os.Remove(j.path)
}
