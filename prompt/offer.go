package prompt

import (
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
)

// enterGuard keeps an Enter that was meant for something else from sending a
// row that has only just appeared in the input.
const enterGuard = 500 * time.Millisecond

// An offer is the queue's head, shown in the input. The row stays the head
// throughout, so nothing can fire past it.
type offer struct {
	id       queue.ID
	selected bool // it has not been edited, and typing puts it back
	since    time.Time
}

func (p *Panel) syncOffer() {
	head, lent := p.queue.Lent()
	if head.ID == p.offer.id {
		return
	}
	switch {
	case p.offer.id != 0 && p.offer.selected:
		p.offer = offer{}
		p.input.set(queue.Prompt, "")
		if p.focus == onInput {
			p.Close()
		}
	case p.offer.id != 0: // a row was put in front of it, so the edit goes on in place
		p.list.selected, p.edit, p.input, p.focus, p.offer = p.offer.id, p.input, field{}, onEdit, offer{}
	case lent && p.focus == onEdit:
		p.input, p.edit, p.focus, p.offer = p.edit, field{}, onInput, offer{id: head.ID}
	case lent:
		p.input.set(head.Kind, head.Text)
		p.focus, p.offer = onInput, offer{head.ID, true, p.clock.Now()}
	}
}

// endOffer puts the head back as it was.
func (p *Panel) endOffer() {
	if p.offer.id == 0 {
		return
	}
	if p.offer.selected {
		p.input.set(queue.Prompt, "")
	} else {
		p.discard(&p.input)
	}
	p.offer = offer{}
	p.step(queue.EndEdit{})
}

func (p *Panel) offerKey(k keys.Key) Request {
	action := p.keymap.Action(keymap.InInput, k.Chord)
	switch {
	case k.Chord == "enter" && k.At.Sub(p.offer.since) < enterGuard:
		return Nothing
	case k.Chord == "enter", action == keymap.SendNow:
		return p.acceptOffer()
	case k.Chord == "esc", k.Chord == "ctrl+c":
		p.endOffer()
		return Dismiss
	case !p.offer.selected:
	case action == keymap.External || edits(k.Chord):
		p.offer.selected = false
		p.step(queue.BeginEdit(p.offer.id))
	default:
		p.Close()
		return Reroute
	}
	return p.fieldKey(&p.input, k)
}

func edits(chord keys.Chord) bool {
	switch chord {
	case "left", "right", "up", "down", "home", "end", "ctrl+a", "ctrl+e", "backspace", "delete":
		return true
	}
	return false
}

func (p *Panel) acceptOffer() Request {
	if !p.offer.selected && !p.step(queue.EndEdit{Kind: p.input.kind, Text: p.input.String()}) {
		return Nothing
	}
	p.offer = offer{}
	p.discard(&p.input)
	p.step(queue.Resume{})
	return Submitted
}
