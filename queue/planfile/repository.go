package planfile

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A repository runs the user's git in one directory.
type repository struct {
	dir   string
	env   []string
	input string
}

// git returns what a git command prints, without the last newline.
func (r repository) git(args ...string) (string, error) {
	command := exec.Command("git", args...)
	command.Dir = r.dir
	command.Env = append(command.Environ(), r.env...)
	command.Stdin = strings.NewReader(r.input)
	var complaint bytes.Buffer
	command.Stderr = &complaint
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}

func (r repository) run(args ...string) error {
	_, err := r.git(args...)
	return err
}

func (r repository) succeeds(args ...string) bool { return r.run(args...) == nil }

// commitAt returns the commit that a name stands for, or nothing if there is none.
func (r repository) commitAt(name string) string {
	commit, _ := r.git("rev-parse", "--quiet", "--verify", name+"^{commit}")
	return commit
}

// nested returns the untracked repositories, from the top of this one. Git can neither stash
// nor commit their files, and lists them alone with a slash at the end.
func (r repository) nested() ([]string, error) {
	untracked, err := r.git("--no-literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", "--full-name", ":/")
	var dirs []string
	for path := range strings.SplitSeq(untracked, "\x00") {
		if dir, isDir := strings.CutSuffix(path, "/"); isDir {
			dirs = append(dirs, dir)
		}
	}
	return dirs, err
}

// path returns the path that an option of git rev-parse asks for.
func (r repository) path(option ...string) (string, error) {
	path, err := r.git(append([]string{"rev-parse"}, option...)...)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	dir, err := filepath.EvalSymlinks(r.dir) // the path may start with ..
	if err != nil {
		return "", err
	}
	return filepath.Abs(filepath.Join(dir, path))
}

// sharesHistory reports whether two directories are in work trees of one repository.
func (r repository) sharesHistory(other repository) bool {
	var dirs []os.FileInfo
	for _, each := range []repository{r, other} {
		path, err := each.path("--git-common-dir")
		if err != nil {
			return false
		}
		info, err := os.Stat(path)
		if err != nil {
			return false
		}
		dirs = append(dirs, info)
	}
	return os.SameFile(dirs[0], dirs[1])
}
