package plan

import (
	"fmt"

	"lineup/queue/row"
)

// This file walks a document by the chosen rule, and collects its tasks and rows.

// A collector builds a plan from one document after another.
type collector struct {
	syntax row.Syntax
	plan   Plan
	size   Size
	doc    *document
	keys   keyMaker
	// hasNotes is set if the document has text outside its tasks.
	hasNotes bool
	// lastTask is empty if the last task was skipped.
	lastTask Key
}

func (c *collector) read(file File, by By) error {
	err := checkFormat(file)
	if err != nil {
		return err
	}
	c.doc, err = parseDocument(file, c.syntax)
	if err != nil {
		return err
	}
	c.keys = keyMaker{doc: c.doc, seen: map[string]int{}}
	err = c.collect(by)
	if err != nil {
		return err
	}
	if c.hasNotes && by != ByFile && file.AgentPath != "" {
		return c.pointToNotes(file.AgentPath)
	}
	return nil
}

func (c *collector) finish(name string) (Plan, error) {
	if len(c.plan.Entries) == 0 && c.plan.Skipped.Ticked == 0 {
		return Plan{}, fmt.Errorf("%s has no tasks%s", name, c.plan.Skipped.clause())
	}
	return c.plan, nil
}

func (c *collector) collect(by By) error {
	d := c.doc
	var headings []int
	var err error
	switch by {
	case ByShape:
		by, headings, err = d.shape()
	case ByHeading:
		headings = d.chosenHeadings()
	default:
	}
	if err != nil {
		return err
	}
	c.plan.By = by
	switch by {
	case ByFile:
		return c.collectFile()
	case ByHeading:
		return c.collectSections(headings)
	default:
		return c.collectLines(d.whole(), outside)
	}
}

// collectFile adds a file as a task, unless it holds only rows or excluded sections.
func (c *collector) collectFile() error {
	d := c.doc
	for i, l := range d.outermost(d.whole()) {
		if !l.isRow && l.role != excluded {
			return c.addSection(i, d.whole())
		}
	}
	return c.collectLines(d.whole(), outside)
}

func (c *collector) collectSections(headings []int) error {
	next := 0
	for _, heading := range headings {
		if heading < next {
			continue // it is part of the task before it
		}
		err := c.collectLines(span{next, heading}, outside)
		if err != nil {
			return err
		}
		section := c.doc.section(heading)
		err = c.addSection(heading, section)
		if err != nil {
			return err
		}
		next = section.end
	}
	return c.collectLines(span{next, len(c.doc.lines)}, outside)
}

// addSection adds a section or a whole file as one task, unless it is done.
func (c *collector) addSection(first int, section span) error {
	heading := c.doc.lines[first]
	switch {
	case heading.kind == headingLine && heading.mark == OtherMark:
		c.skip(OtherMark)
	case heading.kind == headingLine && heading.mark == Ticked, c.doc.isAllTicked(section):
		c.skip(Ticked)
	default:
		return c.addTask(first, section)
	}
	return nil
}

func (d *document) isAllTicked(s span) bool {
	return len(d.boxes(s, Open)) == 0 && len(d.boxes(s, Ticked)) > 0
}

// A place says what some lines that are in no task are nested in.
type place uint8

const (
	outside place = iota
	inNote
	// inSkipped is under a ticked box or one with another mark.
	inSkipped
)

// collectLines finds the tasks and the rows among lines that are in no task so far.
func (c *collector) collectLines(s span, where place) error {
	d := c.doc
	boxedUntil := s.start // the end of the last list that is known to have boxes
	checkedUntil := s.start
	for i, l := range d.outermost(s) {
		if l.kind == itemLine && i >= checkedUntil {
			list := d.list(i, s.end)
			checkedUntil = list.end
			if d.hasOwnBoxes(list) {
				boxedUntil = list.end
			}
		}
		err := c.collectLine(i, where, i < boxedUntil)
		if err != nil {
			return err
		}
	}
	return nil
}

