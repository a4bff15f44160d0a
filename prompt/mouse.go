package prompt

import (
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
)

// A target is a stretch of the last frame that answers to the mouse.
type target struct {
	y, from, to int
	row         queue.ID      // the row that it belongs to, if any
	tab         int           // the conversation that OtherView leads to
	action      keymap.Action // None for a row's text and for the input
}

// pointer is the state of the mouse over the panel.
type pointer struct {
	targets []target
	y       int
	over    bool
	dragged queue.ID
	pressed target // a button acts when it is let go, and only on the row it was pressed on
}

// Dragging reports whether the mouse is the panel's wherever it goes.
func (p *Panel) Dragging() bool { return p.pointer.dragged != 0 }

// MouseLeft notes that the pointer is elsewhere, and reports whether that is news.
func (p *Panel) MouseLeft() bool {
	was := p.pointer.over
	p.pointer.over, p.pointer.pressed = false, target{}
	return was
}

func (m *pointer) targetAt(x, y int) (found target, ok bool) {
	for _, t := range m.targets {
		if t.y == y && x >= t.from && x < t.to {
			found, ok = t, true
		}
	}
	return found, ok
}

// Mouse takes a report, with its position counted from the panel's first cell.
func (p *Panel) Mouse(at keys.Pointer) Request {
	m := &p.pointer
	t, hit := m.targetAt(at.X, at.Y)
	m.y, m.over = at.Y, at.Y >= 0
	defer p.Sync()
	switch at.Action {
	case keys.Click:
		if m.pressed, m.dragged = t, 0; hit && t.action == keymap.None {
			p.grab(t.row)
		}
	case keys.Drag:
		p.drag(at.Y)
	case keys.Lift:
		pressed := m.pressed
		if m.pressed, m.dragged = (target{}), 0; t == pressed && t.action != keymap.None {
			return p.click(t)
		}
	case keys.WheelUp:
		p.scrollBy(-1)
	case keys.WheelDown:
		p.scrollBy(1)
	case keys.Hover, keys.OtherButton:
	}
	return Nothing
}

// grab gives the keyboard to a row, or to the input if there is none. An edit
// under way keeps it.
func (p *Panel) grab(row queue.ID) bool {
	if p.focus == onEdit || p.offer.id != 0 && (row == 0 || !p.offer.selected) {
		return false
	}
	p.endOffer()
	if p.focus = onInput; row != 0 {
		p.focus, p.list.selected, p.pointer.dragged = onRows, row, row
		p.list.sync(p.queue.Rows())
	}
	return true
}

func (p *Panel) click(t target) Request {
	if t.action == keymap.OtherView {
		p.chosen = t.tab
		return Choose
	}
	if t.row != 0 && !p.grab(t.row) {
		return Nothing
	}
	p.pointer.dragged = 0
	return p.act(t.action)
}

// drag moves the dragged row to the line under the mouse. Past either end of the
// list it goes one further, which scrolls.
func (p *Panel) drag(y int) {
	m, l := &p.pointer, &p.list
	if m.dragged == 0 || m.dragged != l.selected {
		return
	}
	for _, t := range m.targets {
		if t.row != 0 {
			p.step(queue.Move{ID: m.dragged, To: l.scroll + min(max(y-t.y, -1), l.shown)})
			return
		}
	}
}

func (p *Panel) scrollBy(n int) {
	l := &p.list
	if p.focus == onRows {
		l.selectAt(p.queue.Rows(), l.at+n)
	} else {
		l.scroll += n
	}
}
