package plan

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/glyph"
	"lineup/queue/row"
)

type lineKind uint8

const (
	textLine lineKind = iota
	itemLine
	headingLine
	blankLine
	ruleLine
	// remarkLine starts with # but is no heading. Between tasks it is a comment.
	remarkLine
	// hiddenLine is in a comment or the front matter, which a preview does not show.
	hiddenLine
	codeLine
	// inertLine is in a quotation, a table or the rest of an inline comment. Like code,
	// it is never a task or a row.
	inertLine
)

// A line is one line of a plan. Lines are named by their index, which starts at 0.
type line struct {
	text string
	// content is the text without its indent, bullet and box.
	content string
	indent  int
	// end is the index after the last line that is nested in this one.
	end int
	// level is that of a heading.
	level int
	kind  lineKind
	mark  Mark
	role  role
	// isRow is set if the line is a command, or starts with one of lineup's words.
	isRow bool
	// continues is set on each line of a block after its first, however it is indented.
	continues bool
}

const spaces = " \t\u00a0"

func (l line) words() string { return strings.Trim(l.text, spaces) }

func (l line) isVisible() bool { return l.kind != blankLine && l.kind != hiddenLine }

// A document is a plan's lines, classified and nested.
type document struct {
	File
	syntax row.Syntax
	lines  []line
}

func parseDocument(file File, syntax row.Syntax) (*document, error) {
	d, err := newDocument(file, syntax)
	if err != nil {
		return nil, err
	}
	for _, stage := range []func() error{d.markBlocks, d.markText, d.nest} {
		err := stage()
		if err != nil {
			return nil, err
		}
	}
	d.markRoles()
	return d, nil
}

func newDocument(file File, syntax row.Syntax) (*document, error) {
	d := &document{File: file, syntax: syntax}
	total := countLines(file.Text)
	if total > MaxLines {
		return nil, d.refuse(MaxLines, ErrTooManyLines)
	}
	d.lines = make([]line, 0, total+1)
	for _, text := range splitLines(file.Text) {
		if len(text) > row.MaxBytes {
			return nil, d.refuse(len(d.lines), row.ErrTooLong)
		}
		d.lines = append(d.lines, newLine(glyph.Plain(text)))
	}
	d.markFrontMatter()
	return d, nil
}

func newLine(text string) line {
	const tabWidth = 4
	l := line{text: text, content: strings.TrimLeft(text, spaces)}
	for _, space := range text[:len(text)-len(l.content)] {
		if space == '\t' {
			l.indent += tabWidth - l.indent%tabWidth
		} else {
			l.indent++
		}
	}
	if strings.TrimSpace(l.content) == "" {
		l.kind = blankLine
	}
	return l
}

// splitLines yields each line's offset and text. A line ends with LF, CRLF or CR.
func splitLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for start := 0; start < len(text); {
			length := strings.IndexAny(text[start:], "\r\n")
			if length < 0 {
				length = len(text) - start
			}
			if !yield(start, text[start:start+length]) {
				return
			}
			start += length
			if strings.HasPrefix(text[start:], "\r\n") {
				start++
			}
			start++
		}
	}
}

// countLines counts line endings.
func countLines(text string) int {
	return strings.Count(text, "\n") + strings.Count(text, "\r") - strings.Count(text, "\r\n")
}

func (d *document) refuse(index int, cause error) error {
	return Error{File: d.Name, Line: index + 1, Err: cause}
}

var setting = lazyregexp.New(`^[\w-]+:`)

func (d *document) markFrontMatter() {
	isDashes := func(l line) bool { return l.indent == 0 && l.words() == "---" }
	if len(d.lines) < 3 || !isDashes(d.lines[0]) || !setting.MatchString(d.lines[1].text) {
		return
	}
	if length := slices.IndexFunc(d.lines[1:], isDashes); length >= 0 {
		d.markBlockLines(0, length+1, hiddenLine)
	}
}

var (
	bullet = lazyregexp.New(`^([-*+•]|\d{1,9}[.)])([ \t\xa0]+|$)`)
	hashes = lazyregexp.New(`^#{1,6}([ \t\xa0]+|$)`)
	// aside matches a link reference definition that serves as a comment: [//]: # (text).
	aside = lazyregexp.New(`^\[[^\]]{1,40}\]: *(#|<>) +["'(]`)
)

