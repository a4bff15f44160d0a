package store

import (
	"errors"
	"os"
	"path/filepath"

	"lineup/internal/lib/home"
)

// A Dir is where one user's state is kept.
type Dir string

// nowhere is the Dir of a user who has no home directory. Nothing can be saved in it.
const nowhere Dir = ""

var errNoHome = errors.New("there is no home directory to save in: set HOME or XDG_STATE_HOME")

// DefaultDir returns lineup's directory under XDG_STATE_HOME. It is never a relative
// path, which would put the queue in the user's project.
func DefaultDir() Dir {
	return chooseDir(os.Getenv("XDG_STATE_HOME"), home.Dir())
}

func chooseDir(stateHome, userHome string) Dir {
	switch {
	case filepath.IsAbs(stateHome):
		return Dir(filepath.Join(stateHome, "lineup"))
	case userHome == "":
		return nowhere
	}
	return Dir(filepath.Join(userHome, ".local", "state", "lineup"))
}

// path returns the path of a file in d. Nowhere has only the empty path, which cannot
// be opened.
func (d Dir) path(names ...string) string {
	if d == nowhere {
		return ""
	}
	return filepath.Join(string(d), filepath.Join(names...))
}

// Snapshots returns where the snapshots of work trees are kept.
func (d Dir) Snapshots() string { return d.path("snapshots") }

func (d Dir) queues() string { return d.path("queues") }

func (d Dir) queueFile(name string) string { return d.path("queues", name+extension) }

// Check reports why a queue could not be saved, if it could not.
func (d Dir) Check() error {
	j := newJournal(d)
	defer j.close()
	if err := j.rewrite(); err != nil {
		return err
	}
	return os.Remove(j.path())
}
