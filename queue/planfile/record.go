package planfile

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"lineup/queue/plan"
)

// ErrRunning refuses a second run of a plan while the first lasts.
var ErrRunning = errors.New("another lineup is running this plan: wait for it to end, or stop it")

// A record is what the state directory holds about one plan. It is locked while open.
type record struct {
	// Plan is the plan's path, for someone who looks through the state directory.
	Plan string `json:"plan"`
	// Passed holds the entries that have passed and have no box to show it.
	Passed map[plan.Key]bool `json:"passed"`
	// Running is set during a run, and so also after one that was killed.
	Running *runningRecord `json:"running,omitempty"`
	// Commit is the last commit that was started, until its task is known to have passed.
	Commit *commitRecord `json:"commit,omitempty"`
	// Worktree is where the agent has done some of the tasks, if it made one, until all are done.
	Worktree string `json:"worktree,omitempty"`

	id   string
	dir  string
	lock *os.File
}

type runningRecord struct {
	Sheets []*sheet `json:"sheets"`
	// Witness is the directory that gets a copy of each sheet if the run is killed.
	Witness string `json:"witness"`
}

type commitRecord struct {
	Key plan.Key `json:"key"`
	// Token is in the commit's message.
	Token string `json:"token"`
	// File is the base name of the task's file. Boxes holds all its boxes, and Lines
	// the lines of those that are the task's.
	File  string     `json:"file"`
	Boxes []plan.Box `json:"boxes,omitempty"`
	Lines []int      `json:"lines,omitempty"`
}

func openRecord(stateDir, planPath string) (*record, error) {
	resolved, err := filepath.EvalSymlinks(planPath)
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256([]byte(resolved))
	r := &record{Plan: resolved, Passed: map[plan.Key]bool{}, id: fmt.Sprintf("%x", hash[:6])}
	r.dir, err = filepath.Abs(filepath.Join(stateDir, "plans", r.id))
	if err != nil {
		return nil, err
	}
	err = os.MkdirAll(r.dir, 0o700)
	if err != nil {
		return nil, err
	}
	r.lock, err = os.OpenFile(filepath.Join(r.dir, "lock"), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	err = r.lockAndLoad()
	if err != nil {
		r.unlock()
		return nil, err
	}
	return r, nil
}

func (r *record) path() string { return filepath.Join(r.dir, "progress.json") }

func (r *record) lockAndLoad() error {
	err := unix.Flock(int(r.lock.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return ErrRunning
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(r.path())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, r)
	if err != nil {
		return fmt.Errorf("its progress is damaged (%w): check its boxes, and delete %s", err, r.path())
	}
	return nil
}

func (r *record) unlock() {
	// A child that is just starting shares the descriptor, so closing it is not enough.
	_ = unix.Flock(int(r.lock.Fd()), unix.LOCK_UN)
	_ = r.lock.Close() // nothing was written to it
}

// save replaces the record on disk in one step.
func (r *record) save() error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(r.path()+".new", os.O_CREATE|os.O_WRONLY|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	err = errors.Join(err, file.Sync(), file.Close())
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), r.path())
}
