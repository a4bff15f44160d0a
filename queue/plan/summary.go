package plan

import (
	"fmt"
	"slices"
	"strings"
)

// Skipped is what a plan holds that will not be done.
type Skipped struct {
	// Ticked counts the tasks that are done already.
	Ticked int
	// OtherMarks counts the items whose box is neither open nor ticked, such as [-].
	OtherMarks int
	// StrayBoxes counts the open boxes that are in no task.
	StrayBoxes int
	// Rows counts the commands and the like in sections that hold nothing to do.
	Rows int
	// Sections names the sections that hold no tasks.
	Sections []string
	// PlainItems has the line of each list item that is no task, because it has no box.
	PlainItems []int
	// NoteLines counts the lines of other text.
	NoteLines int
}

// Summary says in one line what was found and what was skipped.
func (p Plan) Summary() string {
	tasks := 0
	for _, entry := range p.Entries {
		if entry.IsTask {
			tasks++
		}
	}
	found := count(tasks, "task", "tasks")
	if tasks > 0 {
		found += " (one per " + p.By.String() + ")"
	}
	if others := len(p.Rows()) - tasks; others > 0 {
		found += " and " + count(others, "other row", "other rows")
	}
	return found + p.Skipped.clause()
}

// clause returns the end of a sentence that lists what was skipped, if anything was.
func (s Skipped) clause() string {
	var parts []string
	add := func(n int, one, several string) {
		if n > 0 {
			parts = append(parts, count(n, one, several))
		}
	}
	add(s.Ticked, "ticked", "ticked")
	add(s.OtherMarks, "with another mark", "with another mark")
	add(s.StrayBoxes, "open box outside the tasks", "open boxes outside the tasks")
	if len(s.PlainItems) > 0 {
		parts = append(parts, s.plainItems())
	}
	add(s.NoteLines, "line of notes", "lines of notes")
	if len(s.Sections) > 0 {
		parts = append(parts, "the text under "+s.sectionNames())
	}
	add(s.Rows, "command in skipped text", "commands in skipped text")
	if len(parts) == 0 {
		return ""
	}
	return "; skipped " + strings.Join(parts, ", ")
}

func (s Skipped) plainItems() string {
	if len(s.PlainItems) == 1 {
		return fmt.Sprintf("1 list item without a checkbox (line %d)", s.PlainItems[0])
	}
	return fmt.Sprintf("%d list items without a checkbox (the first on line %d)", len(s.PlainItems), s.PlainItems[0])
}

func (s Skipped) sectionNames() string {
	const maxNamed = 3
	var names []string
	for _, name := range s.Sections[:min(len(s.Sections), maxNamed)] {
		names = append(names, `"`+name+`"`)
	}
	names = slices.Compact(names)
	if more := len(s.Sections) - maxNamed; more > 0 {
		names = append(names, count(more, "more section", "more sections"))
	}
	return strings.Join(names, ", ")
}

func count(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, several)
}
