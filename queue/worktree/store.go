// Package worktree takes snapshots of git work trees, compares them, and undoes the
// difference between two.
//
// Each work tree has a repository of lineup's own, which holds its files byte for byte.
// The user's repository is only ever read, and none of its hooks or filters runs.
package worktree

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"lineup/queue/api"
)

var (
	errNowhere    = errors.New("there is no state directory")
	errHoldsState = errors.New("the work tree holds lineup's state directory")
)

// A Store keeps the snapshots of all of one user's work trees.
type Store struct {
	dir    string
	limits limits

	mu    sync.Mutex
	trees map[string]*tree // by root
	added int64            // bytes since the last Tidy
}

// Open returns the store in dir, which is made when it is first needed.
func Open(dir string) *Store {
	return &Store{dir: dir, limits: defaultLimits, trees: map[string]*tree{}}
}

// Clear deletes every snapshot.
func (s *Store) Clear() error { return os.RemoveAll(s.dir) }

func (s *Store) treeAt(root string) *tree {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.trees[root] == nil {
		sum := sha256.Sum256([]byte(root))
		s.trees[root] = &tree{store: s, root: root, dir: filepath.Join(s.dir, fmt.Sprintf("%x", sum[:8]))}
	}
	return s.trees[root]
}

// treeOf returns the work tree that holds dir, and dir's path within it. It starts no process.
func (s *Store) treeOf(dir string) (t *tree, within string, err error) {
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil || !filepath.IsAbs(dir) {
		return nil, "", api.ErrNoWorkTree
	}
	root := dir
	for !isTop(root) {
		if root == filepath.Dir(root) {
			return nil, "", api.ErrNoWorkTree
		}
		root = filepath.Dir(root)
	}
	switch {
	case s.dir == "":
		return nil, "", errNowhere
	case Contains(root, physical(s.dir)):
		return nil, "", errHoldsState
	}
	within, err = filepath.Rel(root, dir)
	return s.treeAt(root), within, err
}

// isTop reports whether dir is the top of a work tree. An empty .git is not enough: Codex's
// sandbox makes one in each directory that it may write to, /tmp among them.
func isTop(dir string) bool {
	dotGit := filepath.Join(dir, ".git")
	info, err := os.Stat(dotGit)
	if err != nil {
		return false
	}
	if info.IsDir() {
		return exists(filepath.Join(dotGit, "HEAD"))
	}
	return info.Size() > 0
}

// physical resolves the symlinks in as much of a path as exists.
func physical(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	switch {
	case err == nil:
		return resolved
	case path == filepath.Dir(path):
		return path
	}
	return filepath.Join(physical(filepath.Dir(path)), filepath.Base(path))
}

// Contains reports whether path is dir or is below it.
func Contains(dir, path string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
