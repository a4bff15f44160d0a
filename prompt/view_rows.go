package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lineup/intercept/keymap"
	"lineup/prompt/editor"
	"lineup/queue/images"
	"lineup/queue/row"
)

// body draws the rows, the help or a review, in at most room lines that end above the
// panel's line bottom.
func (p *Panel) body(room, bottom int) part {
	switch {
	case p.focus() == onHelp:
		return page(p.helpLines(), p.help.scroll, room)
	case p.focus() == onReview:
		return page(p.reviewLines(), p.review.scroll, room)
	case p.list.collapsed || room == 0:
		return part{}
	}
	rows := p.snapshot().Rows
	visible := p.visibleRows(room)
	top := bottom - (visible.to - visible.from)
	var body part
	for i := visible.from; i < visible.to; i++ {
		if p.editingInPlace() && rows[i].ID == p.list.selected {
			body.add(p.editedRow(rows[i], room))
			continue
		}
		hovered := p.pointer.over && p.pointer.y == top+i-visible.from && !p.Dragging() && p.focus() != onEdit
		body.add(p.row(rows[i], visible.overflow(i, len(rows)), hovered))
	}
	return body
}

func page(lines []line, scroll, room int) part {
	from := min(scroll, max(0, len(lines)-room))
	return part{lines: lines[from:min(len(lines), from+room)]}
}

// A window is the rows that fit on screen.
type window struct{ from, to int }

// visibleRows follows the selection, or else the wheel while the mouse is over the panel.
func (p *Panel) visibleRows(room int) window {
	total := len(p.snapshot().Rows)
	shown := max(1, room-p.extraEditRows(room))
	from := p.list.scroll
	browsing := p.focus() == onRows || p.focus() == onEdit
	if at := p.selection(); browsing && at >= 0 {
		from = min(max(from, at-shown+1), at)
	} else if !p.pointer.over {
		from = 0
	}
	from = max(0, min(from, total-shown))
	return window{from, min(total, from+shown)}
}

// overflow says how many rows are out of sight beyond row i, if it is at an edge.
func (w window) overflow(i, total int) line {
	switch {
	case i == w.to-1 && w.to < total:
		return line{ours(fmt.Sprintf("↓ %d more", total-w.to), faint)}
	case i == w.from && i > 0:
		return line{ours(fmt.Sprintf("↑ %d more", i), faint)}
	}
	return nil
}

func (p *Panel) number(r row.Row, chosen bool) span {
	cursor := cmp.Or(only(chosen, " ›"), "  ")
	width := max(2, len(strconv.Itoa(int(p.snapshot().LastID))))
	return ours(fmt.Sprintf("%s%*d ", cursor, width, r.ID), faint)
}

func (p *Panel) row(r row.Row, right line, hovered bool) part {
	width := p.cols - 1
	chosen := r.ID == p.list.selected && p.focus() == onRows
	targets := []target{{to: p.cols, row: r.ID}}
	if len(right) == 0 {
		right = p.imageNote(r)
	}
	if hovered {
		var buttons []target
		right, buttons = p.buttons(r.ID, width)
		targets = append(targets, buttons...)
	}
	text := slices.Concat(line{p.number(r, chosen)}, rowText(r, width))
	if len(right) > 0 {
		text = text.cut(width-right.width()-2).with(right, width)
	}
	text = text.cut(width)
	switch {
	case chosen:
		text = text.fill(p.cols, selected)
	case hovered:
		text = text.fill(p.cols, underlined)
	}
	return part{lines: []line{text}, targets: targets}
}

// rowText draws a row after its number. A task is one line, whatever step it is at.
func rowText(r row.Row, width int) line {
	maybeSent := ours(r.Warning(), warning)
	if r.IsNumberedTask() || r.Role() == row.Preparing {
		return slices.Concat(line{ours("  ", plain), maybeSent, ours(r.Task.Label()+"  ", blue)}, preview(r.Task.Title, width, plain))
	}
	return slices.Concat(line{rowMarker(r), maybeSent, ours(r.Prefix(), blue)}, preview(r.Text, width, plain))
}

func (p *Panel) buttons(id row.ID, width int) (line, []target) {
	labels := line{ours("[edit]", bold), ours(" [delete]", bold), ours(" [send]", bold)}
	actions := []keymap.Action{keymap.Edit, keymap.Delete, keymap.Send}
	if !p.snapshot().CanSendNow {
		labels = labels[:2]
	}
	var targets []target
	for i := range labels {
		from := width - labels[i:].width()
		targets = append(targets, target{from: from, to: from + labels[i:i+1].width(), row: id, action: actions[i]})
	}
	return labels, targets
}

func (p *Panel) editingInPlace() bool { return p.focus() == onEdit && !p.snapshot().Offered }

// extraEditRows returns how many more lines than one the row under edit takes.
func (p *Panel) extraEditRows(room int) int {
	at := p.selection()
	if !p.editingInPlace() || at < 0 {
		return 0
	}
	return len(p.editedRow(p.snapshot().Rows[at], room).lines) - 1
}

func (p *Panel) editedRow(r row.Row, room int) part {
	if p.edit.kind != r.Kind {
		r = row.Row{ID: r.ID, Kind: p.edit.kind}
	}
	gate := only(2*len(r.Prefix()) <= p.cols, r.Prefix()) // it stays a gate
	prefix := line{p.number(r, true), rowMarker(r), ours(gate, blue)}
	view := p.edit.View(max(4, p.cols-2-prefix.width()), max(1, min(room, maxFieldRows)))
	return fieldPart(prefix, view, plain)
}

// fieldPart draws text being edited after prefix, with the caret in it.
func fieldPart(prefix line, v editor.View, look style) part {
	indent := prefix.width()
	field := part{caret: &cell{indent + v.CaretX, v.CaretY}}
	for _, text := range v.Rows {
		field.lines = append(field.lines, slices.Concat(prefix, line{theirs(text, look)}))
		prefix = line{ours(strings.Repeat(" ", indent), plain)}
	}
	return field
}

func rowMarker(r row.Row) span {
	if r.Kind == row.Command && !r.Gate {
		return ours(row.Bang+" ", blue)
	}
	return ours("  ", plain)
}

func inputMarker(kind row.Kind) span {
	if kind == row.Command {
		return ours(row.Bang+" ", blue)
	}
	return ours("› ", bold)
}

// preview returns the start of text on one line. It reads no more than can show.
func preview(text string, width int, look style) line {
	const maxBytesPerCell = 16
	if len(text) > width*maxBytesPerCell {
		text = strings.ToValidUTF8(text[:width*maxBytesPerCell], "")
	}
	var l line
	for piece := range strings.SplitSeq(images.Labelled(text), "\n") {
		if len(l) > 0 {
			l = append(l, ours(" ↵ ", cmp.Or(look, faint)))
		}
		l = append(l, theirs(piece, look))
		if len(l) > width {
			break
		}
	}
	return l
}
