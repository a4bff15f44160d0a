// Package rawio reads and writes descriptors that do not block, and waits for them.
//
// On Linux, reads and writes bypass Go's scheduler. A call on a terminal takes just
// long enough for the scheduler to hand the processor to another thread, and under
// heavy output that costs a third of the throughput.
package rawio

import (
	"fmt"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// briefWait is short enough to spend without telling the scheduler.
const briefWait = 500 * time.Microsecond

// Read reads what is there.
func Read(fd int, p []byte) (int, error) { return transfer(unix.SYS_READ, fd, p) }

// Write writes what fits, and returns how much that was. An error counts as nothing
// written; the caller meets it again when it writes the rest.
func Write(fd int, p []byte) int {
	n, _ := transfer(unix.SYS_WRITE, fd, p)
	return n
}

func transfer(call uintptr, fd int, p []byte) (int, error) {
	n, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

// ReadableSoon waits a fraction of a millisecond for something to read.
func ReadableSoon(fd int) bool {
	poll := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}
	timeout := unix.NsecToTimespec(int64(briefWait))
	n, _, _ := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	return n == 1
}

// AwaitReadable waits until a read is worth trying. That read reports any error.
func AwaitReadable(fd int) {
	poll := [1]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	_, _ = unix.Ppoll(poll[:], nil, nil)
}

// AwaitWritable waits until a write is worth trying, or for the timeout. It fails if
// the other end has been closed.
func AwaitWritable(fd int, timeout time.Duration) error {
	poll := [1]unix.PollFd{{Fd: int32(fd), Events: unix.POLLOUT}}
	_, _ = unix.Poll(poll[:], int(timeout.Milliseconds())) // an interruption is like a timeout
	if poll[0].Revents&unix.POLLHUP != 0 {
		return os.ErrClosed
	}
	return nil
}

// Reopen returns a descriptor for writing to the same terminal without blocking, or
// -1. Changing the file's own mode would change it for the user's shell too.
func Reopen(terminal *os.File) int {
	path := fmt.Sprintf("/proc/self/fd/%d", terminal.Fd())
	fd, err := unix.Open(path, unix.O_WRONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return -1
	}
	return fd
}
