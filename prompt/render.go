package prompt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lineup/intercept/keymap"
	"lineup/internal/glyph"
	"lineup/prompt/editor"
	"lineup/queue"
)

const (
	maxFieldRows = 8
	// inputIndent is the width of the input's marker, and rowIndent that of a
	// row's number and marker in a queue of fewer than a hundred.
	inputIndent, rowIndent = 3, 7
)

// Status is what the header says beside the count.
type Status struct {
	// Text is what is going on, or what the rows wait for.
	Text string
	// Key says how the user can move things on, if they need to.
	Key   string
	Alert bool
	// Other names a conversation off screen that needs the user.
	Other string
	// Unsaved is set while the queue would not survive a crash.
	Unsaved bool
	// Suspended is set while a command has the keyboard that the input would have.
	Suspended bool
	// Block is set while the shell is on screen, and Running while a command runs.
	Block, Running bool
}

// A Frame is the panel as text.
type Frame struct {
	Lines []string
	// Caret is set if text is being edited, at CaretX and CaretY.
	Caret          bool
	CaretX, CaretY int
	// Mouse is set if there is something to click that is worth the loss of the
	// terminal's own selection.
	Mouse bool
}

// A part is some lines of a frame.
type part struct {
	lines   []line
	targets []target
	caret   *target // its from and y
}

func (a *part) add(b part) {
	for _, t := range b.targets {
		t.y += len(a.lines)
		a.targets = append(a.targets, t)
	}
	if b.caret != nil {
		a.caret = &target{from: b.caret.from, y: b.caret.y + len(a.lines)}
	}
	a.lines = append(a.lines, b.lines...)
}

// inputWidth leaves the last column free, where some terminals wrap early, and
// one more for the caret.
func (p *Panel) inputWidth() int { return max(p.width-inputIndent-2, 4) }

// Height returns the rows that the panel could use at this width.
func (p *Panel) Height(s Status, cols int) int {
	p.width = cols
	rows, open := len(p.queue.Rows()), p.IsOpen() && !s.Suspended
	notice := len(p.noticeLines())
	if rows == 0 && !open && notice <= 1 {
		return 1
	}
	n := 1 + len(p.header(s, true).lines) + len(p.tabsPart().lines) + notice
	if p.focus == onReview {
		return n + len(p.reviewLines()) + 1
	}
	if p.focus == onHelp {
		return n + len(p.helpLines()) + 1
	}
	if p.focus == onEdit {
		n += len(p.editView(maxFieldRows).Rows) - 1
	}
	if !p.list.collapsed {
		n += rows
	}
	return n + len(p.footer(s, maxFieldRows).lines)
}

// Render draws the panel in exactly height rows. When they are too few, the rule
// goes first, then the rows, then the end of a message.
func (p *Panel) Render(s Status, cols, height int) Frame {
	p.width = cols
	notice := p.noticeLines()
	header := p.header(s, height > 4 || height > 3 && s.Alert)
	if height == 1 && len(notice) > 0 {
		header = part{lines: notice[:1]}
	}
	if height-len(header.lines) > 2 {
		header.add(p.tabsPart())
	}
	room := height - len(header.lines)
	footer := p.footer(s, max(1, min(maxFieldRows, room-min(len(p.queue.Rows()), room/2)-min(len(notice), 1))))
	if room -= len(footer.lines); room < 0 {
		footer, room = part{}, 0
	}
	notice = notice[:min(len(notice), room)]
	room -= len(notice)
	if room > 2 {
		room-- // for the rule
	}
	body := p.body(room)

	var frame part
	if spare := height - len(header.lines) - len(body.lines) - len(notice) - len(footer.lines); spare > 0 {
		frame.lines = append(make([]line, spare-1), line{ours(strings.Repeat("─", cols), faint)})
	}
	for _, next := range []part{header, body, {lines: notice}, footer} {
		frame.add(next)
	}
	return p.finish(frame, s, height)
}

