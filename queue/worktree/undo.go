package worktree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"lineup/queue/outcome"
)

// This file works out what an undo would do. apply.go does it.

// ErrUndone says that an undo would change nothing.
var ErrUndone = errors.New("its changes are no longer there")

// A Conflict lists the files in which a receipt's changes can no longer be reversed.
type Conflict []string

func (c Conflict) Error() string {
	return "it conflicts with later changes in " + strings.Join(c, ", ")
}

// A mode is a kind of file, as git writes it.
type mode string

const (
	absent     mode = "000000"
	regular    mode = "100644"
	executable mode = "100755"
	symlink    mode = "120000"
	other      mode = "other" // a directory, say
)

func modeOf(info os.FileInfo) mode {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		return symlink
	case !info.Mode().IsRegular():
		return other
	case info.Mode()&0o100 != 0:
		return executable
	}
	return regular
}

// A file is what is at a path. A symlink's content is its target.
type file struct {
	mode    mode
	content string
}

func (f file) isPlain() bool { return f.mode == regular || f.mode == executable }

func readFile(path string) (file, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{mode: absent}, nil
	}
	if err != nil {
		return file{}, err
	}
	f := file{mode: modeOf(info)}
	if f.mode == symlink {
		f.content, err = os.Readlink(path)
	}
	if f.isPlain() {
		var data []byte
		data, err = os.ReadFile(path)
		f.content = string(data)
	}
	return f, err
}

// An edit is what an undo does to one path.
type edit struct {
	name     string
	from, to file
	// renamedTo is where a file that comes back is now, if the row only renamed it.
	renamedTo string
}

// Undo reverses a receipt's changes in the work tree, or changes nothing. What it does is
// first kept as a receipt with the new name, so that it can be undone too.
func (s *Store) Undo(r Receipt, newName string) (changes outcome.Changes, err error) {
	t := s.treeAt(r.Root)
	err = t.locked(func() error {
		edits, err := t.planUndo(r)
		if err != nil {
			return err
		}
		changes, err = t.keepEdits(Receipt{Name: newName, Root: r.Root}, edits)
		if err != nil {
			return err
		}
		return t.apply(edits)
	})
	return changes, err
}

func (t *tree) planUndo(r Receipt) ([]edit, error) {
	changes, err := t.changes(r)
	if err != nil {
		return nil, err
	}
	files, err := t.readBlobs(changes)
	if err != nil {
		return nil, err
	}
	var edits []edit
	var conflict Conflict
	removed := map[string]bool{}
	wasThere := map[string]bool{}
	newNames := map[blob]string{}
	for _, c := range changes {
		wasThere[c.before.id] = true
		if c.before.mode == absent {
			newNames[c.after] = c.name
		}
	}
	for _, c := range changes {
		current, err := t.current(c.name)
		if err != nil {
			return nil, err
		}
		reversed, clean := t.reverse(files[c.before], files[c.after], current)
		switch {
		case !clean:
			conflict = append(conflict, c.name)
		case reversed == current:
		case !wasThere[c.after.id] && Predates(filepath.Join(t.root, c.name), r.Since):
			return nil, MovedIn(c.name)
		default:
			edits = append(edits, edit{name: c.name, from: current, to: reversed, renamedTo: newNames[c.before]})
			removed[c.name] = reversed.mode == absent
		}
	}
	for _, e := range edits {
		if e.from.mode == absent && !t.hasRoom(e.name, removed) {
			conflict = append(conflict, e.name)
		}
	}
	switch {
	case len(conflict) > 0:
		return nil, conflict
	case len(edits) == 0:
		return nil, ErrUndone
	}
	return edits, nil
}

// current returns the file that git would see at a path. A directory is not one.
func (t *tree) current(name string) (file, error) {
	info, err := t.lstat(name)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && info.IsDir()) {
		return file{mode: absent}, nil
	}
	return readFile(filepath.Join(t.root, name))
}

// hasRoom reports whether nothing will be in the way of a new file, once others are removed.
func (t *tree) hasRoom(name string, removed map[string]bool) bool {
	if obstacle := t.obstacle(name); obstacle != "" {
		return removed[obstacle]
	}
	room := true
	_ = fs.WalkDir(os.DirFS(t.root), name, func(inside string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !removed[inside] {
			room = false
		}
		return nil // what cannot be read makes apply fail
	})
	return room
}

// reverse takes the change from before to after out of the current file, and keeps any other.
func (t *tree) reverse(before, after, current file) (reversed file, clean bool) {
	switch {
	case current == after:
		return before, true
	case current == before:
		// Where names ignore case, a file that was renamed from a to A seems to be back already.
		return current, after.mode != absent
	case !before.isPlain() || !after.isPlain() || !current.isPlain():
		return file{}, false
	}
	reversed = current
	if before.mode != after.mode {
		reversed.mode = before.mode
	}
	switch after.content {
	case before.content:
		return reversed, true
	case current.content:
		reversed.content = before.content
		return reversed, true
	}
	merged, err := t.merge(current.content, after.content, before.content)
	reversed.content = merged
	return reversed, err == nil
}

// merge fails on a conflict, and on binary files.
func (t *tree) merge(ours, base, theirs string) (string, error) {
	args := []string{"merge-file", "--stdout"}
	for i, content := range []string{ours, base, theirs} {
		path := t.path("merge" + strconv.Itoa(i))
		defer func() { _ = os.Remove(path) }() // the next merge overwrites it
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			return "", err
		}
		args = append(args, path)
	}
	return t.git("", args...)
}

func (t *tree) readBlobs(changes []change) (map[blob]file, error) {
	files := map[blob]file{}
	var wanted []blob
	var request strings.Builder
	for _, c := range changes {
		for _, b := range []blob{c.before, c.after} {
			files[b] = file{mode: b.mode}
			if b.mode != absent {
				wanted = append(wanted, b)
				request.WriteString(b.id + "\n")
			}
		}
	}
	out, err := t.git(request.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	for _, b := range wanted {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return nil, errExpired
		}
		files[b] = file{mode: b.mode, content: rest[:size]}
		out = rest[size+1:]
	}
	return files, nil
}

// keepEdits makes a receipt of edits that are yet to be made.
func (t *tree) keepEdits(receipt Receipt, edits []edit) (outcome.Changes, error) {
	var before, after strings.Builder
	for _, e := range edits {
		importFile(&before, e.name, e.from)
		importFile(&after, e.name, e.to)
	}
	const commit = "commit %s\ncommitter lineup <lineup@localhost> now\ndata 0\n%s\n"
	stream := fmt.Sprintf(commit+commit, receipt.before(), before.String(), receipt.after(), after.String())
	if _, err := t.git(stream, "fast-import", "--quiet", "--date-format=now"); err != nil {
		return outcome.Changes{}, err
	}
	return t.keep(receipt)
}

// importFile adds a file to a commit in the format of git fast-import.
func importFile(commit *strings.Builder, name string, f file) {
	if f.mode == absent {
		return
	}
	quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(name)
	fmt.Fprintf(commit, "M %s inline \"%s\"\ndata %d\n%s\n", f.mode, quoted, len(f.content), f.content)
}
