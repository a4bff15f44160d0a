package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lineup/intercept/keymap"
	"lineup/prompt/editor"
	"lineup/queue"
)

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
	return p.edit.View(max(4, p.inputWidth()+inputIndent-rowIndent+2-p.numberWidth()-len(p.editPrefix())), min(height, maxFieldRows))
}

// editPrefix shows that the row under edit is still a gate, if there is room.
func (p *Panel) editPrefix() string {
	rows := p.queue.Rows()
	if p.edit.kind != queue.Command || p.list.at >= len(rows) {
		return ""
	}
	prefix := rows[p.list.at].Prefix()
	return only(2*len(prefix) <= p.width, prefix)
}

func (p *Panel) row(row queue.Row, at int, right line, room int) part {
	chosen := row.ID == p.list.selected && (p.focus == onRows || p.focus == onEdit)
	cursor, look := "  ", plain
	if chosen {
		cursor, look = " ›", selected
	}
	number := ours(fmt.Sprintf("%s%*d ", cursor, p.numberWidth(), at+1), faint)
	if chosen && p.focus == onEdit {
		return fieldPart(line{number, marker(p.edit.kind, " "), ours(p.editPrefix(), blue)}, p.editView(room), plain)
	}
	width := p.width - 1
	targets := []target{{to: p.width, row: row.ID}}
	if p.hovered(row.ID) {
		right, targets = p.buttons(row.ID, width, targets)
	}
	text := slices.Concat(line{number, marker(row.Kind, " "), ours(row.Warning(), yellow), ours(row.Prefix(), blue)}, preview(row.Text, width, look))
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
			l = append(l, ours(" ↵ ", cmp.Or(look, faint)))
		}
		if l = append(l, theirs(part, look)); len(l) > width {
			break
		}
	}
	return l
}