// openingFence returns the backticks or tildes with which a line opens a code block.
func openingFence(words string) string {
	const shortest = 3
	ticks := leadingBackticks(words)
	tildes := len(words) - len(strings.TrimLeft(words, "~"))
	switch {
	case ticks >= shortest && !strings.Contains(words[ticks:], "`"):
		return words[:ticks]
	case tildes >= shortest:
		return words[:tildes]
	}
	return ""
}

// isTableRule reports whether a line is the one under a table's column names.
func isTableRule(words string) bool {
	return strings.Trim(words, "|-: ") == "" && strings.Contains(words, "|") && strings.Contains(words, "-")
}

// isLinkTarget reports whether a line is a link reference definition, such as
// [docs]: https://example.com "Title". A line such as "[api]: refactor" is taken for text.
func isLinkTarget(words string) bool {
	name, rest, found := strings.Cut(words, "]:")
	if !found || !strings.HasPrefix(name, "[") || strings.Contains(name, "]") {
		return false
	}
	target, linkTitle, _ := strings.Cut(strings.TrimSpace(rest), " ")
	isAddress := strings.ContainsAny(strings.TrimSuffix(target, "."), "#<./")
	return isAddress && (linkTitle == "" || isEnclosed(strings.TrimSpace(linkTitle)))
}

func isEnclosed(text string) bool {
	return len(text) > 1 && slices.Contains([]string{`""`, `''`, `()`}, text[:1]+text[len(text)-1:])
}

var (
	errCommentSpans = errors.New("this ends a comment that starts in the middle of an earlier line: start it on a line of its own, or put that <!-- in backticks")
	errLongLink     = errors.New("this comment does not end on its line: write it between <!-- and -->")
)

// markText classifies the lines that are in none of the blocks that markBlocks finds.
func (d *document) markText() error {
	for i := range d.lines {
		switch d.lines[i].kind {
		case headingLine:
			l := &d.lines[i]
			l.mark, l.content = cutBox(strings.TrimPrefix(l.words(), hashes.Compiled().FindString(l.words())))
		case textLine:
			err := d.markTextLine(i)
			if err != nil {
				return err
			}
		default:
		}
	}
	return d.markInlineComments()
}

func (d *document) markTextLine(i int) error {
	l := &d.lines[i]
	words := l.words()
	switch {
	case openingFence(words) != "":
		return d.markDeepFence(i)
	case isLinkTarget(words):
		l.kind = hiddenLine
	case strings.HasPrefix(words, "[") && aside.MatchString(words):
		return d.refuse(i, errLongLink)
	case isTableRule(words):
		d.markTable(i)
	case strings.HasPrefix(words, ">"):
		l.kind = inertLine
	case strings.HasPrefix(words, "#"):
		l.kind = remarkLine
	default:
		marker := bullet.Compiled().FindString(l.content)
		l.mark, l.content = cutBox(l.content[len(marker):])
		if marker == "" && l.mark == OtherMark { // such as "[1] A reference"
			l.mark = NoBox
			l.content = words
		}
		if marker != "" || l.mark != NoBox {
			l.kind = itemLine
		}
		l.isRow = d.isRow(l.content)
	}
	return nil
}

// isRow reports whether text starts with ! or one of lineup's words, in backticks or not.
func (d *document) isRow(text string) bool {
	text = strings.TrimPrefix(text, strings.Repeat("`", leadingBackticks(text)))
	for _, other := range []string{"![", "!=", "!!!"} { // a picture, a comparison, a call-out
		if strings.HasPrefix(text, other) {
			return false
		}
	}
	return d.syntax.Claims(text)
}

func leadingBackticks(text string) int { return len(text) - len(strings.TrimLeft(text, "`")) }

// markDeepFence marks a fence that is indented too far for CommonMark to see it.
func (d *document) markDeepFence(first int) error {
	fence := openingFence(d.lines[first].words())
	for last := first + 1; last < len(d.lines); last++ {
		words := d.lines[last].words()
		if strings.HasPrefix(words, fence) && closingFence.MatchString(words) {
			d.markBlockLines(first, last, codeLine)
			return nil
		}
	}
	return d.refuse(first, errOpenFence)
}

