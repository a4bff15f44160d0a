package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lineup/intercept/keymap"
	"lineup/prompt/editor"
	"lineup/queue"
)

// fieldPart draws text being edited after prefix, with the caret in it.
func fieldPart(prefix line, v editor.View, look style) part {
	indent := prefix.width()
	p := part{caret: &target{from: indent + v.CaretX, y: v.CaretY}}
	for _, text := range v.Rows {
		p.lines = append(p.lines, slices.Concat(prefix, line{theirs(text, look)}))
		prefix = line{ours(strings.Repeat(" ", indent), plain)}
	}
	return p
}

// footer draws the input, or the keys that apply where the keyboard is.
func (p *Panel) footer(s Status, height int) part {
	width := p.width - 1
	hintsOnly := func(hints ...string) part {
		return part{lines: []line{slices.Concat(line{ours(" ", plain)}, p.hints(width-1, hints...))}}
	}
	switch {
	case p.focus == closed || s.Suspended:
		return p.keptDraft()
	case p.focus == onRows:
		return hintsOnly(p.rowHints(s)...)
	case p.focus == onEdit:
		return hintsOnly("Enter save", "Esc cancel", p.sendHint(keymap.SendNow, "save and send"))
	case p.focus == onHelp:
		return hintsOnly("Esc back", "↑↓ scroll")
	case p.focus == onReview:
		return hintsOnly(cmp.Or(only(p.review.read, "y approve"), "Space read on"), "n refuse", "Esc later")
	case p.focus == onSearch:
		return p.searchPart()
	}
	look := plain
	if p.offer.selected {
		look = selected
	}
	input := fieldPart(line{ours(" ", plain), marker(p.input.kind, "›")}, p.input.View(p.inputWidth(), height), look)
	last := &input.lines[len(input.lines)-1]
	*last = last.with(p.hints(width-last.width()-2, p.inputHints(s)...), width)
	for y := range input.lines {
		input.targets = append(input.targets, target{y: y, to: p.width})
	}
	return input
}

// keptDraft shows that a draft is waiting in an input that has no keyboard.
func (p *Panel) keptDraft() part {
	if p.input.empty() {
		return part{}
	}
	text := theirs(p.input.View(p.inputWidth(), 1).Rows[0], faint)
	l := line{ours(" ", plain), marker(p.input.kind, "›"), text}.with(line{ours("draft kept", faint)}, p.width-1)
	return part{lines: []line{l}, targets: []target{{to: p.width}}}
}

func (p *Panel) searchPart() part {
	s := &p.history.search
	found := fieldPart(line{ours(" search: ", faint)}, s.query.View(p.inputWidth()/2, 1), bold)
	match := line{ours("no match", faint)}
	if s.found {
		row := p.history.rows[s.at]
		match = slices.Concat(line{marker(row.Kind, "›")}, preview(row.Text, p.width, plain))
	} else if s.query.Len() == 0 {
		match = p.hints(p.width, "Enter use", p.hint(keymap.Search, "older"), "Esc cancel")
	}
	found.lines[0] = slices.Concat(found.lines[0], line{ours("  ", plain)}, match)
	return found
}

// hint names an action's key, if it has one.
func (p *Panel) hint(action keymap.Action, what string) string {
	if label := p.keymap.Label(action); label != "" {
		return label + " " + what
	}
	return ""
}

func (p *Panel) sendHint(action keymap.Action, what string) string {
	return only(p.queue.CanSendNow(), p.hint(action, what))
}

func only(applies bool, hint string) string {
	if applies {
		return hint
	}
	return ""
}

// hints joins as many as fit, from the first.
func (p *Panel) hints(width int, hints ...string) line {
	lines := wrap(slices.DeleteFunc(hints, func(h string) bool { return h == "" }), " · ", width)
	if len(lines) == 0 {
		return nil
	}
	return line{ours(lines[0], faint)}
}

func (p *Panel) inputHints(s Status) []string {
	switch q := p.queue; {
	case p.offer.selected:
		return []string{"Enter send and resume", "Esc put back", "arrows edit"}
	case p.offer.id != 0:
		return []string{"Enter send", "Esc put back"}
	case p.input.empty():
		return []string{
			only(s.Block && s.Running, "Ctrl-C interrupt"), only(s.Block && s.Running, p.hint(keymap.Switch, "type to it")),
			"Esc back", only(len(q.Rows()) > 0, "↑ rows"), only(len(q.Rows()) == 0, "↑ more"),
		}
	case q.Captures() || p.deliberate && q.Busy():
		return []string{"Enter queue", p.sendHint(keymap.SendNow, "now"), "Esc back"}
	case p.input.kind == queue.Command:
		return []string{"Enter run", "Esc back"}
	}
	return []string{"Enter send", "Esc back"}
}

func (p *Panel) rowHints(s Status) []string {
	q, onRow := p.queue, p.list.selected != 0 && !p.list.collapsed
	_, canUndo := q.Deleted()
	move := p.keymap.Label(keymap.MoveUp) + "/" + p.keymap.Label(keymap.MoveDown) + " move"
	return []string{
		p.hint(keymap.Help, "help"),
		only(p.review.text != "", p.hint(keymap.Review, "review")),
		only(len(p.tabs) > 0, fmt.Sprintf("0-%d switch", min(len(p.tabs)-1, 9))),
		only(q.CanRetry(), p.hint(keymap.Retry, "retry")),
		only(q.Stopped(), p.hint(keymap.Pause, "resume")),
		only(canUndo, p.hint(keymap.Undo, "undo")),
		only(p.list.collapsed, p.hint(keymap.Collapse, "expand")),
		only(onRow, p.hint(keymap.Edit, "edit")),
		only(onRow, p.hint(keymap.Delete, "delete")),
		only(onRow, p.sendHint(keymap.Send, "send now")),
		only(onRow && len(q.Rows()) > 1, move),
		only(!q.Stopped(), p.hint(keymap.Pause, "pause")),
		only(s.Running, p.hint(keymap.GiveKeyboard, "type to command")),
		only(!onRow, p.hint(keymap.Auto, "auto-queue")),
		"Esc back",
	}
}

func (p *Panel) helpLines() (lines []line) {
	for _, group := range [][]string{
		{
			"Rows: ↑↓ select", p.hint(keymap.MoveUp, "move up"), p.hint(keymap.MoveDown, "move down"), p.hint(keymap.Edit, "edit"),
			p.hint(keymap.Delete, "delete"), p.hint(keymap.Undo, "undo"), p.hint(keymap.Send, "send now"),
			p.hint(keymap.Pause, "pause or resume"), p.hint(keymap.Retry, "retry"), p.hint(keymap.Collapse, "collapse"),
			p.hint(keymap.Auto, "auto-queue"), p.hint(keymap.OtherView, "other view"), p.hint(keymap.GiveKeyboard, "type to command"),
			p.hint(keymap.Restore, "restore"), p.hint(keymap.Review, "review"), "0-9 conversation",
		},
		{
			"Input: ! command", p.hint(keymap.SendNow, "send now, or go on"), "Ctrl-J newline", "Tab complete",
			p.hint(keymap.Previous, "history"), p.hint(keymap.Search, "search"), p.hint(keymap.External, "your editor"),
		},
		{"Anywhere: " + p.hint(keymap.Open, "input"), p.hint(keymap.ToggleAuto, "auto-queue"), p.hint(keymap.Switch, "shell")},
	} {
		for _, text := range wrap(slices.DeleteFunc(group, func(h string) bool { return h == "" }), " · ", p.width-2) {
			lines = append(lines, line{ours(" "+text, plain)})
		}
	}
	return lines
}
