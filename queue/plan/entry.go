package plan

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/glyph"
	"lineup/queue/row"
)

// This file turns lines into an entry and its rows.

var (
	errBulletInCommand = errors.New("a bullet under a command would run as part of it: remove the indent to make it a row")
	errCodeInCommand   = errors.New("a code block under a command would run as part of it: remove its indent, or the blank line above it")
	errAfterBackticks  = errors.New("cannot tell if this is a command or text: leave only what is in the backticks to run it, or put a word before it")
)

// addTask adds the task that has its title at one line and its text in a span.
func (c *collector) addTask(first int, s span) error {
	d := c.doc
	c.countExcludedRows(s)
	prompt := d.newRow(first, row.Row{Text: d.prompt(first, s)})
	nested, err := d.rowsIn(s)
	if err != nil {
		return err
	}
	if isOnlyComment(prompt.Typed.Text) {
		return c.addEach(nested)
	}
	entry := Entry{
		Key:    c.keys.of(first),
		File:   d.Name,
		Line:   first + 1,
		Title:  title(d.lines[first].content),
		IsTask: true,
		Rows:   append([]Row{prompt}, nested...),
	}
	if entry.Title == "" {
		entry.Title = title(prompt.Typed.Text)
	}
	if c.plan.By == ByFile {
		entry.Key = Key(path.Base(d.Name))
	}
	for _, box := range d.boxes(s, Open) {
		entry.Boxes = append(entry.Boxes, box+1)
	}
	return c.add(entry)
}

// isOnlyComment reports whether a preview would show nothing of some text.
func isOnlyComment(text string) bool {
	text = strings.TrimSpace(text)
	_, after, closed := strings.Cut(text, closeComment)
	return text == "" || (strings.HasPrefix(text, openComment) && closed && after == "")
}

// addRows adds the row at a line and those nested in it, each as an entry.
func (c *collector) addRows(i int) error {
	rows, err := c.doc.rowsIn(c.doc.block(i))
	if err != nil {
		return err
	}
	return c.addEach(rows)
}

