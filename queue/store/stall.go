package store

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// When the disk hangs, lineup goes on sending rows, and their file still says that they
// wait. That file cannot be changed, so an empty file elsewhere marks it as stalled.
// A leftover with such a mark is restored with every row as maybe sent.

// A stallTracker is the part of a Store that other goroutines may use. Its mutex is
// never held during I/O.
type stallTracker struct {
	mu     sync.Mutex
	open   map[string]bool // the names of the queues whose rows this lineup may send
	marked map[string]bool
}

func newStallTracker() *stallTracker {
	return &stallTracker{open: map[string]bool{}, marked: map[string]bool{}}
}

func (t *stallTracker) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[name] = true
}

func (t *stallTracker) remove(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.open, name)
}

func (t *stallTracker) isMarked(name string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.marked[name]
}

// MarkStalled records that rows may be sent before their queues are saved. It returns
// at once, and may be called while another goroutine is stuck in any other method.
func (s *Store) MarkStalled() {
	t := s.stalls
	t.mu.Lock()
	defer t.mu.Unlock()
	for name := range t.open {
		if t.marked[name] {
			continue
		}
		t.marked[name] = true
		for _, path := range stallMarks(name) {
			go t.createMark(name, path) // each on its own, as one may be on the disk that hangs
		}
	}
}

func (t *stallTracker) createMark(name, path string) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return // the other place may do
	}
	_ = file.Close()
	if !t.isMarked(name) { // the stall ended meanwhile
		_ = os.Remove(path)
	}
}

// ClearStalled undoes MarkStalled. Call it once every job so far has been synced.
func (s *Store) ClearStalled() {
	t := s.stalls
	t.mu.Lock()
	names := slices.Collect(maps.Keys(t.marked))
	clear(t.marked)
	t.mu.Unlock()
	for _, name := range names {
		removeStallMarks(name)
	}
}

// stallMarks returns the paths of a queue's marks. The runtime directory is in memory,
// and /tmp is the same for every process and outlasts a logout.
func stallMarks(name string) []string {
	file := "lineup-" + name + ".stalled"
	paths := []string{filepath.Join("/tmp", file)}
	if dir := os.Getenv("XDG_RUNTIME_DIR"); filepath.IsAbs(dir) {
		paths = append(paths, filepath.Join(dir, file))
	}
	return paths
}

func hasStallMark(name string) bool {
	return slices.ContainsFunc(stallMarks(name), func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	})
}

func removeStallMarks(name string) {
	for _, path := range stallMarks(name) {
		_ = os.Remove(path) // usually there is none
	}
}
