package api

import (
	"errors"
	"time"
)

// ErrNoWorkTree says that a directory is not in a git work tree.
var ErrNoWorkTree = errors.New("not in a git work tree")

// A Capture is a snapshot of a git work tree.
type Capture struct {
	// Root is the top of the work tree. The other paths are relative to it.
	Root string
	// At is when it was begun.
	At time.Time
	// Commit holds the files, in lineup's own repository. Head is the user's HEAD.
	Commit, Head string
	// Omitted is the ignored files and the nested repositories. A directory ends in a slash.
	Omitted []string
	// Large has the size and time of each file that is too large to keep.
	Large map[string]string
}
