package store

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
)

// A Dir is where one user's state is kept.
type Dir string

// nowhere is the Dir of a user who has no home directory. Nothing can be saved in it.
const nowhere Dir = ""

var errNoHome = errors.New("there is no home directory to save in: set HOME or XDG_STATE_HOME")

// DefaultDir returns lineup's directory under XDG_STATE_HOME. It is never a relative
// path, which would put the queue in the user's project.
func DefaultDir() Dir {
	return chooseDir(os.Getenv("XDG_STATE_HOME"), os.Getenv("HOME"), accountHome)
}

func chooseDir(stateHome, home string, accountHome func() string) Dir {
	if filepath.IsAbs(stateHome) {
		return Dir(filepath.Join(stateHome, "lineup"))
	}
	if !filepath.IsAbs(home) {
		home = accountHome()
	}
	if !filepath.IsAbs(home) {
		return nowhere
	}
	return Dir(filepath.Join(home, ".local", "state", "lineup"))
}

// accountHome returns the home directory that the system has for this user, if any.
func accountHome() string {
	account, err := user.Current()
	if err != nil {
		return ""
	}
	return account.HomeDir
}

// path returns the path of a file in d. Nowhere has only the empty path, which cannot
// be opened.
func (d Dir) path(names ...string) string {
	if d == nowhere {
		return ""
	}
	return filepath.Join(string(d), filepath.Join(names...))
}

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
