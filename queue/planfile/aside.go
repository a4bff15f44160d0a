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

	"lineup/queue/row"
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
	// Branch is empty if HEAD was detached. Head is empty if it had no commit yet.
	Branch string `json:"branch"`
	Head   string `json:"head"`
	// Index and Files are trees. Files has the untracked files too.
	Index string `json:"index"`
	Files string `json:"files"`
	// Kept holds the paths that are never set aside: the plan, and what git ignored.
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
	start := taskStart{Head: w.commitAt("HEAD"), Kept: slices.Concat(planPaths, ignored)}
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
	err = w.scratch.run("add", "--all")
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

	files, err := w.snapshot(start.Files, start.Kept)
	if err != nil {
		return err
	}
	if files == start.Files && len(w.newTips(start)) == 0 {
		_, _ = fmt.Fprintln(out, row.NothingToSetAside)
	} else {
		err = w.moveToBranch(start, files, branch, out)
	}
	if err != nil {
		return err
	}
	// Files that only the task's own .gitignore hid have now come to light.
	files, err = w.snapshot(start.Files, start.Kept)
	if err != nil {
		return err
	}
	if files != start.Files {
		err = w.moveToBranch(start, files, branch+"-ignored", out)
		if err != nil {
			return err
		}
	}
	err = w.restoreHead(start)
	if err != nil {
		return err
	}
	return os.Remove(w.startPath)
}

// moveToBranch commits a snapshot, and puts the files back as they were at the start.
// The commit's first parent has those, and its other parents are the task's own commits.
func (w workTree) moveToBranch(start taskStart, files, branch string, out io.Writer) error {
	base, err := w.baseCommit(start)
	if err != nil {
		return err
	}
	parents := append([]string{base}, w.newTips(start)...)
	commit, err := w.commitTree(files, "Changes of a task that failed", parents...)
	if err != nil {
		return err
	}
	err = w.run("branch", "--", branch, commit)
	if err != nil {
		return err
	}
	_, _ = fmt.Fprintln(out, "Set aside on the branch", branch)
	return w.scratch.run("read-tree", "-m", "-u", files, start.Files)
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
