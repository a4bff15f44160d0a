package worktree

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"lineup/queue/api"
)

var errIgnored = errors.New("git ignores this directory")

// Take takes a snapshot of the work tree that holds dir. Outside one, it returns
// api.ErrNoWorkTree at once.
func (s *Store) Take(dir string) (api.Capture, error) {
	t, within, err := s.treeOf(dir)
	if err != nil {
		return api.Capture{}, err
	}
	var capture api.Capture
	err = t.locked(func() (err error) {
		capture, err = t.take()
		return err
	})
	if err == nil && omittedAs(capture, within+"/") != "" {
		return api.Capture{}, errIgnored
	}
	return capture, err
}

func (t *tree) take() (api.Capture, error) {
	began := time.Now()
	_ = os.Remove(t.path("index.lock")) // a git that was killed may have left it
	if err := t.prepare(); err != nil {
		return api.Capture{}, err
	}
	head := make(chan string, 1)
	go func() { head <- t.head.read(t.root) }()
	found, err := t.scanAll()
	usersHead := <-head
	if err != nil {
		return api.Capture{}, err
	}
	large, err := t.stage(found.changed)
	if err != nil {
		return api.Capture{}, err
	}
	capture := api.Capture{Root: t.root, At: began, Omitted: found.omitted, Large: large, Head: usersHead, Commit: t.lastCommit()}
	if found.uncommitted || len(found.changed) > 0 || capture.Commit == "" {
		capture.Commit, err = t.commit()
	}
	now := time.Now()
	_ = os.Chtimes(t.dir, now, now) // for Tidy
	return capture, err
}

// prepare is needed once in each process, and again if the repository has been deleted.
func (t *tree) prepare() error {
	if t.prepared && exists(t.path("info", "attributes")) {
		return nil
	}
	if err := t.create(); err != nil {
		return err
	}
	t.prepared = true
	return t.dropIgnored()
}

// dropIgnored takes the files that have come to be ignored out of the index. Those that
// the user's repository tracks all the same are put in.
func (t *tree) dropIgnored() error {
	listIgnored := []string{"ls-files", "-z", "--cached", "--ignored", "--exclude-standard"}
	ours, err := t.git("", listIgnored...)
	if err != nil {
		return err
	}
	if err := t.updateIndex(records(ours), "--force-remove"); err != nil {
		return err
	}
	theirs, err := usersGit(t.root, listIgnored...)
	if err != nil {
		return err
	}
	_, err = t.stage(records(theirs))
	return err
}

// A scan is how the work tree differs from the last snapshot.
type scan struct {
	changed, omitted []string
	nested           []string // repositories, which are among the omitted too
	uncommitted      bool     // the index has changed since
}

