package prompt

import (
	"strings"

	"lineup/internal/lib/glyph"
)

// This file and the other view files draw the panel. Nothing in them changes it.

const (
	maxFieldRows = 8
	// inputIndent is the width of the input's marker.
	inputIndent = 3
)

// A Frame is the panel as text.
type Frame struct {
	Lines []string
	// Caret is set if text is being edited, at CaretX and CaretY.
	Caret          bool
	CaretX, CaretY int
	// Mouse is set if there is something to click that is worth the loss of the terminal's
	// own selection.
	Mouse bool
}

// A part is some lines of a frame.
type part struct {
	lines   []line
	targets []target
	caret   *cell
}

type cell struct{ x, y int }

// add puts b below a.
func (a *part) add(b part) {
	top := len(a.lines)
	for _, t := range b.targets {
		t.y += top
		a.targets = append(a.targets, t)
	}
	if b.caret != nil {
		a.caret = &cell{b.caret.x, b.caret.y + top}
	}
	a.lines = append(a.lines, b.lines...)
}

// inputWidth leaves the last column free, where some terminals wrap early, and one more for
// the caret.
func (p *Panel) inputWidth() int { return max(p.cols-inputIndent-2, 4) }

// WantedHeight returns the rows that the panel could use at its present width.
func (p *Panel) WantedHeight() int {
	const rule = 1
	rows := len(p.snapshot().Rows)
	news := len(p.newsLines())
	onlyStatus := rows == 0 && !p.HasKeyboard() && p.input.empty()
	if onlyStatus && news <= 1 && len(p.failureLines()) == 0 {
		return 1
	}
	height := rule + len(p.header(true).lines) + len(p.tabsPart().lines) + news + len(p.footer(maxFieldRows, 0).lines)
	switch {
	case p.focus() == onReview:
		return height + len(p.reviewLines())
	case p.focus() == onHelp:
		return height + len(p.helpLines())
	case p.picksInInput():
		return height + max(rows, pickerRows) // so that it stays the same as the matches change
	case p.list.collapsed:
		return height
	case p.pickerTakesRoom():
		height += pickerRows
	}
	return height + rows + p.extraEditRows(maxFieldRows)
}

// An arrangement is how the panel's height is shared out.
type arrangement struct {
	header, footer part
	news           []line
	// room is what is left for the body: the rows, the help or a review.
	room int
}

// arrange shares the height out. When there is too little, the rule goes first, then the
// rows, then the end of a message.
func (p *Panel) arrange() arrangement {
	news := p.newsLines()
	mayWrap := p.height > 4 || (p.height > 3 && p.statusLook() == warning)
	header := p.header(mayWrap)
	if p.height == 1 && len(news) > 0 {
		header = part{lines: news[:1]}
	}
	if p.height-len(header.lines) > 2 {
		header.add(p.tabsPart())
	}
	room := p.height - len(header.lines)

	forRows := min(len(p.snapshot().Rows), room/2)
	forField := max(1, min(maxFieldRows, room-forRows-min(len(news), 1)))
	footer := p.footer(forField, 0)
	if len(footer.lines) > room {
		return arrangement{header: header}
	}
	room -= len(footer.lines)
	news = news[:min(len(news), room)]
	room -= len(news)
	if room > 2 {
		room-- // for the rule
	}
	if p.focus() == onReview { // its keys depend on how much of it fits
		footer = p.footer(forField, room)
	}
	return arrangement{header: header, footer: footer, news: news, room: room}
}

// compose puts the parts together, at the bottom of the panel's rows.
func (p *Panel) compose() part {
	a := p.arrange()
	top := len(a.header.lines)
	below := len(a.news) + len(a.footer.lines)
	body := p.bodyOrPicker(a.room, p.height-below)

	var whole part
	if spare := p.height - top - len(body.lines) - below; spare > 0 {
		whole.lines = make([]line, spare)
		whole.lines[spare-1] = line{ours(strings.Repeat("─", p.cols), faint)}
	}
	whole.add(a.header)
	whole.add(body)
	whole.add(part{lines: a.news})
	whole.add(a.footer)
	return whole
}

// bodyOrPicker draws the body, or the files that match an @word. Those take the place of
// the rows or, if the word is in one of the rows, go below them.
func (p *Panel) bodyOrPicker(room, bottom int) part {
	switch {
	case !p.pickerTakesRoom():
		return p.body(room, bottom)
	case p.picksInInput():
		return part{lines: p.pickerLines(room)}
	}
	matches := p.pickerLines(max(0, room-1-p.extraEditRows(room)))
	body := p.body(room-len(matches), bottom-len(matches))
	body.add(part{lines: matches})
	return body
}

func (p *Panel) picksInInput() bool { return p.pickerTakesRoom() && !p.editingInPlace() }

// View draws the panel, at the size that Resize gave it.
func (p *Panel) View() Frame {
	whole := p.compose()
	frame := Frame{Mouse: p.wantsMouse()}
	for _, l := range whole.lines[:p.height] {
		frame.Lines = append(frame.Lines, p.theme.draw(l.cut(p.cols)))
	}
	if caret := whole.caret; caret != nil {
		frame.Caret = true
		frame.CaretX = min(caret.x, p.cols-1)
		frame.CaretY = caret.y
	}
	return frame
}

func (p *Panel) wantsMouse() bool {
	typingLine := p.focus() == onInput || p.focus() == onOffer
	rowsBesideAgent := p.scene.Showing == TheAgent && len(p.snapshot().Rows) > 0
	return p.HasKeyboard() && (p.deliberate || !typingLine || rowsBesideAgent)
}

// wrap joins items into lines of at most width cells.
func wrap(items []string, separator string, width int) []string {
	var lines []string
	for _, item := range withoutEmpty(items) {
		last := len(lines) - 1
		if last >= 0 && glyph.Width(lines[last]+separator+item) <= width {
			lines[last] += separator + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}
