package prompt

import (
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

// A target is a stretch of the panel that answers to the mouse.
type target struct {
	y, from, to int
	row         row.ID        // the row that it belongs to, if any
	tab         int           // the conversation that OtherView leads to
	action      keymap.Action // None for a row's text and for the input
}

// pointer is the state of the mouse over the panel.
type pointer struct {
	over    bool
	y       int
	dragged row.ID
	pressed target // a button acts when it is let go, and only on the row that it was pressed on
}

// Dragging reports whether the mouse is the panel's wherever it goes.
func (p *Panel) Dragging() bool { return p.pointer.dragged != 0 }

// MouseLeft notes that the pointer is elsewhere.
func (p *Panel) MouseLeft() {
	if p.pointer.over {
		p.pointer = pointer{}
		p.changed()
	}
}

// Mouse takes a report, with its position counted from the panel's first cell.
func (p *Panel) Mouse(at keys.Pointer) Request {
	p.changed()
	p.pointer.y = at.Y
	p.pointer.over = at.Y >= 0
	targets := p.compose().targets
	under, hit := targetAt(targets, at.X, at.Y)
	request := Nothing
	switch at.Action {
	case keys.Click:
		p.pointer.pressed = under
		p.pointer.dragged = 0
		if hit && under.action == keymap.None {
			p.grab(under.row)
		}
	case keys.Drag:
		p.drag(targets, at.Y)
	case keys.Lift:
		request = p.lift(under)
	case keys.WheelUp:
		p.scrollBy(-1)
	case keys.WheelDown:
		p.scrollBy(1)
	case keys.Hover, keys.OtherButton:
	}
	p.scrollToSelection()
	return request
}

// targetAt returns the topmost target at a cell.
func targetAt(targets []target, x, y int) (found target, ok bool) {
	for _, t := range targets {
		if t.y == y && x >= t.from && x < t.to {
			found = t
			ok = true
		}
	}
	return found, ok
}

// grab gives the keyboard to a row, or to the input if there is none. An edit under way keeps it.
func (p *Panel) grab(id row.ID) (grabbed bool) {
	if p.focus() == onEdit || (p.focus() == onOffer && id == 0) {
		return false
	}
	p.declineOffer()
	p.userFocus = onInput
	if id != 0 {
		p.userFocus = onRows
		p.list.selected = id
		p.pointer.dragged = id
	}
	return true
}

func (p *Panel) lift(under target) Request {
	clicked := under == p.pointer.pressed && under.action != keymap.None
	p.pointer.pressed = target{}
	p.pointer.dragged = 0
	if !clicked {
		return Nothing
	}
	if under.action == keymap.OtherView {
		p.chosenTab = under.tab
		return Choose
	}
	if under.row != 0 {
		if grabbed := p.grab(under.row); !grabbed {
			return Nothing
		}
		p.pointer.dragged = 0
	}
	return p.act(under.action)
}

// drag moves the dragged row to the line under the mouse. Past either end of the list it
// goes one further, which scrolls.
func (p *Panel) drag(targets []target, y int) {
	if p.pointer.dragged != p.list.selected || p.selection() < 0 {
		return
	}
	visible := p.visibleRows(p.arrange().room)
	for _, first := range targets {
		if first.row != 0 {
			to := min(max(visible.from+y-first.y, visible.from-1), visible.to)
			p.do(queue.Move{ID: p.pointer.dragged, To: to})
			return
		}
	}
}

func (p *Panel) scrollBy(n int) {
	if p.focus() == onRows {
		p.list.selectAt(p.snapshot().Rows, p.selection()+n)
		return
	}
	p.list.scroll = p.visibleRows(p.arrange().room).from + n
}