func (p *Panel) finish(frame part, s Status, height int) Frame {
	p.pointer.targets = frame.targets
	f := Frame{Mouse: p.IsOpen() && !s.Suspended && (p.deliberate || p.focus != onInput || !s.Block && len(p.queue.Rows()) > 0)}
	for _, l := range frame.lines[:height] {
		f.Lines = append(f.Lines, p.theme.draw(l.cut(p.width)))
	}
	if c := frame.caret; c != nil {
		f.Caret, f.CaretX, f.CaretY = true, min(c.from, p.width-1), c.y
	}
	return f
}

func (p *Panel) noticeLines() []line {
	n := p.currentNotice()
	look := map[bool]style{true: red, false: faint}[n.warning]
	var lines []line
	for _, text := range wrap(strings.Split(glyph.Inert(n.text), " "), " ", p.width-2) {
		lines = append(lines, line{ours(" ", plain), theirs(text, look)})
	}
	return lines[:min(len(lines), 3)]
}

// wrap joins items into lines of at most width cells.
func wrap(items []string, separator string, width int) (lines []string) {
	for _, item := range items {
		if n := len(lines); n > 0 && glyph.Width(lines[n-1]+separator+item) <= width {
			lines[n-1] += separator + item
		} else if item != "" {
			lines = append(lines, item)
		}
	}
	return lines
}

// header gives up, as the width shrinks: the hint, the long name of auto-queue,
// and then sharing a line with the status, or if it must share, the name itself.
func (p *Panel) header(s Status, mayWrap bool) part {
	width := p.width - 1
	count, look := ours(" lineup", faint), faint
	if n := len(p.queue.Rows()); n > 0 {
		marker := map[bool]string{true: "▸", false: "▾"}[p.list.collapsed]
		count, look = ours(fmt.Sprintf(" %s %d queued", marker, n), bold), plain
	}
	if s.Alert {
		look = yellow
	}
	dot, state := ours(" · ", faint), map[bool]string{true: "on", false: "off"}[p.queue.Auto()]
	status := line{theirs(s.Text, look)}
	if s.Key != "" {
		status = append(status, dot, ours(s.Key, look))
	}
	if s.Other != "" {
		status = append(status, dot, theirs(s.Other, yellow), ours(" ("+p.keymap.Label(keymap.Switch)+")", yellow))
	}
	if s.Unsaved {
		status = append(status, dot, ours("not saved", red))
	}
	long, short := line{dot, ours("auto-queue "+state, faint)}, line{dot, ours("auto "+state, faint)}
	first, toggle := slices.Concat(line{count, dot}, status), long
	var second []line
	switch {
	case first.width()+long.width() <= width:
	case mayWrap:
		first, second = line{count}, []line{slices.Concat(line{ours(" ", plain)}, keepEnd(status, width-1))}
	case first.width()+short.width() <= width:
		toggle = short
	default:
		first, toggle = slices.Concat(line{count, dot}, keepEnd(status, width-first[:2].width())), nil
	}
	targets := []target{{to: p.width, action: keymap.Collapse}, {from: first.width(), to: first.width() + toggle.width(), action: keymap.Auto}}
	first = slices.Concat(first, toggle)
	if (!p.IsOpen() || s.Suspended) && s.Key == "" {
		first = first.with(p.hints(width, p.hint(keymap.Open, "queue")), width)
	}
	return part{lines: append([]line{first}, second...), targets: targets}
}

// keepEnd cuts the first span of l, so that the key named after it stays whole.
func keepEnd(l line, width int) line {
	return slices.Concat(l[:1].cut(max(width-l[1:].width(), width/3)), l[1:])
}

