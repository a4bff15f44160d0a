package prompt

import (
	"cmp"
	"fmt"
	"slices"

	"lineup/intercept/keymap"
	"lineup/queue/row"
)

// footer draws the input in at most height lines, or the keys that apply where the keyboard
// is. page is how much of a review is on screen.
func (p *Panel) footer(height, page int) part {
	s := p.snapshot()
	if !p.HasKeyboard() {
		return p.keptDraft()
	}
	switch p.focus() {
	case onRows:
		return p.hintsPart(p.rowHints()...)
	case onHelp:
		return p.hintsPart("Esc back", "↑↓ scroll", "PgDn next page")
	case onReview:
		return p.hintsPart(p.reviewHints(page)...)
	case onSearch:
		return p.searchPart()
	case onOffer:
		return p.offerPart()
	case onEdit:
		if s.Offered {
			return p.inputPart(&p.edit, p.edit.kind, height, "Enter send", "Esc not now")
		}
		if p.pickerShows() {
			return p.hintsPart(pickerHints()...)
		}
		return p.hintsPart("Enter save", "Esc cancel", p.sendHint(keymap.SendNow, "save and send"))
	default:
	}
	kind := p.input.kind
	if p.startsCommand() {
		kind = row.Command
	}
	return p.inputPart(&p.input, kind, height, p.inputHints()...)
}

func (p *Panel) inputPart(f *field, kind row.Kind, height int, hints ...string) part {
	input := fieldPart(line{ours(" ", plain), inputMarker(kind)}, f.View(p.inputWidth(), height), plain)
	markLabels(input.lines, f.Attachments())
	width := p.cols - 1
	last := &input.lines[len(input.lines)-1]
	*last = last.with(p.hints(width-last.width()-2, hints...), width)
	for y := range input.lines {
		input.targets = append(input.targets, target{y: y, to: p.cols})
	}
	return input
}

// offerPart shows the head, selected. Its keys matter more than the end of its text.
func (p *Panel) offerPart() part {
	s := p.snapshot()
	width := p.cols - 1
	send := cmp.Or(only(s.Stop.IsFailure(), "Enter skip and send this"), "Enter send and resume")
	hints := p.hints(width*2/3, only(s.CanRetry, "Ctrl-R retry"), send, "Esc not now", "arrows edit")
	marker := inputMarker(s.Head.Kind)
	if s.Head.Gate {
		marker = ours(s.Head.Prefix(), blue)
	}
	text := slices.Concat(line{ours(" ", plain), marker}, preview(s.Head.Text, width, selected)).cut(width - hints.width() - 2)
	return part{lines: []line{text.with(hints, width)}, targets: []target{{to: p.cols}}, caret: &cell{x: text.width()}}
}

// keptDraft shows that a draft is waiting in an input that has no keyboard.
func (p *Panel) keptDraft() part {
	if p.input.empty() {
		return part{}
	}
	text := theirs(p.input.View(p.inputWidth(), 1).Rows[0], faint)
	l := line{ours(" ", plain), inputMarker(p.input.kind), text}
	l = l.with(line{ours("draft kept", faint)}, p.cols-1)
	return part{lines: []line{l}, targets: []target{{to: p.cols}}}
}

func (p *Panel) searchPart() part {
	s := &p.history.search
	match := line{ours("no match", faint)}
	if s.found {
		found := p.history.lines[s.at]
		match = slices.Concat(line{inputMarker(found.Kind)}, preview(found.Text, p.cols, plain))
	} else if s.query.Len() == 0 {
		match = p.hints(p.cols, "Enter use", p.hint(keymap.Search, "older"), "Esc cancel")
	}
	query := fieldPart(line{ours(" search: ", faint)}, s.query.View(p.inputWidth()/2, 1), bold)
	query.lines[0] = slices.Concat(query.lines[0], line{ours("  ", plain)}, match)
	return query
}

// hints joins as many as fit, from the first.
func (p *Panel) hints(width int, hints ...string) line {
	lines := wrap(hints, " · ", width)
	if len(lines) == 0 {
		return nil
	}
	return line{ours(lines[0], faint)}
}

func (p *Panel) hintsPart(hints ...string) part {
	return part{lines: []line{slices.Concat(line{ours(" ", plain)}, p.hints(p.cols-2, hints...))}}
}

func (p *Panel) sendHint(action keymap.Action, does string) string {
	return only(p.snapshot().CanSendNow, p.hint(action, does))
}

func (p *Panel) inputHints() []string {
	s := p.snapshot()
	commandOnScreen := p.scene.Showing != TheAgent && s.Job.Running
	_, afterPaste := p.input.pasteBeforeCaret()
	unfold := only(afterPaste, "Tab expand")
	switch {
	case p.pickerShows():
		return pickerHints()
	case p.input.empty():
		return []string{
			only(commandOnScreen, "Ctrl-C interrupt"),
			only(commandOnScreen, p.hint(keymap.Switch, "type into it")),
			"Esc back",
			cmp.Or(only(len(s.Rows) > 0, "↑ rows"), "↑ actions"),
			string(helpChord) + " help",
		}
	case p.input.maybeSecret:
		return []string{"may hold a password", "Ctrl-C clear"}
	case s.Captures, p.deliberate && s.Busy:
		return []string{"Enter queue", unfold, p.sendHint(keymap.SendNow, "now"), "Esc back", p.hint(keymap.InputHelp, "help")}
	case p.input.kind == row.Command:
		return []string{"Enter run", "Esc back"}
	}
	return []string{"Enter send", unfold, "Esc back"}
}

func pickerHints() []string { return []string{"Tab insert", "↑↓ select", "Esc close"} }

func (p *Panel) reviewHints(page int) []string {
	yes := "y approve"
	no := "n refuse"
	if p.review.of.MaybeSecret() {
		yes = "y queue it"
		no = "n discard it"
	}
	return []string{cmp.Or(only(p.reviewAtEnd(page), yes), "Space next page"), no, "Esc later"}
}

func (p *Panel) rowHints() []string {
	s := p.snapshot()
	onRow := p.selection() >= 0 && !p.list.collapsed
	resume := cmp.Or(only(s.Stop.IsFailure() && s.ResumeAt.IsZero(), "skip"), "resume")
	move := p.keymap.Label(keymap.MoveUp) + "/" + p.keymap.Label(keymap.MoveDown) + " move"
	return []string{
		p.hint(keymap.Help, "help"),
		only(s.Review != nil, p.hint(keymap.Review, "review")),
		only(len(p.tabs) > 0, fmt.Sprintf("0-%d switch", min(len(p.tabs)-1, 9))),
		only(s.CanRetry, p.hint(keymap.Retry, "retry")),
		only(s.Stopped(), p.hint(keymap.Pause, resume)),
		only(s.Deleted != 0, p.hint(keymap.Undo, "undo")),
		only(p.list.collapsed, p.hint(keymap.Collapse, "expand")),
		only(onRow, "Enter edit"),
		only(onRow, p.hint(keymap.Delete, "delete")),
		only(onRow, p.sendHint(keymap.Send, "send now")),
		only(onRow && len(s.Rows) > 1, move),
		only(!s.Stopped(), p.hint(keymap.Pause, "pause")),
		only(s.Job.Running, p.hint(keymap.GiveKeyboard, "type into command")),
		only(!onRow, p.hint(keymap.Auto, "auto-queue")),
		"Esc back",
	}
}
