package worktree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// limits bound the snapshots. The sizes are in bytes.
type limits struct {
	file     int64 // one file
	snapshot int64 // all that is new or changed in one snapshot
	files    int   // likewise
	store    int64 // all repositories together
	age      time.Duration
}

var defaultLimits = limits{file: 16 << 20, snapshot: 512 << 20, files: 200_000, store: 2 << 30, age: 14 * 24 * time.Hour}

// Tidying is due after tidyInterval, or once tidyBytes have been added.
const (
	tidyInterval = 24 * time.Hour
	tidyBytes    = 128 << 20
)

func (s *Store) noteAdded(bytes int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.added += bytes
}

// Tidy deletes what is past the limits of age and size, if it is time to look.
func (s *Store) Tidy() {
	stamp := filepath.Join(s.dir, "tidied")
	s.mu.Lock()
	grown := s.added > tidyBytes
	if grown {
		s.added = 0
	}
	s.mu.Unlock()
	if s.dir == "" || (!grown && time.Since(modified(stamp)) < tidyInterval) {
		return
	}
	if err := os.WriteFile(stamp, nil, 0o600); err == nil {
		s.tidy()
	}
}

// tidy reports no failure: the next one tries again.
func (s *Store) tidy() {
	dirs := s.repositories()
	slices.SortFunc(dirs, func(a, b string) int { return modified(b).Compare(modified(a)) })
	room := s.limits.store
	for _, dir := range dirs { // the most recently used first
		t := &tree{store: s, root: dir, dir: dir}
		unused := time.Since(modified(dir)) > s.limits.age
		_ = t.locked(t.expire)
		size := diskUsage(dir)
		if unused || size > room {
			_ = t.locked(func() error { return os.RemoveAll(dir) })
		} else {
			room -= size
		}
	}
}

// expire deletes the old receipts, and the files that only they had.
func (t *tree) expire() error {
	receipts, _ := os.ReadDir(t.path("refs", "receipts")) // there may be none
	for _, receipt := range receipts {
		refs := t.path("refs", "receipts", receipt.Name())
		if time.Since(modified(refs)) > t.store.limits.age {
			_ = os.Remove(t.path("receipts", receipt.Name())) // it may never have been finished
			_ = os.RemoveAll(refs)
		}
	}
	_, err := t.git("", "prune", "--expire=1.day.ago") // a row under way has a snapshot with no ref
	return err
}

func (s *Store) repositories() []string {
	entries, _ := os.ReadDir(s.dir) // there may be none
	var dirs []string
	for _, entry := range entries {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(s.dir, entry.Name()))
		}
	}
	return dirs
}

// modified returns the zero time for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// diskUsage counts whole blocks, as most of a repository's files are tiny.
func diskUsage(dir string) (bytes int64) {
	const block = 4096
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // it has just been deleted
		}
		if info, err := entry.Info(); err == nil {
			bytes += (info.Size() + block - 1) / block * block
		}
		return nil
	})
	return bytes
}