func (p *Panel) body(room int) (body part) {
	rows, l := p.queue.Rows(), &p.list
	if p.focus == onHelp {
		help := p.helpLines()
		p.helpScroll = min(p.helpScroll, max(0, len(help)-room))
		return part{lines: help[p.helpScroll:min(len(help), p.helpScroll+room)]}
	}
	if p.focus == onReview {
		return p.reviewPart(room)
	}
	if l.collapsed || room == 0 {
		return body
	}
	l.shown = room
	if p.focus == onEdit {
		l.shown -= len(p.editView(room).Rows) - 1
	}
	if l.selected != 0 && (p.focus == onRows || p.focus == onEdit) {
		l.scroll = min(max(l.scroll, l.at-l.shown+1), l.at)
	} else if !p.pointer.over {
		l.scroll = 0
	}
	l.scroll = max(0, min(l.scroll, len(rows)-l.shown))
	end := min(len(rows), l.scroll+l.shown)
	for i := l.scroll; i < end; i++ {
		var more line
		if i == end-1 && end < len(rows) {
			more = line{ours(fmt.Sprintf("↓ %d more", len(rows)-end), faint)}
		} else if i == l.scroll && i > 0 {
			more = line{ours(fmt.Sprintf("↑ %d more", i), faint)}
		}
		body.add(p.row(rows[i], i, more, room))
	}
	return body
}

func (p *Panel) numberWidth() int { return max(2, len(strconv.Itoa(len(p.queue.Rows())))) }

func (p *Panel) editView(height int) editor.View {
	return p.edit.View(max(4, p.inputWidth()+inputIndent-rowIndent+2-p.numberWidth()), min(height, maxFieldRows))
}

func (p *Panel) row(row queue.Row, at int, right line, room int) part {
	chosen := row.ID == p.list.selected && (p.focus == onRows || p.focus == onEdit)
	cursor, look := "  ", plain
	if chosen {
		cursor, look = " ›", selected
	}
	number := ours(fmt.Sprintf("%s%*d ", cursor, p.numberWidth(), at+1), faint)
	if chosen && p.focus == onEdit {
		return fieldPart(line{number, marker(p.edit.kind, " ")}, p.editView(room), plain)
	}
	width := p.width - 1
	targets := []target{{to: p.width, row: row.ID}}
	if p.hovered(row.ID) {
		right, targets = p.buttons(row.ID, width, targets)
	}
	text := slices.Concat(line{number, marker(row.Kind, " "), ours(only(row.Unknown, "(maybe sent) "), yellow), ours(row.Prefix(), blue)}, preview(row.Text, width, look))
	if len(right) > 0 {
		text = text.cut(width-right.width()-2).with(right, width)
	}
	return part{lines: []line{text.cut(width)}, targets: targets}
}

func (p *Panel) hovered(id queue.ID) bool {
	t, _ := p.pointer.targetAt(0, p.pointer.y)
	return p.pointer.over && t.row == id && p.pointer.dragged == 0 && p.focus != onEdit
}

func (p *Panel) buttons(id queue.ID, width int, targets []target) (line, []target) {
	buttons := line{ours("[edit]", bold), ours(" [delete]", bold), ours(" [send]", bold)}
	actions := []keymap.Action{keymap.Edit, keymap.Delete, keymap.Send}
	if !p.queue.CanSendNow() {
		buttons = buttons[:2]
	}
	for i := range buttons {
		from := width - buttons[i:].width()
		targets = append(targets, target{from: from, to: from + buttons[i:i+1].width(), row: id, action: actions[i]})
	}
	return buttons, targets
}

func marker(kind queue.Kind, prompt string) span {
	if kind == queue.Command {
		return ours("! ", blue)
	}
	return ours(prompt+" ", bold)
}

// preview returns the start of text on one line. It reads no more than can show.
func preview(text string, width int, look style) (l line) {
	const maxBytesPerCell = 16
	if len(text) > width*maxBytesPerCell {
		text = strings.ToValidUTF8(text[:width*maxBytesPerCell], "")
	}
	for part := range strings.SplitSeq(text, "\n") {
		if len(l) > 0 {
			l = append(l, ours(" ↵ ", map[bool]style{true: faint, false: look}[look == plain]))
		}
		if l = append(l, theirs(part, look)); len(l) > width {
			break
		}
	}
	return l
}
