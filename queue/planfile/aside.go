package planfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// This file sets a failed task's changes aside. That takes a second index and many git
// commands, so it is a subcommand of lineup that runs in the agent's directory.

// Subcommand is the name of the hidden subcommand that must call RunSubcommand.
const Subcommand = "task-changes"

const (
	markAction     = "mark"
	setAsideAction = "set-aside"
)

// RunSubcommand does what the command of Git.MarkStart or Git.SetAside asks, in dir.
func RunSubcommand(dir string, args []string, out io.Writer) error {
	isMark := len(args) >= 2 && args[0] == markAction
	isSetAside := len(args) == 3 && args[0] == setAsideAction
	if !isMark && !isSetAside {
		return fmt.Errorf("usage: lineup %s %s ID [PLAN...] | %s ID BRANCH", Subcommand, markAction, setAsideAction)
	}
	tree, err := openWorkTree(dir, args[1])
	if err != nil {
		return err
	}
	if isMark {
		return tree.markStart(args[2:])
	}
	return tree.setAside(args[2], out)
}

// A taskStart is the state of a work tree before a task.
type taskStart struct {
	At time.Time `json:"at"`
	// Branch is empty if HEAD was detached. Head is empty if it had no commit yet.
	Branch string `json:"branch"`
	Head   string `json:"head"`
	// Index and Files are trees. Files has the untracked files too.
	Index string `json:"index"`
	Files string `json:"files"`
	// Kept holds the paths that are never set aside: the plan, nested repositories, and what
	// git ignored.
	Kept []string `json:"kept"`
}

// A workTree is a repository at its top, with a second index for taking snapshots.
type workTree struct {
	repository
	scratch repository
	// The paths of the user's index, the second index and the taskStart.
	indexPath   string
	scratchPath string
	startPath   string
}

func openWorkTree(dir, id string) (workTree, error) {
	top, err := repository{dir: dir}.path("--show-toplevel")
	if err != nil {
		return workTree{}, err
	}
	w := workTree{repository: repository{dir: top, env: []string{"GIT_LITERAL_PATHSPECS=1"}}}
	w.indexPath, err = w.path("--git-path", "index")
	if err != nil {
		return workTree{}, err
	}
	w.startPath = filepath.Join(filepath.Dir(w.indexPath), "lineup-"+filepath.Base(id))
	w.scratchPath = w.startPath + ".index"
	w.scratch = repository{dir: top, env: append([]string{"GIT_INDEX_FILE=" + w.scratchPath}, w.env...)}
	return w, nil
}

