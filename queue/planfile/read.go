// Package planfile reads plans and named sequences from disk, and records a run's
// progress in its plan and in git.
package planfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/textfile"
	"lineup/queue/plan"
	"lineup/queue/row"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Reader reads one user's plans in one project.
type Reader struct {
	Syntax row.Syntax
	// By says what a task is. It does not apply to the sequences that a plan calls.
	By plan.By
	// Dir is a directory in the project. Sequences are looked for from there upwards.
	Dir string
	// ConfigDir holds the user's configuration file.
	ConfigDir string
	// AgentDir is where the agent works, if that is known. A prompt names a plan that
	// is inside it by a relative path, and any other by its full path.
	AgentDir string
}

// Read reads the plan in a file, a folder or standard input, with each /run replaced
// by its sequence.
func (r Reader) Read(path string) (plan.Plan, error) {
	files, err := r.readFiles(path)
	if err != nil {
		return plan.Plan{}, err
	}
	return r.parse(path, files)
}

func (r Reader) parse(path string, files []plan.File) (plan.Plan, error) {
	r.Syntax.Sequences = true
	var p plan.Plan
	var err error
	switch {
	case !isFolder(path):
		p, err = plan.Parse(files[0], plan.Options{Syntax: r.Syntax, By: r.By})
	case r.By != plan.ByShape:
		err = fmt.Errorf("%s is a folder, in which each file is a task: leave out --by, or name one file", path)
	default:
		p, err = plan.ParseFolder(path, files, r.Syntax)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	return newExpander(r).expandPlan(p)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.IsDir()
}

func (r Reader) readFiles(path string) ([]plan.File, error) {
	if path == Stdin {
		const name = "standard input"
		text, err := textfile.Decode(os.Stdin, name)
		return []plan.File{{Name: name, Text: text}}, err
	}
	paths := []string{path}
	if isFolder(path) {
		var err error
		paths, err = taskFiles(path)
		if err != nil {
			return nil, err
		}
	}
	var files []plan.File
	size := 0
	for _, each := range paths {
		file, err := r.readFile(each)
		if err != nil {
			return nil, err
		}
		size += len(file.Text)
		if size > plan.MaxBytes {
			return nil, fmt.Errorf("%s: %w", path, plan.ErrTooManyBytes)
		}
		files = append(files, file)
	}
	return files, nil
}

func (r Reader) readFile(path string) (plan.File, error) {
	text, err := textfile.Read(path)
	return plan.File{Name: path, AgentPath: r.agentPath(path), Text: text}, err
}

// agentPath returns the path by which the agent can read a file. A pipe has none.
func (r Reader) agentPath(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return ""
	}
	relative, err := filepath.Rel(r.AgentDir, absolute)
	if err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return absolute
}

// taskFiles returns the .md and .txt files of a folder, in natural order.
func taskFiles(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		extension := strings.ToLower(filepath.Ext(entry.Name()))
		isText := extension == ".md" || extension == ".txt"
		if isText && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	switch {
	case len(paths) == 0:
		return nil, fmt.Errorf("%s has no tasks: it holds no .md or .txt file", folder)
	case len(paths) > plan.MaxRows:
		return nil, fmt.Errorf("%s: %w", folder, plan.ErrTooManyRows)
	}
	sortNaturally(paths)
	return paths, nil
}

var digits = lazyregexp.New(`\d+`)

// sortNaturally puts 2-a.md before 10-b.md, and 1.md before 1.1.md.
func sortNaturally(paths []string) {
	keys := map[string]string{}
	for _, path := range paths {
		name := strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		keys[path] = digits.Compiled().ReplaceAllStringFunc(name, func(number string) string { return fmt.Sprintf("%020s", number) })
	}
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(keys[a], keys[b]), cmp.Compare(a, b))
	})
}
