package store

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// A queue's owner holds an exclusive lock on its file. A lineup that only reads a
// leftover holds a shared lock for a moment, so that readers do not hide it from each
// other.

const (
	// readerWait is how long a new owner waits for readers to finish.
	readerWait  = time.Second
	lockRetries = 200
)

// errTaken means that a queue has an owner, or has just been deleted or replaced by one.
var errTaken = errors.New("the queue is in use")

// openLocked opens a queue's file and locks it with lockAsOwner or lockAsReader.
func openLocked(path string, lock func(*os.File) error) (*os.File, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errTaken
	}
	if err != nil {
		return nil, err
	}
	err = lock(file)
	if err == nil && !stillNamed(file, path) {
		err = errTaken
	}
	if err != nil {
		unlockAndClose(file)
		return nil, err
	}
	return file, nil
}

func stillNamed(file *os.File, path string) bool {
	opened, _ := file.Stat() // either failure leaves them different
	named, _ := os.Stat(path)
	return os.SameFile(opened, named)
}

func lockAsReader(file *os.File) error { return flock(file, unix.LOCK_SH) }

// lockAsOwner waits for readers, but not for another owner.
func lockAsOwner(file *os.File) error {
	for range lockRetries {
		err := flock(file, unix.LOCK_EX)
		if !errors.Is(err, errTaken) {
			return err
		}
		if err := lockAsReader(file); err != nil {
			return err
		}
		_ = flock(file, unix.LOCK_UN) // unlocking cannot fail
		time.Sleep(readerWait / lockRetries)
	}
	return errTaken
}

func flock(file *os.File, how int) error {
	err := unix.Flock(int(file.Fd()), how|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return errTaken
	}
	return err
}

// unlockAndClose unlocks first, because a child that is being started shares the
// descriptor for a moment, and would keep the lock.
func unlockAndClose(file *os.File) {
	_ = flock(file, unix.LOCK_UN)
	_ = file.Close() // what mattered has been synced
}
