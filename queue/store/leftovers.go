package store

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lineup/queue/api"
	"lineup/queue/row"
)

// A leftover is a journal that has been read back, and is locked until it is closed.
type leftover struct {
	*journal
	time time.Time
}

func (j *journal) name() string { return strings.TrimSuffix(filepath.Base(j.path), extension) }

func (l leftover) describe() api.Leftover {
	return api.Leftover{Name: l.name(), Agent: l.agent, Dir: l.dir, Time: l.time, Rows: append([]row.Row{}, l.rows.Rows()...), Draft: l.draft}
}

// scan returns the leftovers, newest first, with an error for any that it has had
// to set aside. It deletes those that hold nothing, or that have been restored.
func (d Dir) scan() (all []leftover, err error) {
	entries, _ := os.ReadDir(d.queues()) // there is none before the first row
	var restored []string
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), ".new") && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(d.queues(), entry.Name())) // a crash left it half written
		}
		if !strings.HasSuffix(entry.Name(), extension) {
			continue
		}
		l, failed := d.read(filepath.Join(d.queues(), entry.Name()))
		if err = errors.Join(err, failed); l.journal != nil {
			all, restored = append(all, l), append(restored, l.restored...)
		}
	}
	all = slices.DeleteFunc(all, func(l leftover) bool {
		spent := len(l.rows.Rows()) == 0 && l.draft == "" || slices.Contains(restored, l.name())
		if spent {
			_ = os.Remove(l.path) // or the next scan will
			l.close()
		}
		return spent
	})
	slices.SortFunc(all, func(a, b leftover) int { return cmp.Or(b.time.Compare(a.time), strings.Compare(b.path, a.path)) })
	return all, err
}

// read returns no journal for a file that is in use.
func (d Dir) read(path string) (leftover, error) {
	file, err := os.Open(path)
	if err != nil {
		return leftover{}, nil // it has just been deleted
	}
	j := &journal{path: path, file: file, ended: true}
	locked := lock(file) == nil
	opened, _ := file.Stat() // either failure leaves them different
	if named, _ := os.Stat(path); !locked || !os.SameFile(opened, named) {
		j.close()
		return leftover{}, nil
	}
	data, err := io.ReadAll(file)
	if err == nil {
		j.contents, err = parse(data)
	}
	if errors.Is(err, errDamaged) || opened.Mode().Perm() == behind {
		j.rows.MarkMaybeSent()
	}
	if errors.Is(err, errDamaged) {
		return d.setAside(j, opened.ModTime())
	} else if err != nil {
		j.close()
		return leftover{}, fmt.Errorf("cannot read the queue in %s: %w", path, err)
	}
	return leftover{j, opened.ModTime()}, nil
}

// setAside renames a damaged file, and keeps what is sound in it under a new name.
func (d Dir) setAside(damaged *journal, modified time.Time) (leftover, error) {
	defer damaged.close()
	j, aside := newJournal(d.queues()), damaged.path+".damaged"
	j.contents, j.ended = damaged.contents, true
	if err := errors.Join(j.rewrite(), os.Rename(damaged.path, aside)); err != nil {
		j.close()
		return leftover{}, fmt.Errorf("%s is damaged, and cannot be set aside: %w", damaged.path, err)
	}
	return leftover{j, modified}, fmt.Errorf("a saved queue was damaged; what could be read can be restored, and the file is kept as %s", aside)
}

// Leftovers returns every leftover, newest first, even if there is an error.
func (d Dir) Leftovers() ([]api.Leftover, error) {
	all, err := d.scan()
	described := []api.Leftover{}
	for _, l := range all {
		described = append(described, l.describe())
		l.close()
	}
	return described, err
}

// Discard deletes a leftover.
func (d Dir) Discard(name string) error {
	s := d.Open()
	if _, err := s.Recall("", api.Recall{Name: name}); err != nil {
		return err
	}
	defer s.claims[name].close()
	return os.Remove(s.claims[name].path)
}

// Recall finds a leftover for a conversation in dir. After a Peek that finds none,
// there is no error unless some file was unreadable.
func (s *Store) Recall(dir string, r api.Recall) (found api.Leftover, err error) {
	all, err := s.dir.scan()
	for _, l := range all {
		defer func() {
			if s.claims[l.name()] != l.journal {
				l.close()
			}
		}()
	}
	for _, j := range s.all {
		if j.ended { // the disk has not taken it
			all = slices.Insert(all, 0, leftover{j, time.Now()})
		}
	}
	i := slices.IndexFunc(all, func(l leftover) bool { return l.name() == r.Name || r.Name == "" && l.dir == dir })
	switch {
	case i < 0 && r.Peek:
		return found, err
	case i < 0:
		return found, errors.Join(errors.New("there is no such queue to restore: `lineup restore --list` shows all that is left over"), err)
	case r.Peek:
		return all[i].describe(), err
	}
	s.claims[all[i].name()] = all[i].journal
	s.all = slices.DeleteFunc(s.all, func(j *journal) bool { return j == all[i].journal })
	return all[i].describe(), nil
}
