package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"lineup/queue/api"
	"lineup/queue/row"
)

// A temporary file that is older than abandonedAge was left half written by a crash.
const abandonedAge = time.Hour

// A leftover is a journal that has been read back, and is locked until it is closed.
type leftover struct {
	*journal
	modified time.Time
	damaged  bool // only the start of its file could be read
}

func (j *journal) describe(modified time.Time) api.Leftover {
	l := api.Leftover{
		Name:  j.name,
		Agent: j.agent,
		Dir:   j.dir,
		Place: j.place,
		Asked: j.asked,
		Time:  modified,
		Rows:  append([]row.Row{}, j.rows.Rows()...), // never null in JSON
	}
	if j.hasDraft() {
		l.Draft = j.draft.Line()
		l.DraftKind = j.draft.Kind
	}
	return l
}

// Leftovers returns every leftover, newest first, even if there is an error. On the
// way, it repairs damaged files, and deletes those that hold nothing or have been
// restored. It has one queue open at a time.
func (d Dir) Leftovers() ([]api.Leftover, error) {
	names, listError := d.queueNames()
	all, readError := d.readLeftovers(names)
	return all, errors.Join(listError, readError)
}

func (d Dir) readLeftovers(names []string) ([]api.Leftover, error) {
	var problems []error
	var found []api.Leftover
	restored := map[string]bool{}
	for _, name := range names {
		l, err := d.readLeftover(name, lockAsReader)
		if errors.Is(err, errTaken) {
			continue
		}
		if err != nil {
			problems = append(problems, err)
			continue
		}
		l.close()
		if l.damaged {
			problems = append(problems, d.repair(name))
		}
		found = append(found, l.describe(l.modified))
		for _, name := range l.restored {
			restored[name] = true
		}
	}

	kept := []api.Leftover{}
	for _, l := range found {
		empty := len(l.Rows) == 0 && l.Draft == ""
		if empty || restored[l.Name] {
			spent := journal{home: d, name: l.Name}
			_ = spent.remove() // or the next scan will
		} else {
			kept = append(kept, l)
		}
	}
	slices.SortFunc(kept, newestFirst)
	return kept, errors.Join(problems...)
}

func newestFirst(a, b api.Leftover) int {
	return cmp.Or(b.Time.Compare(a.Time), strings.Compare(b.Name, a.Name))
}

// queueNames lists the queues, live or left over. It deletes abandoned temporary files.
func (d Dir) queueNames() ([]string, error) {
	entries, err := os.ReadDir(d.queues())
	neverSaved := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if neverSaved {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if name, found := strings.CutSuffix(entry.Name(), extension); found {
			names = append(names, name)
		} else if isAbandoned(entry) {
			_ = os.Remove(filepath.Join(d.queues(), entry.Name())) // or the next scan will
		}
	}
	return names, err
}

func isAbandoned(entry fs.DirEntry) bool {
	if !strings.HasSuffix(entry.Name(), tempExtension) {
		return false
	}
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > abandonedAge
}

// readLeftover opens, locks and reads a queue's file. It fails with errTaken if the
// queue has an owner.
func (d Dir) readLeftover(name string, lock func(*os.File) error) (leftover, error) {
	path := d.queueFile(name)
	file, err := openLocked(path, lock)
	if err != nil {
		return leftover{}, fmt.Errorf("cannot open the queue in %s: %w", path, err)
	}
	l := leftover{journal: &journal{home: d, name: name, file: file, ended: true}}
	if err := l.load(); err != nil {
		l.close()
		return leftover{}, fmt.Errorf("cannot read the queue in %s: %w", path, err)
	}
	return l, nil
}

func (l *leftover) load() error {
	info, err := l.file.Stat()
	if err != nil {
		return err
	}
	l.modified = info.ModTime()
	l.contents, err = parse(l.file)
	l.damaged = errors.Is(err, errDamaged)
	if err != nil && !l.damaged {
		return err
	}
	missedChanges := l.damaged || info.Mode().Perm() == outdatedMode || hasStallMark(l.name)
	if missedChanges {
		l.rows.MarkMaybeSent()
	}
	return nil
}

// repair sets a copy of a damaged file aside, and rewrites the file with what could be
// read. Its error is what to tell the user, whether or not that has worked.
func (d Dir) repair(name string) error {
	l, err := d.readLeftover(name, lockAsOwner)
	if errors.Is(err, errTaken) {
		return nil // another lineup is repairing it
	}
	if err != nil {
		return err
	}
	defer l.close()
	if !l.damaged {
		return nil // another lineup has repaired it
	}
	aside := l.path() + ".damaged"
	whole, err := os.ReadFile(l.path())
	if err == nil {
		err = os.WriteFile(aside, whole, 0o600)
	}
	if err == nil {
		err = l.rewrite()
	}
	if err != nil {
		return fmt.Errorf("%s is damaged, and cannot be set aside: %w", l.path(), err)
	}
	return fmt.Errorf("a saved queue was damaged; what could be read can be restored, and the file is kept as %s", aside)
}
