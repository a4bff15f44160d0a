package control

import (
	"errors"

	"golang.org/x/sys/unix"
)

// A watcher waits for files to be removed from directories. It also wakes when one is added.
type watcher struct {
	queue int
	dirs  []int
}

func newWatcher() (*watcher, error) {
	queue, err := unix.Kqueue() // which no child inherits
	if err != nil {
		return nil, err
	}
	return &watcher{queue: queue}, nil
}

// watch keeps the earlier descriptors until wait returns, as closing one drops its events.
func (w *watcher) watch(dirs Dirs) {
	for _, dir := range dirs {
		fd, err := unix.Open(string(dir), unix.O_EVTONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			continue // it has just been removed
		}
		w.dirs = append(w.dirs, fd)
		change := unix.Kevent_t{Fflags: unix.NOTE_WRITE | unix.NOTE_DELETE | unix.NOTE_RENAME}
		unix.SetKevent(&change, fd, unix.EVFILT_VNODE, unix.EV_ADD|unix.EV_CLEAR)
		_, _ = unix.Kevent(w.queue, []unix.Kevent_t{change}, nil, nil) // the others are still watched
	}
}

func (w *watcher) wait() error {
	defer w.closeDirs()
	_, err := unix.Kevent(w.queue, nil, make([]unix.Kevent_t, 1), nil)
	if errors.Is(err, unix.EINTR) {
		return nil // the caller finds nothing missing, and waits again
	}
	return err
}

func (w *watcher) closeDirs() {
	for _, fd := range w.dirs {
		_ = unix.Close(fd) // nothing was written
	}
	w.dirs = nil
}

func (w *watcher) close() {
	w.closeDirs()
	_ = unix.Close(w.queue) // nothing was written
}
