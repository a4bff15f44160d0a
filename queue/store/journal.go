package store

import (
	"crypto/rand"
	"errors"
	"os"
	"strings"
	"time"
)

const (
	extension     = ".queue"
	tempExtension = ".new"

	// slack is how much a file may grow, beyond doubling, before it is rewritten.
	slack = 256 << 10

	// maxAppend is the most text that is appended at once. More goes in by a rewrite, which
	// takes less memory.
	maxAppend = 2 << 20

	// Text that has left a queue stays in its file until the next rewrite, which comes
	// after purgeDelay. A large file waits a second more for each purgeRate bytes, so
	// that rewriting takes only a small share of the time while it drains.
	purgeDelay = 2 * time.Second
	purgeRate  = 4 << 20

	// outdatedMode marks a file that has missed changes, so that any of its rows may
	// have been sent. Setting a mode takes no room on a full disk.
	outdatedMode = 0o400
)

// A backlog says what a journal's file lacks.
type backlog uint8

const (
	upToDate     backlog = iota
	needsAppend          // the pending records, which hold only drafts
	needsFlush           // the pending records, which must also survive a power cut
	needsRewrite         // there is no file yet, or a write to it has failed
)

// A journal is the file of one queue. It is locked for as long as the queue lives.
type journal struct {
	contents
	home  Dir
	name  string
	ended bool // its conversation is over

	file         *os.File // nil until it is first written
	size         int
	snapshotSize int // the size when it was last rewritten

	backlog backlog
	pending []byte
	purgeAt time.Time // zero unless the file may hold text that has left the queue
}

func newJournal(home Dir) *journal {
	name := time.Now().UTC().Format("20060102-150405.000-") + strings.ToLower(rand.Text()[:4])
	return &journal{home: home, name: name}
}

func (j *journal) path() string { return j.home.queueFile(j.name) }

// finished reports whether the journal has ended with nothing to restore.
func (j *journal) finished() bool { return j.ended && j.rows.Waiting() == 0 && !j.hasDraft() }

// add applies a record, and keeps it for the next sync.
func (j *journal) add(r record) {
	if j.mayRemoveText(r) && j.purgeAt.IsZero() {
		j.schedulePurge()
	}
	_ = j.apply(r) // a live queue's changes fit each other

	changesRows := r.Changes != nil || r.Restored != nil
	if j.file == nil {
		if changesRows || j.hasDraft() { // a directory alone is not worth a file
			j.backlog = needsRewrite
		}
		return
	}
	if _, excess := cutChanges(r.Changes, maxAppend); len(excess) > 0 || j.backlog == needsRewrite {
		j.backlog = needsRewrite
		return
	}

	j.pending = r.appendTo(j.pending)
	switch {
	case changesRows || r.Place != nil || r.Asked != nil:
		j.backlog = needsFlush
	case j.backlog == upToDate:
		j.backlog = needsAppend
	}
}

// mayRemoveText reports whether a record could leave text in the file that is no
// longer in the queue.
func (j *journal) mayRemoveText(r record) bool {
	if j.file == nil {
		return false
	}
	draftLosesText := r.Draft != nil && !strings.HasPrefix(r.Draft.Text, j.draft.Text)
	return draftLosesText || r.Changes != nil
}

func (j *journal) schedulePurge() {
	delay := purgeDelay + time.Duration(j.snapshotSize/purgeRate)*time.Second
	j.purgeAt = time.Now().Add(delay)
}

// sync brings the file up to date. After an error, the next sync rewrites it.
func (j *journal) sync() error {
	err := j.writeBacklog()
	j.pending = nil
	if err != nil {
		j.backlog = needsRewrite
		j.markOutdated()
		return err
	}
	j.backlog = upToDate
	if j.shouldPurge() {
		j.purge()
	}
	return nil
}

func (j *journal) writeBacklog() error {
	if j.backlog == upToDate {
		return nil
	}
	overgrown := j.size > 2*j.snapshotSize+slack
	if j.backlog == needsRewrite || overgrown {
		return j.rewrite()
	}
	if _, err := j.file.Write(j.pending); err != nil {
		return err
	}
	j.size += len(j.pending)
	if j.backlog == needsFlush {
		return j.file.Sync()
	}
	return nil
}

func (j *journal) shouldPurge() bool {
	if j.purgeAt.IsZero() {
		return false
	}
	return j.ended || !time.Now().Before(j.purgeAt)
}

// purge rewrites a file that is up to date. A failure loses no row, so it only means
// another try later.
func (j *journal) purge() {
	if err := j.rewrite(); err != nil {
		j.schedulePurge()
	}
}

// rewrite replaces the file in one step. The new one is locked before it has its name.
func (j *journal) rewrite() error {
	if j.home == nowhere {
		return errNoHome
	}
	if err := os.MkdirAll(j.home.queues(), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(j.path()+tempExtension, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	size, err := j.writeTo(file)
	if err == nil {
		err = install(file, j.path())
	}
	if err != nil {
		return errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	j.close()
	j.file = file
	j.size = size
	j.snapshotSize = size
	if err := syncDir(j.home.queues()); err != nil {
		return err
	}
	j.purgeAt = time.Time{}
	return nil
}

// install flushes and locks a new file, and renames it to path.
func install(file *os.File, path string) error {
	if err := file.Sync(); err != nil {
		return err
	}
	if err := lockAsOwner(file); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

func (j *journal) markOutdated() {
	if j.file != nil {
		_ = j.file.Chmod(outdatedMode) // there is nothing left to try
	}
}

// remove deletes the file, if there is one.
func (j *journal) remove() error {
	if err := os.Remove(j.path()); err != nil {
		return err
	}
	removeStallMarks(j.name)
	return nil
}

func (j *journal) close() {
	if j.file != nil {
		unlockAndClose(j.file)
		j.file = nil
	}
}
