package control

import (
	"os"

	"golang.org/x/sys/unix"
)

// A watcher waits for files to be removed from directories.
type watcher struct {
	fd     int
	events *os.File
}

func newWatcher() (*watcher, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	return &watcher{fd: fd, events: os.NewFile(uintptr(fd), "inotify")}, nil
}

func (w *watcher) watch(dirs Dirs) {
	const removals = unix.IN_DELETE | unix.IN_MOVED_FROM | unix.IN_DELETE_SELF | unix.IN_MOVE_SELF
	for _, dir := range dirs {
		_, _ = unix.InotifyAddWatch(w.fd, string(dir), removals) // it may have just been removed
	}
}

func (w *watcher) wait() error {
	var buffer [4096]byte
	_, err := w.events.Read(buffer[:])
	return err
}

func (w *watcher) close() {
	_ = w.events.Close() // nothing was written
}
