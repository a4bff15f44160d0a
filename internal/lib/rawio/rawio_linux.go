// Package rawio reads and writes descriptors that do not block.
//
// On Linux it does so behind the back of Go's scheduler. A call on a terminal takes
// just long enough for the scheduler to hand the processor to another thread, and in
// a flood that costs a third of the throughput.
package rawio

import (
	"fmt"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func transfer(call uintptr, fd int, p []byte) (int, error) {
	n, _, errno := unix.RawSyscall(call, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

// Read reads what is there.
func Read(fd int, p []byte) (int, error) { return transfer(unix.SYS_READ, fd, p) }

// Write writes what fits, and returns how much that was.
func Write(fd int, p []byte) int {
	n, _ := transfer(unix.SYS_WRITE, fd, p) // a write of the rest will tell
	return n
}

// Soon reports whether there is something to read within a moment.
func Soon(fd int) bool {
	poll, moment := unix.PollFd{Fd: int32(fd), Events: unix.POLLIN}, unix.NsecToTimespec(int64(500*time.Microsecond))
	n, _, _ := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&poll)), 1, uintptr(unsafe.Pointer(&moment)), 0, 0, 0)
	return n == 1
}

// Reopen returns a descriptor for writing to the same terminal without blocking, or
// -1. Changing the file's own mode would change it for the user's shell too.
func Reopen(terminal *os.File) int {
	fd, _ := unix.Open(fmt.Sprintf("/proc/self/fd/%d", terminal.Fd()), unix.O_WRONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	return fd
}
