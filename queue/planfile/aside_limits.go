package planfile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lineup/queue/worktree"
)

// This file deals with what a failed task can leave that does not belong on a branch.

// refuseMovedIn fails if a changed file was not written by the task, but moved in from where
// git does not look. It may be a secret, and the only copy.
func (w workTree) refuseMovedIn(start taskStart, files string) error {
	raw, err := w.git("diff-tree", "-r", "-z", "--no-renames", start.Files, files)
	if err != nil || raw == "" {
		return err
	}
	wasThere := map[string]bool{}
	var paths, blobs []string
	for record := range slices.Chunk(strings.Split(strings.TrimSuffix(raw, "\x00"), "\x00"), 2) {
		fields := strings.Fields(record[0]) // two modes, two blobs and a letter
		wasThere[fields[2]] = true
		blobs = append(blobs, fields[3])
		paths = append(paths, record[1])
	}
	for i, path := range paths {
		if !wasThere[blobs[i]] && worktree.Predates(filepath.Join(w.dir, path), start.At) {
			return fmt.Errorf("%s is older than the task, so it may be the only copy of a file that was moved there: "+
				"check it, and put the task's changes away yourself", path)
		}
	}
	return nil
}

// moveRepositories takes the repositories that the task has made out of the work tree, whole.
// A later task's commit would get a link to each.
func (w workTree) moveRepositories(start taskStart, branch string, out io.Writer) error {
	nested, err := w.scratch.nested()
	if err != nil || len(nested) == 0 {
		return err
	}
	gitDir, err := w.path("--git-common-dir")
	if err != nil {
		return err
	}
	for _, path := range nested {
		if start.keeps(path) {
			continue
		}
		place := filepath.Join(gitDir, branch, path)
		err = os.MkdirAll(filepath.Dir(place), 0o700)
		if err != nil {
			return err
		}
		err = os.Rename(filepath.Join(w.dir, path), place)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(out, "The repository that it made in %s has been moved to %s\n", path, place)
	}
	return nil
}

// keeps reports whether path is a kept one, or is in a directory that is.
func (s taskStart) keeps(path string) bool {
	return slices.ContainsFunc(s.Kept, func(kept string) bool {
		return strings.HasPrefix(path+"/", strings.TrimSuffix(kept, "/")+"/")
	})
}
