package prompt

import (
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

// A row is edited in its place or, while it is the offered head, in the input's.

func (p *Panel) beginEdit(r row.Row) {
	if begun := p.do(queue.BeginEdit(r.ID)); begun {
		p.edit.set(r)
		p.list.selected = r.ID
		p.userFocus = onEdit
	}
}

func (p *Panel) editKey(k keys.Key) Request {
	offered := p.snapshot().Offered
	switch {
	case p.keymap.Action(keymap.InInput, k.Chord) == keymap.SendNow:
		return p.saveEdit(queue.Now)
	case k.Chord == "enter":
		if continued := p.edit.continueLine(); continued {
			return Nothing
		}
		return p.saveEdit(queue.Plainly)
	case k.Chord != "esc" && k.Chord != "ctrl+c":
		return p.fieldKey(&p.edit, k)
	case offered:
		p.declineOffer()
		return Dismiss
	}
	p.abandonEdit()
	p.userFocus = onRows
	return Nothing
}

func (p *Panel) saveEdit(how queue.How) Request {
	offered := p.snapshot().Offered
	if saved := p.do(queue.EndEdit{Kind: p.edit.kind, Text: p.edit.Expanded()}); !saved {
		return Nothing
	}
	p.edit.clear()
	if offered {
		p.userFocus = onInput
		p.resume()
		return Finished
	}
	p.userFocus = onRows
	if how == queue.Now && p.selection() >= 0 {
		p.do(queue.SendNow(p.list.selected))
	}
	return Nothing
}

func (p *Panel) abandonEdit() {
	p.discard(&p.edit)
	p.do(queue.EndEdit{})
}

// RescueEdit moves the text of an edit to the input, because its row has been taken out of
// the queue. Any draft that was there goes to the history.
func (p *Panel) RescueEdit() {
	if p.userFocus != onEdit {
		return
	}
	p.discard(&p.input)
	p.input = p.edit
	p.edit = field{}
	p.userFocus = onInput
	p.Notify(Important, "the row that you were editing has been removed; your text is in the input")
}
