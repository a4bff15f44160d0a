// Package control is the socket between a running lineup and its subcommands.
// A client connects, writes one request as JSON and reads responses.
//
// Each lineup has a socket named for its process ID, in a directory that only
// its user can enter. The server also checks who is at the other end.
package control

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"lineup/internal/lib/home"
)

// timeout bounds the sending of a request, and of each response.
const timeout = 10 * time.Second

// A Dir is a directory of one user's sockets.
type Dir string

// Dirs are the places to listen and to look. A lineup listens in all that it can, so
// a subcommand needs to share only one of them.
type Dirs []Dir

// DefaultDirs returns the directory under XDG_RUNTIME_DIR, if that is set, and TmpDir.
func DefaultDirs() Dirs {
	var dirs Dirs
	runtime := os.Getenv("XDG_RUNTIME_DIR")
	if filepath.IsAbs(runtime) {
		dirs = append(dirs, Dir(filepath.Join(runtime, "lineup")))
	}
	return append(dirs, TmpDir(home.Dir()))
}

// TmpDir returns the directory that a caller finds whatever its XDG_RUNTIME_DIR and
// TMPDIR, as under cron. Each home has its own, as it has its own saved queues.
func TmpDir(home string) Dir {
	checksum := crc32.ChecksumIEEE([]byte(filepath.Clean(home)))
	return Dir(fmt.Sprintf("/tmp/lineup-%d-%08x", os.Getuid(), checksum))
}

func (d Dir) socket(process int) string {
	return filepath.Join(string(d), strconv.Itoa(process))
}

// check refuses a directory that someone else could have made or can enter.
func (d Dir) check() error {
	info, err := os.Lstat(string(d))
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	isOwn := ok && int(stat.Uid) == os.Getuid()
	isPrivate := info.Mode().Perm()&0o077 == 0
	if !info.IsDir() || !isOwn || !isPrivate {
		return fmt.Errorf("%s is not a private directory of yours: remove it, or set XDG_RUNTIME_DIR", d)
	}
	return nil
}
