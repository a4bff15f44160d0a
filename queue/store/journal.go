package store

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	extension = ".queue"
	// slack is how much a file may grow, beyond doubling, before it is written afresh.
	slack = 256 << 10
	// behind is the mode of a file that has missed changes, which takes no room to set
	// on a full disk. Any of its rows may have been sent.
	behind = 0o400
)

// A journal is the file of one queue. It is locked for as long as the queue lives.
type journal struct {
	contents
	path        string
	file        *os.File // nil until it is first written
	size, fresh int      // now, and when it was last written afresh
	pending     []byte
	urgent      bool // pending must reach the disk itself
	broken      bool
	ended       bool
}

func newJournal(dir string) *journal {
	name := time.Now().UTC().Format("20060102-150405.000-") + strings.ToLower(rand.Text()[:4])
	return &journal{path: filepath.Join(dir, name+extension)}
}

func (j *journal) add(r record) {
	j.apply(r)
	j.pending, j.urgent = r.appendTo(j.pending), j.urgent || r.Changes != nil || r.Restored != nil
}

func (j *journal) empty() bool { return j.rows.Waiting() == 0 && j.draft == "" }

func (j *journal) sync() (err error) {
	switch {
	case j.pending == nil && !j.broken:
	case j.file == nil || j.broken || j.size > 2*j.fresh+slack:
		err = j.rewrite()
	default:
		if _, err = j.file.Write(j.pending); err == nil && j.urgent {
			err = j.file.Sync()
		}
		j.size += len(j.pending)
	}
	if j.pending, j.urgent, j.broken = nil, false, err != nil; j.broken && j.file != nil {
		_ = j.file.Chmod(behind) // there is nothing left to try
	}
	return err
}

// rewrite replaces the file in one step. The new one is locked before it has its name.
func (j *journal) rewrite() error {
	dir := filepath.Dir(j.path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(j.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	data := j.snapshot()
	if _, err = file.Write(data); err == nil {
		err = errors.Join(file.Sync(), lock(file))
	}
	if err == nil {
		err = os.Rename(file.Name(), j.path)
	}
	if err != nil {
		return errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	j.close()
	j.file, j.size, j.fresh = file, len(data), len(data)
	return syncDir(dir)
}

func (j *journal) close() {
	if j.file != nil {
		_ = j.file.Close() // what mattered has been synced
	}
}

func lock(file *os.File) error { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) }

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
