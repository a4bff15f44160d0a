package plan

import (
	"slices"
	"strings"
	"unicode"

	"lineup/internal/lib/lazyregexp"
)

// A role says what the section around a line may hold.
type role uint8

const (
	work role = iota
	// background holds no tasks, but a command in it runs.
	background
	// excluded holds nothing to do.
	excluded
)

var excludedNames = lazyregexp.New(`^(` + strings.Join([]string{
	`(explicitly )?(out of scope|not in scope|non ?goals?)( .*)?`,
	`(what )?(we re|we are) not doing`, `not doing`, `(won t|will not|do not|don t) (do|fix)`,
	`((implementation|technical|additional|design) )?notes?`,
	`(already )?(done|completed|finished)( tasks| items| work)?`, `archived?`,
	`cancell?ed`, `rejected`, `deferred`, `postponed`, `later`, `someday( maybe)?`, `icebox`,
	`future( work| ideas| enhancements| improvements| considerations)?`, `post completion`,
}, "|") + `)$`)

var backgroundNames = lazyregexp.New(`^(` + strings.Join([]string{
	`context`, `background`, `overview`, `introduction`, `motivation`, `(executive )?summary`,
	`problem( statement)?`, `current state`, `assumptions`, `constraints`, `references`,
	`(table of )?contents`, `risks?( (and )?mitigations?)?`, `open questions`, `rollback( plan)?`,
	`alternatives( considered)?`, `(acceptance|success) criteria`, `definition of done`,
	`(relevant|critical|key|affected) files`, `files to (modify|change|create)`,
}, "|") + `)$`)

// roleOf returns the role that a heading's name gives its section.
func roleOf(heading string) role {
	name, _, _ := strings.Cut(plainName(heading), "(")
	name = strings.TrimLeft(normalize(name), "0123456789 ")
	switch {
	case excludedNames.MatchString(name):
		return excluded
	case backgroundNames.MatchString(name):
		return background
	}
	return work
}

// markRoles gives each line the role of its section.
func (d *document) markRoles() {
	for i, l := range d.outermost(d.whole()) {
		section, found := d.namedSection(i)
		if !found || l.role == excluded {
			continue
		}
		given := roleOf(l.content)
		isTitle := l.level == 1 && section.end == len(d.lines) && given == background
		isTask := l.kind == headingLine && taskHeading.MatchString(plainName(l.content))
		if isTitle || (given == work && !isTask) {
			continue
		}
		for j := section.start; j < section.end; j++ {
			d.lines[j].role = given
		}
	}
}

// namedSection returns the lines that a heading names, or a label above a list does.
func (d *document) namedSection(i int) (section span, found bool) {
	l := d.lines[i]
	if l.kind == headingLine {
		return d.section(i), true
	}
	isLabel := strings.HasSuffix(l.words(), ":") || strings.HasSuffix(l.words(), "**")
	if !isLabel || l.isRow || l.mark != NoBox {
		return span{}, false
	}
	section = d.block(i)
	if l.kind == textLine {
		for _, next := range d.outermost(span{l.end, len(d.lines)}) {
			if next.kind != itemLine {
				break
			}
			section.end = next.end
		}
	}
	return section, section.end > i+1
}

// section returns a heading and the lines up to the next one that is no deeper.
func (d *document) section(heading int) span {
	for i := heading + 1; i < len(d.lines); i++ {
		if d.lines[i].kind == headingLine && d.lines[i].level <= d.lines[heading].level {
			return span{heading, i}
		}
	}
	return span{heading, len(d.lines)}
}

var (
	taskHeading     = lazyregexp.New(`(?i)^(task|step|story)[ -]*#?[a-z]{0,2}-?\d`)
	phaseHeading    = lazyregexp.New(`(?i)^(phase|stage|part|milestone|session|sprint) *\d`)
	numberedHeading = lazyregexp.New(`^\d+((\.\d+)+[.):]?|(-\d+)?[.):])(\s|$)`)
	checksHeading   = lazyregexp.New(`(?i)^(manual |final )?(verif(y|ication)|validation|test(s|ing)?|review)( plan| checklist| steps)?$`)
)

// headings returns the headings that may start a task and whose names match a pattern.
func (d *document) headings(pattern *lazyregexp.Regexp) []int {
	var found []int
	for i, l := range d.outermost(d.whole()) {
		if l.kind == headingLine && l.role == work && pattern.MatchString(plainName(l.content)) {
			found = append(found, i)
		}
	}
	return found
}

// innermost returns those of some headings whose sections hold none of the others.
func (d *document) innermost(headings []int) []int {
	var found []int
	for n, heading := range headings {
		isLast := n == len(headings)-1
		if isLast || headings[n+1] >= d.section(heading).end {
			found = append(found, heading)
		}
	}
	return found
}

// boxedHeadings returns the innermost headings that start with a box.
func (d *document) boxedHeadings() []int {
	hasNoBox := func(i int) bool { return d.lines[i].mark == NoBox }
	return d.innermost(slices.DeleteFunc(d.headings(anyHeading), hasNoBox))
}

// countBoxedItems counts the items with a box in the sections of some headings.
func (d *document) countBoxedItems(headings []int) int {
	total := 0
	next := 0
	for _, heading := range headings {
		end := d.section(heading).end
		for ; next < end; next++ {
			if next > heading && d.lines[next].isBoxedItem() {
				total++
			}
		}
	}
	return total
}

// namedTasks returns the headings that start with Task N or the like. A title such as
// "Story 3: Search" is left out if it has such headings under it.
func (d *document) namedTasks() []int {
	headings := d.headings(taskHeading)
	hasTitle := len(headings) > 1 && d.lines[headings[0]].level == 1 && d.section(headings[0]).end == len(d.lines)
	if hasTitle {
		return headings[1:]
	}
	return headings
}

var anyHeading = lazyregexp.New(``)

// chosenHeadings returns the headings that start tasks when the user has said that
// headings do.
func (d *document) chosenHeadings() []int {
	for _, headings := range [][]int{d.namedTasks(), d.boxedHeadings(), d.innermost(d.headings(numberedHeading)), d.headings(phaseHeading)} {
		if len(headings) > 0 {
			return headings
		}
	}
	all := d.headings(anyHeading)
	for level := 1; level <= 6; level++ {
		atLevel := slices.DeleteFunc(slices.Clone(all), func(i int) bool { return d.lines[i].level != level })
		if len(atLevel) > 1 {
			return atLevel
		}
	}
	return d.innermost(all)
}

// plainName returns the start of a heading, from its first letter or digit on and
// without emphasis.
func plainName(heading string) string {
	const maxBytes = 48
	name := strings.TrimLeftFunc(heading, isSeparator)
	name = emphasis.Replace(name[:min(len(name), maxBytes)])
	return strings.TrimRight(strings.Join(strings.Fields(name), " "), ":")
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// normalize returns text's words in lower case, without punctuation or markup.
func normalize(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, isSeparator), " "))
}
