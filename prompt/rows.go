package prompt

import (
	"slices"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
)

// A list is the state of the rows on screen.
type list struct {
	selected  queue.ID
	fired     queue.ID // the selected row, if it has left
	at        int      // where the selected row was last seen
	scroll    int
	shown     int // how many rows the last frame had room for
	collapsed bool
}

// sync finds the selected row again. If it has fired, nothing is selected, so
// that a key meant for it cannot fall on another, until it comes back.
func (l *list) sync(rows []queue.Row) {
	l.collapsed = l.collapsed && len(rows) > 0
	if l.selected == 0 && len(rows) > 0 && rows[0].ID == l.fired {
		l.selectAt(rows, 0)
	}
	if l.selected == 0 || l.at < len(rows) && rows[l.at].ID == l.selected {
		return
	}
	if l.at = slices.IndexFunc(rows, func(r queue.Row) bool { return r.ID == l.selected }); l.at < 0 {
		l.selected, l.fired, l.at = 0, l.selected, 0
	}
}

func (l *list) selectAt(rows []queue.Row, at int) {
	if l.selected, l.at = 0, 0; len(rows) > 0 {
		l.at = min(max(at, 0), len(rows)-1)
		l.selected = rows[l.at].ID
	}
}

func (p *Panel) enterRows() {
	p.focus = onRows
	p.list.selectAt(p.queue.Rows(), len(p.queue.Rows())-1)
}

func (p *Panel) rowKey(k keys.Key) Request {
	l, rows := &p.list, p.queue.Rows()
	action := p.keymap.Action(keymap.OnRows, k.Chord)
	down := action == keymap.Down || k.Chord == "down"
	switch {
	case k.Chord == "esc", k.Chord == "ctrl+c", down && (len(rows) == 0 || l.selected != 0 && l.at == len(rows)-1):
		p.focus = onInput
	case down && l.selected == 0, k.Chord == "home":
		l.selectAt(rows, 0)
	case down:
		l.selectAt(rows, l.at+1)
	case action == keymap.Up || k.Chord == "up":
		l.selectAt(rows, l.at-1)
	case k.Chord == "pgup":
		l.selectAt(rows, l.at-l.shown)
	case k.Chord == "pgdown":
		l.selectAt(rows, l.at+l.shown)
	case k.Chord == "end":
		l.selectAt(rows, len(rows))
	case k.Chord == "enter":
		return p.act(keymap.Edit)
	case action == keymap.None && len(k.Text) == 1 && k.Text >= "0" && k.Text <= "9" && int(k.Text[0]-'0') < len(p.tabs):
		p.chosen = p.tabs[k.Text[0]-'0'].Number
		return Choose
	case k.Kind == keys.Paste:
		p.focus = onInput
		return p.fieldKey(&p.input, k)
	default:
		return p.act(action)
	}
	return Nothing
}

// act carries out an action of the rows, from a key or a click.
func (p *Panel) act(action keymap.Action) Request {
	switch action {
	case keymap.Undo:
		if id, ok := p.queue.Deleted(); ok && p.step(queue.Undo{}) {
			p.list.selected = id
		}
	case keymap.Retry:
		if p.queue.CanRetry() {
			p.step(queue.Retry{})
			p.focus = onInput
			return Submitted
		}
	case keymap.Pause:
		if p.queue.Stopped() {
			p.step(queue.Resume{})
		} else {
			p.step(queue.Hold{})
		}
	case keymap.Collapse:
		p.list.collapsed = !p.list.collapsed
	case keymap.Auto:
		p.step(queue.ToggleAuto{})
	case keymap.Help:
		p.focus, p.helpScroll = onHelp, 0
	case keymap.Restore:
		return Restore
	case keymap.Review:
		if p.review.text != "" {
			p.focus, p.review = onReview, review{text: p.review.text}
		}
	case keymap.OtherView:
		p.focus = onInput
		return OtherView
	case keymap.GiveKeyboard:
		return GiveKeyboard
	default:
		p.actOnRow(action)
	}
	return Nothing
}

func (p *Panel) actOnRow(action keymap.Action) {
	l := &p.list
	if action == keymap.None {
		return
	}
	if l.selected == 0 {
		p.Tell("no row is selected")
		return
	}
	if l.collapsed { // nothing is done to a row that cannot be seen
		l.collapsed = false
		return
	}
	switch row := p.queue.Rows()[l.at]; action {
	case keymap.MoveUp:
		p.step(queue.Move{ID: row.ID, To: l.at - 1})
	case keymap.MoveDown:
		p.step(queue.Move{ID: row.ID, To: l.at + 1})
	case keymap.Edit:
		p.step(queue.BeginEdit(row.ID))
		p.edit.set(row.Kind, row.Text)
		p.focus = onEdit
	case keymap.Delete:
		p.step(queue.Delete(row.ID))
		l.selectAt(p.queue.Rows(), l.at)
	case keymap.Send:
		p.step(queue.SendNow(row.ID))
	default:
	}
}

func (p *Panel) editKey(k keys.Key) Request {
	now := p.keymap.Action(keymap.InInput, k.Chord) == keymap.SendNow
	switch {
	case k.Chord == "enter" || now:
		if !p.step(queue.EndEdit{Kind: p.edit.kind, Text: p.edit.String()}) {
			return Nothing
		}
		if now {
			p.step(queue.SendNow(p.list.selected))
		}
	case k.Chord == "esc" || k.Chord == "ctrl+c":
		p.abandonEdit()
	default:
		return p.fieldKey(&p.edit, k)
	}
	p.focus = onRows
	return Nothing
}

func (p *Panel) abandonEdit() {
	p.discard(&p.edit)
	p.step(queue.EndEdit{})
}

func (p *Panel) helpKey(k keys.Key) {
	switch action := p.keymap.Action(keymap.OnRows, k.Chord); {
	case action == keymap.Down, k.Chord == "down", k.Chord == " ":
		p.helpScroll++
	case action == keymap.Up, k.Chord == "up":
		p.helpScroll = max(0, p.helpScroll-1)
	default:
		p.focus = onRows
	}
}