func (t *tree) scan() (scan, error) {
	out, err := t.git("", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching")
	var found scan
	for _, record := range records(out) {
		inIndex := record[0]
		inTree := record[1]
		name := record[3:]
		switch {
		case inTree == '!':
			found.omitted = append(found.omitted, name)
		case strings.HasSuffix(name, "/"):
			found.omitted = append(found.omitted, name)
			found.nested = append(found.nested, name)
		case inTree != ' ':
			found.changed = append(found.changed, name)
		}
		if !strings.ContainsRune(" ?!", rune(inIndex)) {
			found.uncommitted = true
		}
	}
	return found, err
}

// scanAll scans again after a change of the ignore rules, and for each level of new submodules.
func (t *tree) scanAll() (scan, error) {
	found, err := t.scan()
	isIgnoreFile := func(name string) bool { return path.Base(name) == ".gitignore" }
	if err == nil && t.lastCommit() != "" && slices.ContainsFunc(found.changed, isIgnoreFile) {
		if err := t.dropIgnored(); err != nil {
			return scan{}, err
		}
		found, err = t.scan()
	}
	for err == nil {
		i := slices.IndexFunc(found.nested, t.isSubmodule)
		if i < 0 {
			break
		}
		if err := t.enter(found.nested[i]); err != nil {
			return scan{}, err
		}
		found, err = t.scan()
	}
	return found, err
}

func (t *tree) isSubmodule(dir string) bool {
	if t.foreign[dir] {
		return false
	}
	parent, _ := usersGit(filepath.Join(t.root, dir), "rev-parse", "--show-superproject-working-tree")
	t.foreign[dir] = parent == ""
	return parent != ""
}

// enter makes git treat a submodule as an ordinary directory, which it does once the index
// has a file there. This one does not exist, so the next staging drops it.
func (t *tree) enter(submodule string) error {
	empty, err := t.git("", "hash-object", "-w", "--stdin")
	if err != nil {
		return err
	}
	_, err = t.git("", "update-index", "--add", "--replace", "--cacheinfo",
		string(regular), strings.TrimSpace(empty), submodule+".lineup-placeholder")
	return err
}

// stage brings some paths up to date in the index, and returns those that are too large.
func (t *tree) stage(names []string) (large map[string]string, err error) {
	limits := t.store.limits
	if len(names) > limits.files {
		return nil, fmt.Errorf("more than %d files are new or changed", limits.files)
	}
	large = map[string]string{}
	var kept, dropped []string
	var total int64
	for _, name := range names {
		info, err := t.lstat(name)
		switch {
		case err != nil || modeOf(info) == other:
			dropped = append(dropped, name)
		case info.Size() > limits.file:
			dropped = append(dropped, name)
			large[name] = fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode())
		default:
			kept = append(kept, name)
			total += info.Size()
		}
	}
	if total > limits.snapshot {
		return nil, fmt.Errorf("more than %d MiB is new or changed", limits.snapshot>>20)
	}
	t.store.noteAdded(total)
	if err := t.updateIndex(dropped, "--force-remove"); err != nil {
		return nil, err
	}
	return large, t.updateIndex(kept, "--add", "--remove", "--replace")
}

// lstat finds a file as git does, which is never by way of a symlink.
func (t *tree) lstat(name string) (os.FileInfo, error) {
	if t.obstacle(name) != "" {
		return nil, os.ErrNotExist
	}
	return os.Lstat(filepath.Join(t.root, name))
}

// obstacle returns the first of a file's directories that is something else now, if one is.
func (t *tree) obstacle(name string) string {
	for i := range len(name) {
		if name[i] != '/' {
			continue
		}
		info, err := os.Lstat(filepath.Join(t.root, name[:i]))
		if err == nil && !info.IsDir() {
			return name[:i]
		}
	}
	return ""
}

// commit records the index. With HEAD there, git status has nothing to say of unchanged files.
func (t *tree) commit() (string, error) {
	files, err := t.git("", "write-tree")
	if err != nil {
		return "", err
	}
	commit, err := t.git("snapshot", "commit-tree", strings.TrimSpace(files))
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(commit), writeFile(t.path("HEAD"), []byte(commit))
}

// lastCommit returns the last snapshot, or nothing if there has been none.
func (t *tree) lastCommit() string {
	head, err := os.ReadFile(t.path("HEAD"))
	if err != nil || strings.HasPrefix(string(head), "ref:") {
		return ""
	}
	return strings.TrimSpace(string(head))
}

// omittedAs returns the entry of a snapshot's Omitted that covers a path, if one does.
func omittedAs(capture api.Capture, name string) string {
	for _, omitted := range capture.Omitted {
		if name == omitted || (strings.HasSuffix(omitted, "/") && strings.HasPrefix(name, omitted)) {
			return omitted
		}
	}
	return ""
}

// writeFile replaces one of the repository's own files in one step.
func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	unfinished := name + ".lock" // git takes no such file for a ref
	if err := os.WriteFile(unfinished, data, 0o600); err != nil {
		return err
	}
	return os.Rename(unfinished, name)
}