// markTable marks the table whose rule, under the column names, is at this line.
func (d *document) markTable(rule int) {
	isCells := func(i int) bool { return d.lines[i].kind == textLine && strings.Contains(d.lines[i].text, "|") }
	if rule > 0 && isCells(rule-1) && !d.lines[rule-1].isRow {
		d.lines[rule-1].kind = inertLine
	}
	for i := rule; i < len(d.lines) && isCells(i); i++ {
		d.lines[i].kind = inertLine
	}
}

// markInlineComments finds comments that start in the middle of a line and end on a
// later one, so that nothing in them runs.
func (d *document) markInlineComments() error {
	const none = -1
	opened := none
	for i, l := range d.lines {
		if l.kind == codeLine || l.kind == hiddenLine {
			continue
		}
		if !strings.Contains(l.text, "--") {
			continue
		}
		opensAt := strings.LastIndex(l.text, openComment)
		closesAt := strings.LastIndex(l.text, closeComment)
		switch {
		case opensAt > closesAt && opened == none && !isQuoted(l, l.text[:opensAt]):
			opened = i
		case closesAt >= 0 && opened != none:
			err := d.markInlineComment(opened, i)
			if err != nil {
				return err
			}
			opened = none
		}
	}
	return nil
}

func (d *document) markInlineComment(first, last int) error {
	rest := d.lines[first+1 : last+1]
	inOneParagraph := !slices.ContainsFunc(rest, func(l line) bool { return l.kind != textLine })
	if !inOneParagraph || d.lines[first].isRow {
		return d.refuse(last, errCommentSpans)
	}
	for i := range rest {
		rest[i].kind = inertLine
		rest[i].isRow = false
		rest[i].continues = true
	}
	return nil
}

// isQuoted reports whether a code span, or in a command a quotation, is open after
// the given start of a line.
func isQuoted(l line, start string) bool {
	quotes := []string{"`"}
	if l.isRow {
		quotes = append(quotes, `'`, `"`)
	}
	return slices.ContainsFunc(quotes, func(quote string) bool { return strings.Count(start, quote)%2 == 1 })
}

// nest sets each line's end. It goes by the indent alone, which allows more than
// CommonMark does: two spaces nest a list under "1." too, and lines can be nested
// under a line that has no bullet.
func (d *document) nest() error {
	var open []int
	for i := range d.lines {
		l := &d.lines[i]
		l.end = i + 1
		if !l.isVisible() {
			continue
		}
		if !l.continues {
			for len(open) > 0 && !d.lines[open[len(open)-1]].holds(*l) {
				open = open[:len(open)-1]
			}
		}
		for _, outer := range open {
			d.lines[outer].end = i + 1
		}
		if l.kind == headingLine && len(open) > 0 {
			l.kind = remarkLine
			l.mark = NoBox
		}
		if l.kind == itemLine || l.kind == textLine {
			open = append(open, i)
		}
		if len(open) > maxOpenBlocks {
			return d.refuse(i, errTooComplex)
		}
	}
	return nil
}

// holds reports whether a later line is indented enough to be nested in this one.
func (l line) holds(later line) bool {
	if later.kind == itemLine || later.kind == headingLine {
		return later.indent >= l.indent+2
	}
	return later.indent > l.indent
}

// A span is the lines from start up to end.
type span struct {
	start int
	end   int
}

func (d *document) whole() span { return span{0, len(d.lines)} }

// block returns a line with the lines that are nested in it.
func (d *document) block(i int) span { return span{i, d.lines[i].end} }

// inside returns the lines that are nested in a line.
func (d *document) inside(i int) span { return span{i + 1, d.lines[i].end} }

// outermost yields the visible lines of a span that are nested in no other line of it.
func (d *document) outermost(s span) iter.Seq2[int, line] {
	return func(yield func(int, line) bool) {
		for i := s.start; i < s.end; i = d.lines[i].end {
			if d.lines[i].isVisible() && !yield(i, d.lines[i]) {
				return
			}
		}
	}
}

// boxes returns the lines in a span that have a box with this mark, outside the
// sections that hold nothing to do.
func (d *document) boxes(s span, mark Mark) []int {
	var found []int
	for i := s.start; i < s.end; i++ {
		if d.lines[i].mark == mark && d.lines[i].role != excluded {
			found = append(found, i)
		}
	}
	return found
}