func (c *collector) addEach(rows []Row) error {
	for _, r := range rows {
		entry := Entry{Key: c.keys.of(r.Line - 1), File: r.File, Line: r.Line, Title: oneLine(r.Typed.Line()), Rows: []Row{r}}
		if c.doc.lines[r.Line-1].mark == Open {
			entry.Boxes = []int{r.Line}
		}
		err := c.add(entry)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) add(entry Entry) error {
	for _, r := range entry.Rows {
		_, err := c.syntax.Parse(r.Typed)
		if err != nil {
			return r.Refuse(err)
		}
		err = c.size.Add(r)
		if err != nil {
			return err
		}
	}
	if entry.IsTask {
		c.lastTask = entry.Key
	} else {
		entry.After = c.lastTask
	}
	c.plan.Entries = append(c.plan.Entries, entry)
	return nil
}

// pointToNotes ends each prompt with a line that says where the rest of the plan is.
func (c *collector) pointToNotes(agentPath string) error {
	pointer := fmt.Sprintf("\n\nThis is one task of the plan in %s. Read that file for context, but do only this task.", agentPath)
	for _, entry := range c.plan.Entries {
		prompt := &entry.Rows[0]
		isSlashCommand := slashCommand.MatchString(prompt.Typed.Text)
		if !entry.IsTask || isSlashCommand {
			continue
		}
		prompt.Typed.Text += pointer
		if len(prompt.Typed.Text) > row.MaxBytes {
			return prompt.Refuse(row.ErrTooLong)
		}
	}
	return nil
}

// slashCommand matches one of the agent's own commands, such as /model opus, which
// would take another line for its argument.
var slashCommand = lazyregexp.New(`^/[\w:-]+( .*)?$`)

func (d *document) newRow(i int, typed row.Row) Row {
	typed.Planned = true
	return Row{Typed: typed, File: d.Name, Line: i + 1}
}

// prompt returns a task's text without its comments and its rows.
func (d *document) prompt(first int, s span) string {
	head := d.lines[first]
	isBlock := s == d.block(first)
	var lines []string
	for i := first; i < s.end; i++ {
		l := d.lines[i]
		switch {
		case l.isRow:
			i = l.end - 1
		case l.kind == hiddenLine:
		case i == first && (isBlock || head.kind == headingLine) && !d.isRow(head.content):
			lines = append(lines, head.content)
		case i == first+1 && head.kind == headingLine && l.kind == ruleLine: // the underline
		case l.kind == blankLine && len(lines) > 0 && lines[len(lines)-1] == "":
		case l.kind == blankLine:
			lines = append(lines, "")
		default:
			lines = append(lines, l.text)
		}
	}
	if isBlock {
		dedent(lines[1:])
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " \t")
	}
	for len(lines) > 1 && isFiller(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return strings.TrimLeft(strings.Join(lines, "\n"), "\n")
}

// isFiller reports whether a line only separates a task from the next.
func isFiller(text string) bool { return text == "" || text == "---" }

// dedent takes the indent of the first line that has text off every line.
func dedent(lines []string) {
	indent := ""
	for i, text := range lines {
		if indent == "" && strings.TrimSpace(text) != "" {
			indent = text[:len(text)-len(strings.TrimLeft(text, spaces))]
		}
		lines[i] = strings.TrimPrefix(text, indent)
	}
}

// rowsIn returns the rows in a span, except those under a box that is not open.
func (d *document) rowsIn(s span) ([]Row, error) {
	var rows []Row
	for i := s.start; i < s.end; i++ {
		l := d.lines[i]
		switch {
		case l.role == excluded:
		case l.mark == Ticked || l.mark == OtherMark:
			i = d.nextOpenBox(d.inside(i)) - 1
		case l.isRow:
			text, end, err := d.rowText(i)
			if err != nil {
				return nil, err
			}
			if typed := row.Typed(text); strings.TrimSpace(typed.Text) != "" {
				rows = append(rows, d.newRow(i, typed))
			}
			err = d.checkOnlyRows(span{end, l.end})
			if err != nil {
				return nil, err
			}
			i = end - 1
		}
	}
	return rows, nil
}

// nextOpenBox returns the first line of a span that has an open box, or else its end.
func (d *document) nextOpenBox(s span) int {
	for i := s.start; i < s.end; i++ {
		if d.lines[i].mark == Open {
			return i
		}
	}
	return s.end
}

// checkOnlyRows refuses text that is nested in a row, after another row.
func (d *document) checkOnlyRows(s span) error {
	for i, l := range d.outermost(s) {
		if !l.isRow {
			return d.refuse(i, errBulletInCommand)
		}
	}
	return nil
}

// rowText returns the row that starts at a line, and the index after its last line.
func (d *document) rowText(first int) (text string, end int, err error) {
	head := d.lines[first]
	written := withoutComment(head)
	text, err = withoutBackticks(written)
	if err != nil {
		return "", 0, d.refuse(first, err)
	}
	inBackticks := text != written
	_, isCommand := d.syntax.CommandOffset(row.Typed(text))
	hasHeredoc := isCommand && strings.Contains(text, "<<")

	lines := []string{text}
	for end = first + 1; end < head.end; end++ {
		l := d.lines[end]
		switch {
		case l.isRow && !hasHeredoc && !continuesCommand(lines[len(lines)-1], l):
			return joinRow(lines), end, nil
		case l.kind == itemLine && isCommand:
			return "", 0, d.refuse(end, errBulletInCommand)
		case l.kind == blankLine:
			lines = append(lines, "")
		case hasHeredoc:
			lines = append(lines, l.text)
		case l.kind == hiddenLine:
		case inBackticks:
			return "", 0, d.refuse(first, errAfterBackticks)
		case l.kind == codeLine && isCommand:
			return "", 0, d.refuse(end, errCodeInCommand)
		case l.kind == inertLine && isCommand && lines[len(lines)-1] == "":
			return "", 0, d.refuse(end, errCodeInCommand)
		default:
			l.isRow = true // its quotes are the shell's
			l.content = l.text
			lines = append(lines, withoutComment(l))
		}
	}
	return joinRow(lines), end, nil
}

func joinRow(lines []string) string {
	dedent(lines[1:])
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

// continuesCommand reports whether a line that starts with ! is the shell's negation,
// or otherwise part of the command above it.
func continuesCommand(above string, l line) bool {
	isUnfinished := strings.HasSuffix(above, `\`) || strings.HasSuffix(above, "|") || strings.HasSuffix(above, "&&")
	return l.kind == textLine && (isUnfinished || strings.HasPrefix(l.content, row.Bang+" "))
}

// withoutComment returns a row's line without the comment that follows the row.
func withoutComment(l line) string {
	before, comment, found := strings.Cut(l.content, " "+openComment)
	_, after, closed := strings.Cut(comment, closeComment)
	if !found || !closed || isQuoted(l, before) {
		return l.content
	}
	return strings.TrimRight(before+after, " \t")
}

// withoutBackticks takes the code span off `!make`, !`make` or /gate `make`. In a
// shell, the last two would run the command's output as a command.
func withoutBackticks(text string) (string, error) {
	opens := strings.IndexByte(text, '`')
	if opens < 0 || !onlyMarks.MatchString(text[:opens]) {
		return text, nil
	}
	ticks := strings.Repeat("`", leadingBackticks(text[opens:]))
	code, after, closed := strings.Cut(text[opens+len(ticks):], ticks)
	if closed && strings.TrimSpace(after) == "" {
		return text[:opens] + strings.TrimSpace(code), nil
	}
	if closed && opens > 0 && !strings.HasPrefix(after, " ") && strings.Contains(after, "/") {
		return text, nil // the shell's own substitution, as in !`npm bin`/tsc
	}
	return "", errAfterBackticks
}

// onlyMarks matches what can come before a command in a row: !, or words with flags.
var onlyMarks = lazyregexp.New(`^(/\S+ +(--\S+ +(\d+ +)?)?)*(! ?)?$`)

// A keyMaker makes the keys of a document's entries, from top to bottom. A key is a
// hash of the entry's first line, and a count of the lines so far with that text.
type keyMaker struct {
	doc  *document
	seen map[string]int
	next int
}

func (k *keyMaker) of(i int) Key {
	for ; k.next <= i; k.next++ {
		k.seen[k.doc.lines[k.next].name()]++
	}
	name := k.doc.lines[i].name()
	hash := sha256.Sum256([]byte(path.Base(k.doc.Name) + "\n" + name))
	return Key(fmt.Sprintf("%x-%d", hash[:8], k.seen[name]))
}

// name returns a line's text without the marks that agents add to a finished task.
func (l line) name() string { return withoutStatus(shorten(l.content)) }

func withoutStatus(text string) string {
	for _, mark := range []string{"✅", "~~", "(done)", "(DONE)", "[DONE]", "(completed)", "(COMPLETED)"} {
		text = strings.ReplaceAll(text, mark, "")
	}
	return strings.TrimSpace(text)
}

var (
	link     = lazyregexp.New(`!?\[([^\[\]]*)\]\([^()]*\)`)
	emphasis = strings.NewReplacer("**", "", "`", "", "~~", "")
)

// title returns the first line of some Markdown as short plain text.
func title(markdown string) string {
	text, _, _ := strings.Cut(shorten(markdown), "\n")
	if before, _, found := strings.Cut(text, " "+openComment); found {
		text = before
	}
	text = emphasis.Replace(link.Compiled().ReplaceAllString(text, "$1"))
	return oneLine(strings.TrimRight(text, ": "))
}

func oneLine(text string) string {
	const maxWidth = 72
	words := strings.Fields(glyph.Inert(shorten(text)))
	return glyph.Cut(strings.Join(words, " "), maxWidth, "...")
}

// shorten returns as much of a line as a title or a name can need.
func shorten(text string) string {
	const maxBytes = 400
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}
