package worktree

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// gitLimit is how long one git command may take.
const gitLimit = 5 * time.Minute

// rawBytes overrides the project's attributes, so that no file is converted.
const rawBytes = "* -text -eol -filter -ident -working-tree-encoding\n"

// A tree is one work tree, with lineup's repository for it.
type tree struct {
	store *Store
	root  string
	dir   string // of lineup's repository

	// These belong to whoever holds the lock.
	lock       *os.File
	prepared   bool
	head       usersHead
	ignoreFile string          // the user's core.excludesFile
	foreign    map[string]bool // the nested repositories that are not submodules
}

// locked runs f while no other goroutine or process uses the repository.
func (t *tree) locked(f func() error) error {
	if err := os.MkdirAll(t.store.dir, 0o700); err != nil {
		return err
	}
	lock, err := os.OpenFile(t.dir+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }() // nothing was written to it
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX); err != nil {
		return err
	}
	t.store.mu.Lock() // the file lock orders the holders, but the memory model does not know that
	t.lock = lock
	t.store.mu.Unlock()
	defer func() {
		t.store.mu.Lock()
		defer t.store.mu.Unlock()
		t.lock = nil
		_ = unix.Flock(int(lock.Fd()), unix.LOCK_UN) // a child that is being started may share it
	}()
	return f()
}

func (t *tree) path(names ...string) string { return filepath.Join(t.dir, filepath.Join(names...)) }

// create makes the repository, unless it is there, and points it at the user's ignore rules.
func (t *tree) create() error {
	exclude, err := t.usersFile("info/exclude")
	if err != nil {
		return err
	}
	t.head.reflog, _ = t.usersFile("logs/HEAD")                                 // it only saves time
	t.ignoreFile, _ = usersGit(t.root, "config", "--path", "core.excludesFile") // it may be unset
	t.foreign = map[string]bool{}

	if err := os.MkdirAll(t.path("info"), 0o700); err != nil {
		return err
	}
	if _, err := t.git("", "init", "--quiet", "--template="); err != nil {
		return err
	}
	_ = os.Remove(t.path("info", "exclude")) // Symlink says if it is still there
	if err := os.Symlink(exclude, t.path("info", "exclude")); err != nil {
		return err
	}
	return os.WriteFile(t.path("info", "attributes"), []byte(rawBytes), 0o600)
}

// usersFile returns the path of a file in the user's repository.
func (t *tree) usersFile(name string) (string, error) {
	path, err := usersGit(t.root, "rev-parse", "--git-path", name)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	return filepath.Join(t.root, path), nil
}

// git runs git on lineup's repository, without the user's configuration.
func (t *tree) git(input string, args ...string) (string, error) {
	settings := []string{"core.hooksPath=/dev/null", "core.compression=1", "core.quotePath=false", "gc.auto=0",
		"user.name=lineup", "user.email=lineup@localhost"}
	if t.ignoreFile != "" {
		settings = append(settings, "core.excludesFile="+t.ignoreFile)
	}
	call := gitCall{dir: t.root, input: input, settings: settings, lock: t.lock, env: []string{
		"GIT_DIR=" + t.dir, "GIT_WORK_TREE=" + t.root, "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_DEFAULT_REF_FORMAT=files", // lineup writes them itself
	}}
	if !exists(t.root) { // its snapshots can still be read
		call.dir = t.dir
		call.env = append(call.env, "GIT_WORK_TREE="+t.dir)
	}
	return call.run(args...)
}

// usersGit asks the user's repository something. It drops the answer's last newline.
func usersGit(dir string, args ...string) (string, error) {
	out, err := gitCall{dir: dir, env: []string{"GIT_OPTIONAL_LOCKS=0"}}.run(args...)
	return strings.TrimSuffix(out, "\n"), err
}

type gitCall struct {
	dir, input    string
	settings, env []string
	// lock is inherited, so that it lasts as long as a git that outlives lineup.
	lock *os.File
}

func (c gitCall) run(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitLimit)
	defer cancel()
	options := []string{"-c", "core.fsmonitor="}
	for _, setting := range c.settings {
		options = append(options, "-c", setting)
	}
	command := exec.CommandContext(ctx, "git", append(options, args...)...)
	command.Dir = c.dir
	command.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit), c.env...)
	command.Stdin = strings.NewReader(c.input)
	if c.lock != nil {
		command.ExtraFiles = []*os.File{c.lock}
	}
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		firstLine, _, _ := strings.Cut(complaint.String(), "\n")
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, firstLine)
	}
	return string(out), nil
}

// redirectsGit reports whether a variable, such as GIT_INDEX_FILE, could send git to other files.
func redirectsGit(variable string) bool {
	harmless := strings.HasPrefix(variable, "GIT_CONFIG_GLOBAL=") || strings.HasPrefix(variable, "GIT_EXEC_PATH=")
	return strings.HasPrefix(variable, "GIT_") && !harmless
}

// records splits the output of a command that was given -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}

// updateIndex gives git update-index some paths.
func (t *tree) updateIndex(paths []string, options ...string) error {
	if len(paths) == 0 {
		return nil
	}
	args := slices.Concat([]string{"update-index"}, options, []string{"-z", "--stdin"})
	_, err := t.git(strings.Join(paths, "\x00")+"\x00", args...)
	return err
}