// list returns the run of items that starts at a line, whatever their bullets. A
// command, a comment or a rule between two items does not end it.
func (d *document) list(first, limit int) span {
	for i, l := range d.outermost(span{first, limit}) {
		isInList := l.kind == itemLine || l.kind == remarkLine || l.kind == ruleLine || l.isRow
		if !isInList {
			return span{first, i}
		}
	}
	return span{first, limit}
}

func (d *document) hasOwnBoxes(list span) bool {
	for _, l := range d.outermost(list) {
		if l.isBoxedItem() {
			return true
		}
	}
	return false
}

func (c *collector) collectLine(i int, where place, inBoxedList bool) error {
	d := c.doc
	l := d.lines[i]
	if l.role != work {
		c.noteSection(i)
	}
	isTask := c.isTask(l, where, inBoxedList)
	isSkipped := l.mark == Ticked || l.mark == OtherMark
	tasksAreItems := c.plan.By == ByBox || c.plan.By == ByItem
	isOuterItem := l.kind == itemLine && l.role == work && where == outside
	isNote := !isTask && !isSkipped && !l.isRow
	if tasksAreItems && isOuterItem && !isNote && d.isLazy(l.end) {
		return d.refuse(l.end, errLazy)
	}

	switch {
	case l.role == excluded:
		c.countExcludedRows(d.block(i))
		return nil
	case isSkipped:
		c.countSkipped(l)
		return c.collectLines(d.inside(i), inSkipped)
	case where == inSkipped && l.mark == NoBox:
		return c.collectLines(d.inside(i), inSkipped)
	case l.isRow:
		return c.addRows(i)
	case isTask && l.mark == NoBox && d.isAllTicked(d.block(i)):
		c.skip(Ticked)
		return nil
	case isTask:
		return c.addTask(i, d.block(i))
	}
	if isOuterItem && c.plan.By == ByBox { // it may have been meant as a task
		c.hasNotes = true
		c.plan.Skipped.PlainItems = append(c.plan.Skipped.PlainItems, i+1)
	} else {
		c.countNote(l)
	}
	return c.collectLines(d.inside(i), inNote)
}

// isTask reports whether a line starts a task, if it is not a row or ticked.
func (c *collector) isTask(l line, where place, inBoxedList bool) bool {
	if l.role != work || (l.kind != itemLine && l.kind != textLine) {
		return false
	}
	switch c.plan.By {
	case ByBox:
		return l.kind == itemLine && inBoxedList
	case ByItem:
		return l.kind == itemLine
	case ByLine:
		return where == outside || l.mark == Open
	default:
		return false
	}
}

// noteSection records a section that holds no tasks, when it is given its first line.
func (c *collector) noteSection(i int) {
	l := c.doc.lines[i]
	c.hasNotes = true
	startsSection := i == 0 || c.doc.lines[i-1].role == work || l.kind == headingLine
	if startsSection && roleOf(l.content) != work {
		c.plan.Skipped.Sections = append(c.plan.Skipped.Sections, title(l.content))
	}
}

func (c *collector) countExcludedRows(s span) {
	for _, l := range c.doc.lines[s.start:s.end] {
		if l.isRow && l.role == excluded {
			c.plan.Skipped.Rows++
		}
	}
}

func (c *collector) countSkipped(l line) {
	if l.role != work || c.plan.By == ByHeading {
		c.countNote(l)
		return
	}
	c.skip(l.mark)
}

// skip counts a task that is not done because of its mark.
func (c *collector) skip(mark Mark) {
	c.lastTask = ""
	if mark == Ticked {
		c.plan.Skipped.Ticked++
	} else {
		c.plan.Skipped.OtherMarks++
	}
}

func (c *collector) countNote(l line) {
	if l.kind == headingLine || l.kind == ruleLine || l.kind == remarkLine {
		return
	}
	c.hasNotes = true
	switch {
	case l.mark == Open:
		c.plan.Skipped.StrayBoxes++
	case l.role == work:
		c.plan.Skipped.NoteLines++
	}
}