// newScratch copies the user's index, which spares git from reading unchanged files.
func (w workTree) newScratch() error {
	w.removeScratch()
	info, err := os.Stat(w.indexPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	data, err := os.ReadFile(w.indexPath)
	if err != nil {
		return err
	}
	err = os.WriteFile(w.scratchPath, data, 0o600)
	if err != nil {
		return err
	}
	// Git goes by the index's own time to tell which files it must read all the same.
	return os.Chtimes(w.scratchPath, info.ModTime(), info.ModTime())
}

func (w workTree) removeScratch() {
	_ = os.Remove(w.scratchPath) // there may be none
	_ = os.Remove(w.scratchPath + ".lock")
}

func (w workTree) markStart(planPaths []string) error {
	_ = os.Remove(w.startPath) // an earlier task's mark must not stand in for this one
	defer w.removeScratch()
	err := w.newScratch()
	if err != nil {
		return err
	}
	ignored, err := w.ignored()
	if err != nil {
		return err
	}
	nested, err := w.scratch.nested()
	if err != nil {
		return err
	}
	start := taskStart{At: time.Now(), Head: w.commitAt("HEAD"), Kept: slices.Concat(planPaths, ignored, nested)}
	start.Branch, _ = w.git("symbolic-ref", "--quiet", "HEAD") // it fails if HEAD is detached
	start.Index, err = w.scratch.git("write-tree")
	if err != nil {
		return err
	}
	start.Files, err = w.snapshot(start.Index, start.Kept)
	if err != nil {
		return err
	}
	data, err := json.Marshal(start)
	if err != nil {
		return err
	}
	return os.WriteFile(w.startPath, data, 0o600)
}

func (w workTree) ignored() ([]string, error) {
	status, err := w.scratch.git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching")
	if err != nil {
		return nil, err
	}
	var paths []string
	for entry := range strings.SplitSeq(status, "\x00") {
		if path, isIgnored := strings.CutPrefix(entry, "!! "); isIgnored {
			paths = append(paths, path)
		}
	}
	return paths, nil
}

// snapshot returns a tree of the files as they are, except that the kept paths are as
// in base. It leaves that tree in the second index.
func (w workTree) snapshot(base string, kept []string) (string, error) {
	err := w.scratch.run("read-tree", "--reset", base)
	if err != nil {
		return "", err
	}
	nested, err := w.scratch.nested()
	if err != nil {
		return "", err
	}
	add := []string{"--no-literal-pathspecs", "add", "--all", "--", ":/"}
	for _, dir := range nested { // one with no commit could not even be added
		add = append(add, ":(top,literal,exclude)"+dir)
	}
	err = w.scratch.run(add...)
	if err != nil {
		return "", err
	}
	if len(kept) > 0 {
		withPaths := w.scratch
		withPaths.input = strings.Join(kept, "\x00")
		err = withPaths.run("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", base)
		if err != nil {
			return "", err
		}
	}
	return w.scratch.git("write-tree")
}

// setAside saves the task's changes on a branch, and only then takes them away.
func (w workTree) setAside(branch string, out io.Writer) error {
	data, err := os.ReadFile(w.startPath)
	if err != nil {
		return fmt.Errorf("the task did not start in this work tree: %w", err)
	}
	var start taskStart
	err = json.Unmarshal(data, &start)
	if err != nil {
		return err
	}
	defer w.removeScratch()
	err = w.newScratch()
	if err != nil {
		return err
	}

	saved, err := w.moveChanges(start, branch, w.newTips(start), out)
	if saved {
		_, _ = fmt.Fprintf(out, "Its changes are on the branch %s. To get them back: git cherry-pick -n -m 1 %[1]s\n", branch)
	}
	if err != nil {
		return err
	}
	err = w.restoreHead(start)
	if err != nil {
		return err
	}
	// Files that only the task's own .gitignore hid have now come to light.
	branch += "-ignored"
	saved, err = w.moveChanges(start, branch, nil, out)
	if saved {
		_, _ = fmt.Fprintf(out, "The files that it added to .gitignore are on the branch %s. Check them for secrets before you push it.\n", branch)
	}
	if err != nil {
		return err
	}
	return os.Remove(w.startPath)
}

// moveChanges puts the files back as they were at the start, and reports whether it has saved
// anything on the branch. tips are the task's own commits.
func (w workTree) moveChanges(start taskStart, branch string, tips []string, out io.Writer) (saved bool, err error) {
	files, err := w.snapshot(start.Files, start.Kept)
	if err != nil {
		return false, err
	}
	err = w.refuseMovedIn(start, files)
	if err != nil {
		return false, err
	}
	err = w.moveRepositories(start, branch, out)
	if err != nil {
		return false, err
	}
	if files == start.Files && len(tips) == 0 {
		return false, nil
	}
	err = w.saveOnBranch(start, files, branch, tips)
	if err != nil {
		return false, err
	}
	return true, w.scratch.run("read-tree", "-m", "-u", files, start.Files)
}

// saveOnBranch commits a snapshot. The first parent has the files as they were at the start.
func (w workTree) saveOnBranch(start taskStart, files, branch string, tips []string) error {
	base, err := w.baseCommit(start)
	if err != nil {
		return err
	}
	commit, err := w.commitTree(files, "Changes of a task that failed", append([]string{base}, tips...)...)
	if err != nil {
		return err
	}
	return w.run("branch", "--", branch, commit)
}

// newTips returns where the task has moved HEAD and the branch that it started on.
func (w workTree) newTips(start taskStart) []string {
	var tips []string
	for _, name := range []string{"HEAD", cmp.Or(start.Branch, "HEAD")} {
		tip := w.commitAt(name)
		if tip != start.Head && !slices.Contains(tips, tip) {
			tips = append(tips, tip)
		}
	}
	return tips
}

// baseCommit returns a commit of the files as they were before the task.
func (w workTree) baseCommit(start taskStart) (string, error) {
	wasClean := start.Head != "" && w.succeeds("diff-tree", "--quiet", start.Head, start.Files)
	if wasClean {
		return start.Head, nil
	}
	return w.commitTree(start.Files, "Changes from before the task", start.Head)
}

// commitTree makes a commit of lineup's own, which runs no hook. It leaves out any
// parent that is empty.
func (w workTree) commitTree(tree, message string, parents ...string) (string, error) {
	args := []string{"commit-tree", "-m", message}
	for _, parent := range parents {
		if parent != "" {
			args = append(args, "-p", parent)
		}
	}
	asLineup := repository{dir: w.dir}
	for _, who := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		asLineup.env = append(asLineup.env, who+"_NAME=lineup", who+"_EMAIL=lineup@localhost")
	}
	return asLineup.git(append(args, tree)...)
}

// restoreHead puts the branch, HEAD and the index back, and touches no file.
func (w workTree) restoreHead(start taskStart) error {
	for _, operation := range []string{"merge", "rebase", "cherry-pick"} {
		_ = w.run(operation, "--quit") // it fails unless the task left one unfinished
	}
	const reason = "lineup: set a failed task aside"
	var steps [][]string
	switch {
	case start.Branch == "":
		steps = append(steps, []string{"update-ref", "-m", reason, "--no-deref", "HEAD", start.Head})
	case start.Head == "":
		steps = append(steps, []string{"update-ref", "-d", start.Branch})
	default:
		steps = append(steps, []string{"update-ref", "-m", reason, start.Branch, start.Head})
	}
	if start.Branch != "" {
		steps = append(steps, []string{"symbolic-ref", "HEAD", start.Branch})
	}
	steps = append(steps, []string{"read-tree", "--reset", start.Index})
	for _, step := range steps {
		err := w.run(step...)
		if err != nil {
			return err
		}
	}
	_ = w.run("update-index", "-q", "--refresh") // it fails if there were changes before the task
	return nil
}
