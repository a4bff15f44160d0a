package prompt

import (
	"strings"

	"lineup/internal/lib/glyph"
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
	if rows == 0 && !open && notice <= 1 && p.input.empty() {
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
