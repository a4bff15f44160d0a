package planfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/queue/plan"
	"lineup/queue/row"
)

// This file finds named sequences, and replaces /run with their rows.

const (
	projectFolder     = ".lineup"
	userFolder        = "plans"
	sequenceExtension = ".md"
)

var sequenceName = lazyregexp.New(`^[\pL\pN_][\pL\pN_.-]*$`)

var (
	errNoName       = errors.New("write " + row.RunWord + " NAME, or " + row.RunWord + " NAME TEXT")
	errTooManyCalls = errors.New("the named plans run each other more than 10,000 times, or with more than 16 MiB of text")
)

// folders returns where sequences are kept. The first to have a name wins.
func (r Reader) folders() []string {
	var folders []string
	if r.Dir != "" {
		for _, dir := range upToRepository(r.Dir) {
			folders = append(folders, filepath.Join(dir, projectFolder))
		}
	}
	if r.ConfigDir != "" {
		folders = append(folders, filepath.Join(r.ConfigDir, userFolder))
	}
	return folders
}

// upToRepository returns a directory and its parents up to the top of its git
// repository. Outside a repository, the directory alone is the project.
func upToRepository(start string) []string {
	var dirs []string
	for dir := start; !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
		_, err := os.Stat(filepath.Join(dir, ".git"))
		if err == nil {
			return dirs
		}
	}
	return dirs[:1]
}

// Names returns the names of the sequences, sorted.
func (r Reader) Names() []string {
	var names []string
	for _, folder := range r.folders() {
		entries, _ := os.ReadDir(folder) // most projects have no such folder
		for _, entry := range entries {
			name, isSequence := strings.CutSuffix(entry.Name(), sequenceExtension)
			if isSequence && !entry.IsDir() && sequenceName.MatchString(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r Reader) find(name string) (path string, err error) {
	if !sequenceName.MatchString(name) {
		return "", errNoName
	}
	for _, folder := range r.folders() {
		path := filepath.Join(folder, name+sequenceExtension)
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			return path, nil
		}
	}
	fix := "create " + filepath.Join(projectFolder, name+sequenceExtension)
	if names := r.Names(); len(names) > 0 {
		fix += ", or use one of " + strings.Join(names, ", ")
	}
	return "", fmt.Errorf("there is no plan called %s: %s", name, fix)
}

// Expand returns the typed rows that a call of a sequence stands for.
func (r Reader) Expand(call row.Call) ([]row.Row, error) {
	r.Syntax.Sequences = true
	rows, err := newExpander(r).expandCall(call)
	return plan.Typed(rows), err
}

// An expander replaces the calls in one plan or one typed line.
type expander struct {
	reader Reader
	// sequences holds the rows of each sequence that has been read.
	sequences map[string][]plan.Row
	// calling holds the names of the calls in progress, outermost first.
	calling []string
	size    plan.Size
	// calls and callBytes bound the work of sequences that yield few rows.
	calls     int
	callBytes int
}

func newExpander(r Reader) *expander {
	return &expander{reader: r, sequences: map[string][]plan.Row{}}
}

func (e *expander) expandPlan(p plan.Plan) (plan.Plan, error) {
	var entries []plan.Entry
	for _, entry := range p.Entries {
		_, isCall := e.reader.Syntax.Call(entry.Rows[0].Typed)
		rows, err := e.expandRows(entry.Rows, nil)
		if err != nil {
			return plan.Plan{}, err
		}
		if len(rows) == 0 {
			continue
		}
		entry.Rows = rows
		if isCall {
			_, startsWithCommand := e.reader.Syntax.CommandOffset(rows[0].Typed)
			entry.IsTask = !startsWithCommand
		}
		entries = append(entries, entry)
	}
	p.Entries = entries
	return p, nil
}

// expandRows expands the rows of a plan or, given the call of it, of a sequence.
func (e *expander) expandRows(rows []plan.Row, caller *row.Call) ([]plan.Row, error) {
	var expanded []plan.Row
	for _, r := range rows {
		more, err := e.expandRow(r, caller)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, more...)
	}
	return expanded, nil
}

func (e *expander) expandRow(r plan.Row, caller *row.Call) ([]plan.Row, error) {
	call, isCall := e.reader.Syntax.Call(r.Typed)
	if isCall {
		return e.expandCallAt(r, call, caller)
	}
	if caller != nil {
		var err error
		r.Typed, err = e.fill(r.Typed, caller.Text)
		if err != nil {
			return nil, r.Refuse(err)
		}
	}
	return []plan.Row{r}, e.size.Add(r)
}

func (e *expander) fill(typed row.Row, text string) (row.Row, error) {
	filled, err := plan.Fill(typed, text, e.reader.Syntax)
	if err != nil {
		return row.Row{}, err
	}
	_, err = e.reader.Syntax.Parse(filled)
	return filled, err
}

// expandCallAt expands a call that is written in a file.
func (e *expander) expandCallAt(at plan.Row, call row.Call, caller *row.Call) ([]plan.Row, error) {
	if caller != nil {
		if strings.Count(call.Text, plan.ArgsMark)*len(caller.Text) > row.MaxBytes {
			return nil, at.Refuse(row.ErrTooLong)
		}
		call.Text = strings.ReplaceAll(call.Text, plan.ArgsMark, caller.Text)
	}
	rows, err := e.expandCall(call)
	var located plan.Error
	if err != nil && !errors.As(err, &located) {
		return nil, at.Refuse(err)
	}
	return rows, err
}

func (e *expander) expandCall(call row.Call) ([]plan.Row, error) {
	if slices.Contains(e.calling, call.Name) {
		chain := strings.Join(append(e.calling, call.Name), " > ")
		return nil, fmt.Errorf("the plan %s includes itself: %s", call.Name, chain)
	}
	e.calls++
	e.callBytes += len(call.Text)
	if e.calls > plan.MaxRows || e.callBytes > plan.MaxBytes {
		return nil, errTooManyCalls
	}
	rows, err := e.sequence(call.Name)
	if err != nil {
		return nil, err
	}
	e.calling = append(e.calling, call.Name)
	rows, err = e.expandRows(rows, &call)
	e.calling = e.calling[:len(e.calling)-1]
	return rows, err
}

func (e *expander) sequence(name string) ([]plan.Row, error) {
	if rows, found := e.sequences[name]; found {
		return rows, nil
	}
	path, err := e.reader.find(name)
	if err != nil {
		return nil, err
	}
	file, err := e.reader.readFile(path)
	if err != nil {
		return nil, err
	}
	p, err := plan.Parse(file, plan.Options{Syntax: e.reader.Syntax})
	if err != nil {
		return nil, err
	}
	if len(p.Entries) == 0 {
		return nil, fmt.Errorf("%s has nothing to do: all its tasks are ticked", path)
	}
	e.sequences[name] = p.Rows()
	return e.sequences[name], nil
}
