package worktree

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
)

// A transaction changes files by renaming alone, so that each step can be taken back.
type transaction struct {
	root    string
	scratch string         // in the work tree, as a rename cannot leave its file system
	reverts []func() error // one for each step so far
}

// apply makes all of the edits or none.
func (t *tree) apply(edits []edit) error {
	scratch, err := os.MkdirTemp(t.root, ".lineup-undo-")
	if err != nil {
		return err
	}
	tx := transaction{root: t.root, scratch: scratch}
	err = tx.run(edits)
	if err != nil {
		if stuck := tx.rollBack(); stuck != nil {
			return fmt.Errorf("%w; putting the files back failed too, and the rest are in %s: %w", err, scratch, stuck)
		}
	} else {
		t.removeEmptied(edits)
	}
	_ = os.RemoveAll(scratch) // the undo's own receipt has all that is in it
	return err
}

func (tx *transaction) incoming(i int) string {
	return filepath.Join(tx.scratch, "new"+strconv.Itoa(i))
}
func (tx *transaction) outgoing(i int) string {
	return filepath.Join(tx.scratch, "old"+strconv.Itoa(i))
}

func (tx *transaction) run(edits []edit) error {
	for _, phase := range []func(int, edit) error{tx.write, tx.takeOut, tx.putIn} {
		for i, e := range edits {
			if err := phase(i, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// write prepares a file. It keeps the permissions of the one that it replaces, or was renamed to.
func (tx *transaction) write(i int, e edit) error {
	switch e.to.mode {
	case absent:
		return nil
	case symlink:
		return os.Symlink(e.to.content, tx.incoming(i))
	default:
	}
	permissions := fs.FileMode(0o666)
	if e.to.mode == executable {
		permissions = 0o777
	}
	err := os.WriteFile(tx.incoming(i), []byte(e.to.content), permissions)
	if err != nil {
		return err
	}
	if !e.from.isPlain() {
		return tx.keepRenamedPermissions(i, e)
	}
	info, err := os.Lstat(filepath.Join(tx.root, e.name))
	if err != nil {
		return err
	}
	permissions = info.Mode().Perm()
	switch e.to.mode {
	case e.from.mode:
	case executable:
		permissions |= (permissions & 0o444) >> 2 // whoever may read it
	default:
		permissions &^= 0o111
	}
	return os.Chmod(tx.incoming(i), permissions)
}

func (tx *transaction) keepRenamedPermissions(i int, e edit) error {
	info, err := os.Lstat(filepath.Join(tx.root, e.renamedTo))
	if isStillThere := err == nil && modeOf(info) == e.to.mode; !isStillThere {
		return nil
	}
	return os.Chmod(tx.incoming(i), info.Mode().Perm())
}

// takeOut moves a file aside, and checks that nobody has changed it since it was read.
func (tx *transaction) takeOut(i int, e edit) error {
	if e.from.mode == absent {
		return nil
	}
	if err := tx.rename(filepath.Join(tx.root, e.name), tx.outgoing(i)); err != nil {
		return err
	}
	taken, err := readFile(tx.outgoing(i))
	if err == nil && taken != e.from {
		return Conflict{e.name}
	}
	return err
}

func (tx *transaction) putIn(i int, e edit) error {
	if e.to.mode == absent {
		return nil
	}
	target := filepath.Join(tx.root, e.name)
	if err := tx.makeDir(filepath.Dir(target)); err != nil {
		return err
	}
	if exists(target) {
		if !holdsNoFile(target) {
			return Conflict{e.name}
		}
		if err := tx.rename(target, tx.outgoing(i)+".dir"); err != nil {
			return err
		}
	}
	return tx.rename(tx.incoming(i), target)
}

// holdsNoFile reports whether path is a directory with at most directories in it.
func holdsNoFile(path string) bool {
	return filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			return fs.ErrExist
		}
		return err
	}) == nil
}

func (tx *transaction) makeDir(dir string) error {
	if exists(dir) {
		return nil
	}
	if err := tx.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	tx.reverts = append(tx.reverts, func() error { return os.Remove(dir) })
	return nil
}

func (tx *transaction) rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	tx.reverts = append(tx.reverts, func() error { return os.Rename(to, from) })
	return nil
}

func (tx *transaction) rollBack() error {
	for _, revert := range slices.Backward(tx.reverts) {
		if err := revert(); err != nil {
			return err
		}
	}
	return nil
}

// removeEmptied removes the directories that the edits have left empty, as git does.
func (t *tree) removeEmptied(edits []edit) {
	for _, e := range edits {
		if e.to.mode != absent {
			continue
		}
		for dir := path.Dir(e.name); dir != "."; dir = path.Dir(dir) {
			if info, err := t.lstat(dir); err == nil && info.IsDir() {
				_ = os.Remove(filepath.Join(t.root, dir)) // it fails unless it is empty
			}
		}
	}
}
