// Package control is the socket between a running lineup and its subcommands.
// A client connects, writes one request as JSON and reads responses.
//
// Each lineup has a socket named for its process ID, in a directory that only
// its user can enter. The server also checks who is at the other end.
package control

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// timeout bounds the sending of a request, and of each response.
const timeout = 10 * time.Second

// A Dir is the directory of one user's sockets.
type Dir string

// DefaultDir returns where the sockets are.
func DefaultDir() Dir {
	if runtime := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(runtime) {
		return Dir(filepath.Join(runtime, "lineup"))
	}
	return Dir(filepath.Join(os.TempDir(), fmt.Sprintf("lineup-%d", os.Getuid())))
}

func (d Dir) socket(process int) string { return filepath.Join(string(d), strconv.Itoa(process)) }

// check refuses a directory that someone else could have made or can enter.
func (d Dir) check() error {
	info, err := os.Lstat(string(d))
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Getuid() || info.Mode()&(os.ModeType|0o077) != os.ModeDir {
		return fmt.Errorf("%s is not a directory that only you can enter: remove it, or set XDG_RUNTIME_DIR", d)
	}
	return nil
}
