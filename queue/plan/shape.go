package plan

import (
	"errors"
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"
)

// This file chooses the rule that says what a task is, or refuses to guess.

const offerBy = "say what a task is with --by heading|box|item|line (box is a checkbox, and item a list item)"

var (
	errMixed           = errors.New("cannot tell if this text is a task or a note: " + offerBy)
	errHeadingsOrBoxes = errors.New("cannot tell if the tasks are sections like this one or the boxes above: " + offerBy)
	errBoxesOrWork     = errors.New("cannot tell if these boxes are the tasks or a checklist for the work above: " + offerBy)
	errWrapped         = errors.New("this looks like a wrapped paragraph, of which each line would be a task: " + offerBy)
	errUnderline       = errors.New("this makes a heading of the line above: start that with #, or put a blank line between them")
	errLazy            = errors.New("this line could continue the item above or be a new row: indent it to continue the item, or give it a bullet")
)

// shape returns the first rule that fits the document and, if tasks are sections,
// their headings.
func (d *document) shape() (by By, headings []int, err error) {
	firstBox := slices.IndexFunc(d.lines, line.isBoxedItem)
	if named := d.namedTasks(); len(named) > 0 {
		areRemarksOnBoxes := firstBox >= 0 && firstBox < named[0] && d.countBoxedItems(named) == 0
		if areRemarksOnBoxes {
			return ByHeading, nil, d.refuse(named[0], errHeadingsOrBoxes)
		}
		return ByHeading, named, nil
	}
	if boxed := d.boxedHeadings(); len(boxed) > 0 {
		return ByHeading, boxed, nil
	}
	if firstBox >= 0 {
		return ByBox, nil, d.checkBoxesAreTheWork(firstBox)
	}
	if numbered := d.headings(numberedHeading); len(numbered) > 0 {
		return ByHeading, d.innermost(numbered), nil
	}
	for _, l := range d.outermost(d.whole()) {
		if l.kind == itemLine && !l.isRow && l.role == work {
			return ByItem, nil, d.checkOnlyLists()
		}
	}
	return ByLine, nil, d.checkOnlyLines()
}

// checkBoxesAreTheWork refuses a plan whose boxes may only be a checklist for work
// that is described elsewhere in it.
func (d *document) checkBoxesAreTheWork(firstBox int) error {
	for _, pattern := range []*lazyregexp.Regexp{numberedHeading, phaseHeading} {
		headings := d.headings(pattern)
		if len(headings) > 1 && headings[0] < firstBox && d.countBoxedItems(headings) == 0 {
			return d.refuse(firstBox, errBoxesOrWork)
		}
	}
	checks := d.headings(checksHeading)
	if len(checks) == 0 || d.countBoxedItems(checks) < d.countAllBoxedItems() {
		return nil
	}
	for _, l := range d.outermost(span{0, checks[0]}) {
		if l.kind == itemLine && l.role == work && !l.isRow {
			return d.refuse(firstBox, errBoxesOrWork)
		}
	}
	return nil
}

func (d *document) countAllBoxedItems() int {
	total := 0
	for _, l := range d.lines {
		if l.isBoxedItem() {
			total++
		}
	}
	return total
}

func (l line) isBoxedItem() bool {
	return l.kind == itemLine && l.role == work && (l.mark == Open || l.mark == Ticked)
}

// isProse reports whether a line is text that someone may have meant as a task.
func (l line) isProse() bool {
	isText := l.kind == textLine || l.kind == codeLine || l.kind == inertLine
	return isText && !l.isRow && l.role != excluded
}

func (d *document) checkOnlyLists() error {
	for i, l := range d.outermost(d.whole()) {
		if l.kind == itemLine && l.role == work && d.isLazy(l.end) {
			return d.refuse(l.end, errLazy)
		}
		if l.isProse() {
			return d.refuse(i, errMixed)
		}
	}
	return nil
}

func (d *document) checkOnlyLines() error {
	for i, l := range d.outermost(d.whole()) {
		isUnderlined := l.kind == headingLine && !hashes.MatchString(l.words()) && l.level == 2 && i > 0
		switch {
		case isUnderlined && d.lines[i+1].words() == "---":
			return d.refuse(i+1, errUnderline)
		case l.kind == itemLine && l.role == work && d.isLazy(l.end):
			return d.refuse(l.end, errLazy)
		case l.isProse() && (l.kind != textLine || l.role == background):
			return d.refuse(i, errMixed)
		case l.isProse() && d.isWrapped(i):
			return d.refuse(i, errWrapped)
		}
	}
	return nil
}

// isLazy reports whether a line, which directly follows an item, is unindented text.
func (d *document) isLazy(i int) bool {
	if i >= len(d.lines) || d.lines[i].kind != textLine || d.lines[i].isRow {
		return false
	}
	return d.lines[i].role != excluded && d.lines[i-1].kind != codeLine
}

var (
	sentenceStart = lazyregexp.New(`^\p{Lu}`)
	midSentence   = lazyregexp.New(`^\p{Ll}`)
)

// isWrapped reports whether a sentence starts on a line and ends on a later one.
func (d *document) isWrapped(first int) bool {
	if !sentenceStart.MatchString(d.lines[first].content) {
		return false
	}
	for i := first; i+1 < len(d.lines); i++ {
		next := d.lines[i+1]
		goesOn := next.kind == textLine && next.indent <= d.lines[first].indent && midSentence.MatchString(next.content)
		if !goesOn || strings.HasSuffix(d.lines[i].words(), ".") {
			return false
		}
		if strings.HasSuffix(next.words(), ".") || strings.HasSuffix(d.lines[i].words(), ",") {
			return true
		}
	}
	return false
}
