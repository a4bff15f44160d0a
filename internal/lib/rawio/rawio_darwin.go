// Package rawio reads and writes descriptors that do not block. On macOS it does so
// in the ordinary way.
package rawio

import (
	"os"

	"golang.org/x/sys/unix"
)

// Read reads what is there.
func Read(fd int, p []byte) (int, error) {
	n, err := unix.Read(fd, p)
	return max(n, 0), err
}

// Write writes what fits, and returns how much that was.
func Write(fd int, p []byte) int {
	n, _ := unix.Write(fd, p) // a write of the rest will tell
	return max(n, 0)
}

// Soon would report whether there is something to read within a moment.
func Soon(int) bool { return false }

// Reopen would return a descriptor for writing to the same terminal without blocking.
func Reopen(*os.File) int { return -1 }
