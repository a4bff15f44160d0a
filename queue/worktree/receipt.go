package worktree

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/queue/api"
	"lineup/queue/outcome"
)

var (
	errMoved   = errors.New("the agent moved to another work tree")
	errExpired = errors.New("its snapshots are no longer kept")
)

// A Receipt is the difference between two snapshots.
type Receipt struct {
	Name string `json:"name"`
	Root string `json:"root"`
	// Since is when the first was taken. That of an undo has none.
	Since time.Time `json:"since,omitzero"`
	// Uncovered is the paths that only one of the two covers, because the ignore rules changed.
	// They would look new or deleted when they are not, so they are left out.
	Uncovered []string `json:"uncovered,omitempty"`
	// MovedHead is set if a commit was made or checked out in between.
	MovedHead bool `json:"moved_head,omitempty"`
}

func (r Receipt) before() string { return "refs/receipts/" + r.Name + "/before" }
func (r Receipt) after() string  { return "refs/receipts/" + r.Name + "/after" }

// Record keeps how two snapshots differ, under a name.
func (s *Store) Record(name string, before, after api.Capture) (outcome.Changes, error) {
	if after.Root != before.Root {
		return outcome.Changes{}, errMoved
	}
	if file := changedLargeFile(before, after); file != "" {
		return outcome.Changes{}, fmt.Errorf("%s is larger than %d MiB", file, s.limits.file>>20)
	}
	changes := outcome.Changes{Known: true}
	if before.Commit == after.Commit {
		return changes, nil
	}
	t := s.treeAt(after.Root)
	err := t.locked(func() (err error) {
		changes, err = t.record(name, before, after)
		return err
	})
	return changes, err
}

func changedLargeFile(before, after api.Capture) string {
	for _, large := range []map[string]string{before.Large, after.Large} {
		for name := range large {
			if before.Large[name] != after.Large[name] {
				return name
			}
		}
	}
	return ""
}

func (t *tree) record(name string, before, after api.Capture) (outcome.Changes, error) {
	receipt := Receipt{Name: name, Root: t.root, Since: before.At, MovedHead: before.Head != after.Head}
	if err := writeFile(t.path(receipt.before()), []byte(before.Commit+"\n")); err != nil {
		return outcome.Changes{}, err
	}
	if err := writeFile(t.path(receipt.after()), []byte(after.Commit+"\n")); err != nil {
		return outcome.Changes{}, err
	}
	if slices.Equal(before.Omitted, after.Omitted) {
		return t.keep(receipt)
	}
	changes, err := t.changes(receipt)
	if err != nil {
		return outcome.Changes{}, err
	}
	for _, c := range changes {
		var uncovered string
		switch {
		case c.before.mode == absent:
			uncovered = omittedAs(before, c.name)
		case c.after.mode == absent:
			uncovered = omittedAs(after, c.name)
		}
		if uncovered != "" && !slices.Contains(receipt.Uncovered, uncovered) {
			receipt.Uncovered = append(receipt.Uncovered, uncovered)
		}
	}
	return t.keep(receipt)
}

// keep saves a receipt whose refs are there, and counts its changes.
func (t *tree) keep(receipt Receipt) (outcome.Changes, error) {
	out, err := t.diff(receipt, "--numstat", "--find-renames")
	if err != nil {
		return outcome.Changes{}, err
	}
	changes := outcome.Changes{Known: true}
	for line := range strings.Lines(out) {
		fields := strings.Split(line, "\t")
		added, _ := strconv.Atoi(fields[0]) // a binary file has no lines
		removed, _ := strconv.Atoi(fields[1])
		changes.Files++
		changes.Added += added
		changes.Removed += removed
	}
	data, err := json.Marshal(receipt)
	if err != nil {
		return outcome.Changes{}, err
	}
	return changes, writeFile(t.path("receipts", receipt.Name), data)
}

func (t *tree) diff(r Receipt, options ...string) (string, error) {
	args := slices.Concat([]string{"diff-tree", "-r"}, options, []string{r.before(), r.after(), "--"})
	for _, name := range r.Uncovered {
		args = append(args, ":(exclude,literal)"+name)
	}
	return t.git("", args...)
}

// A change is one file's part in a receipt.
type change struct {
	name          string
	before, after blob
}

// A blob is a file in a snapshot.
type blob struct {
	mode mode
	id   string
}

func (t *tree) changes(r Receipt) ([]change, error) {
	out, err := t.diff(r, "--raw", "-z", "--no-renames")
	var changes []change
	for pair := range slices.Chunk(records(out), 2) {
		fields := strings.Fields(strings.TrimPrefix(pair[0], ":"))
		changes = append(changes, change{
			name:   pair[1],
			before: blob{mode(fields[0]), fields[2]},
			after:  blob{mode(fields[1]), fields[3]},
		})
	}
	return changes, err
}

// Find returns the receipt with a name.
func (s *Store) Find(name string) (Receipt, error) {
	for _, dir := range s.repositories() {
		data, err := os.ReadFile(filepath.Join(dir, "receipts", name))
		if err != nil {
			continue
		}
		var receipt Receipt
		err = json.Unmarshal(data, &receipt)
		return receipt, err
	}
	return Receipt{}, errExpired
}

// Patch returns a receipt's changes as git prints them with these options.
func (s *Store) Patch(r Receipt, options ...string) (patch string, err error) {
	t := s.treeAt(r.Root)
	err = t.locked(func() error {
		patch, err = t.diff(r, append(options, "--find-renames")...)
		return err
	})
	return patch, err
}
