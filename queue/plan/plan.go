// Package plan finds the tasks in a plan, which is Markdown or plain text.
//
// Reading has three stages. markdown.go asks goldmark which lines are code, comments
// and headings. document.go classifies the other lines and nests them by their indent.
// Then shape.go chooses the rule that fits, and tasks.go collects the entries.
package plan

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/queue/row"
)

//go:generate go tool stringer -type By -linecomment -output by_string.go

// The limits of a plan.
const (
	MaxRows  = 10_000
	MaxBytes = 16 << 20
	MaxLines = 100_000
)

// The reasons for refusing a plan that is too large.
var (
	ErrTooManyRows  = errors.New("the queue holds at most 10,000 rows: split the plan")
	ErrTooManyBytes = errors.New("a plan holds at most 16 MiB: split it")
	ErrTooManyLines = errors.New("a plan holds at most 100,000 lines: split it")
)

// By says what a task is.
type By uint8

// The things that can be a task.
const (
	ByShape   By = iota // shape
	ByHeading           // heading
	ByBox               // box
	ByItem              // item
	ByLine              // line
	ByFile              // file
)

// ParseBy reads the value of --by. Without one, the plan's shape decides.
func ParseBy(name string) (By, error) {
	if name == "" {
		return ByShape, nil
	}
	for _, by := range []By{ByHeading, ByBox, ByItem, ByLine} {
		if by.String() == name {
			return by, nil
		}
	}
	return ByShape, fmt.Errorf("--by takes heading, box, item or line, not %q", name)
}

// Options say how to read a plan.
type Options struct {
	Syntax row.Syntax
	By     By
}

// A File is the text of a plan, or of one task in a folder.
type File struct {
	// Name is what entries and errors call the file.
	Name string
	// AgentPath is where the agent can read the file, if it can.
	AgentPath string
	Text      string
}

// A Plan is what there is to do, in order.
type Plan struct {
	Entries []Entry
	// By is the rule that found the tasks.
	By      By
	Skipped Skipped
}

// A Key names an entry. It stays the same when other parts of the plan change, and
// when the entry's own text changes below its first line.
type Key string

// An Entry is a task, or a row that stands between tasks.
type Entry struct {
	Key  Key
	File string
	Line int
	// Title is one short line without markup.
	Title  string
	IsTask bool
	// Rows is never empty. For a task, it holds the prompt and then the rows nested in it.
	Rows []Row
	// Boxes holds the line of each open box that is ticked when the entry has passed.
	Boxes []int
	// After is set if this is no task, and the last task before it is not ticked. It
	// names that task.
	After Key
}

// A Row is a row as it would be typed, and where it was written.
type Row struct {
	Typed row.Row
	File  string
	Line  int
}

// Rows returns the rows of every entry, in order.
func (p Plan) Rows() []Row {
	var rows []Row
	for _, entry := range p.Entries {
		rows = append(rows, entry.Rows...)
	}
	return rows
}

// Typed returns rows as a queue takes them.
func Typed(rows []Row) []row.Row {
	typed := make([]row.Row, len(rows))
	for i, r := range rows {
		typed[i] = r.Typed
	}
	return typed
}

// An Error says why a plan is refused, and where.
type Error struct {
	File string
	Line int
	Err  error
}

func (e Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

func (e Error) Unwrap() error { return e.Err }

// Refuse returns an error that names the row's line.
func (r Row) Refuse(cause error) error { return Error{File: r.File, Line: r.Line, Err: cause} }

// A Size counts rows and their text against the limits.
type Size struct {
	rows  int
	bytes int
}

// Add counts a row, and refuses it if it is over a limit.
func (s *Size) Add(r Row) error {
	s.rows++
	s.bytes += len(r.Typed.Text)
	switch {
	case s.rows > MaxRows:
		return r.Refuse(ErrTooManyRows)
	case s.bytes > MaxBytes:
		return r.Refuse(ErrTooManyBytes)
	}
	return nil
}

// Parse reads a plan. It has no entries only if all its tasks are ticked.
func Parse(file File, options Options) (Plan, error) {
	c := collector{syntax: options.Syntax}
	err := c.read(file, options.By)
	if err != nil {
		return Plan{}, err
	}
	return c.finish(file.Name)
}

// ParseFolder reads a plan in which each file is a task, in the order given.
func ParseFolder(name string, files []File, syntax row.Syntax) (Plan, error) {
	c := collector{syntax: syntax}
	lines := 0
	for _, file := range files {
		lines += countLines(file.Text)
		if lines > MaxLines {
			return Plan{}, fmt.Errorf("%s: %w", name, ErrTooManyLines)
		}
		err := c.read(file, ByFile)
		if err != nil {
			return Plan{}, err
		}
	}
	return c.finish(name)
}

var (
	jsonStart   = lazyregexp.New(`^\s*(\{\s*["}]|\[\s*[{"]|\[\]\s*$)`)
	dataFormats = []string{".json", ".jsonl", ".yaml", ".yml", ".toml", ".csv", ".tsv", ".xml", ".html", ".rtf"}
)

// checkFormat refuses a file that is neither Markdown nor plain text.
func checkFormat(file File) error {
	const fix = "a plan is Markdown or plain text, so write the tasks as a list"
	refusal := Error{File: file.Name, Line: 1}
	extension := strings.ToLower(path.Ext(file.Name))
	binaryAt := max(strings.IndexByte(file.Text, 0), strings.Index(file.Text, "\ufffd"))
	switch {
	case binaryAt >= 0:
		refusal.Line += strings.Count(file.Text[:binaryAt], "\n")
		refusal.Err = errors.New("this is not UTF-8 text: if the file is not binary, save it as UTF-8, or as UTF-16 with a byte order mark")
	case jsonStart.MatchString(file.Text):
		refusal.Err = errors.New("this is JSON: " + fix)
	case strings.HasPrefix(file.Text, `{\rtf`):
		refusal.Err = errors.New("this is RTF: " + fix)
	case slices.Contains(dataFormats, extension):
		refusal.Err = fmt.Errorf("this is %s: %s", strings.ToUpper(extension[1:]), fix)
	default:
		return nil
	}
	return refusal
}
