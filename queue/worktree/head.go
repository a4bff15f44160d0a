package worktree

import "os"

// A usersHead remembers the commit that the user has checked out. git writes to the reflog
// whenever that changes, so it need not be asked again until then.
type usersHead struct {
	reflog string
	seen   os.FileInfo // nil if there is no reflog
	commit string
}

// read returns the commit, or nothing if there is none yet.
func (h *usersHead) read(root string) string {
	now, _ := os.Stat(h.reflog)
	unchanged := now != nil && h.seen != nil && now.Size() == h.seen.Size() && now.ModTime().Equal(h.seen.ModTime())
	if !unchanged {
		h.seen = now
		h.commit, _ = usersGit(root, "rev-parse", "--quiet", "--verify", "HEAD")
	}
	return h.commit
}
