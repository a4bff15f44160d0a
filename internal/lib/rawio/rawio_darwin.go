// Package rawio reads and writes descriptors that do not block, and waits for them.
//
// On macOS it uses the ordinary system calls. It waits with select, because poll does
// not work on a terminal there.
package rawio

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// selectLimit is the first descriptor that select cannot watch.
	selectLimit = 1024
	// retryInterval is how often such a descriptor is tried instead.
	retryInterval = 5 * time.Millisecond
)

// Read reads what is there.
func Read(fd int, p []byte) (int, error) {
	n, err := unix.Read(fd, p)
	return max(n, 0), err
}

// Write writes what fits, and returns how much that was. An error counts as nothing
// written; the caller meets it again when it writes the rest.
func Write(fd int, p []byte) int {
	n, _ := unix.Write(fd, p)
	return max(n, 0)
}

// ReadableSoon always reports false: a brief wait is no cheaper than AwaitReadable.
func ReadableSoon(int) bool { return false }

// AwaitReadable waits until a read is worth trying. That read reports any error.
func AwaitReadable(fd int) {
	if fd >= selectLimit {
		time.Sleep(retryInterval)
		return
	}
	var set unix.FdSet
	set.Set(fd)
	_, _ = unix.Select(fd+1, &set, nil, nil, nil)
}

// AwaitWritable waits until a write is worth trying, or for the timeout. It never
// fails, because select does not say whether the other end has been closed.
func AwaitWritable(fd int, timeout time.Duration) error {
	if fd >= selectLimit {
		time.Sleep(retryInterval)
		return nil
	}
	var set unix.FdSet
	set.Set(fd)
	limit := unix.NsecToTimeval(int64(timeout))
	_, _ = unix.Select(fd+1, nil, &set, nil, &limit) // an interruption is like a timeout
	return nil
}

// Reopen always returns -1: macOS cannot reopen a descriptor with a mode of its own.
func Reopen(*os.File) int { return -1 }
