package worktree

import (
	"os"
	"time"
)

// A file that is moved in from where no snapshot looks, as in `mv .env config/app.env`, seems
// to be new. Deleting it would lose the only copy. Its time gives it away.

// timeSlack allows for file systems that keep coarse times.
const timeSlack = 2 * time.Second

// Predates reports whether path is a regular file that was last written before t.
func Predates(path string, t time.Time) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular() && info.ModTime().Before(t.Add(-timeSlack))
}

// A MovedIn is the name of such a file, which an undo would have to remove.
type MovedIn string

func (m MovedIn) Error() string {
	return string(m) + " is older than the row, so it may be the only copy of a file that was moved there. " +
		"Move it to a safe place, and undo again"
}
