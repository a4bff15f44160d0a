package prompt

import (
	"slices"
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/reason"
)

// After a pause, the queue's head is shown selected in the input. It is still the head, and
// becomes text of the panel's only if the user starts to edit it.

// enterGuard keeps an Enter that was meant for something else from sending a row that has
// only just appeared in the input.
const enterGuard = 500 * time.Millisecond

// retryChord retries while the head is offered, where a letter would start a correction.
const retryChord keys.Chord = "ctrl+r"

var editingChords = []keys.Chord{"left", "right", "up", "down", "home", "end", "ctrl+a", "ctrl+e", "backspace", "delete"}

func (p *Panel) offerKey(k keys.Key) Request {
	s := p.snapshot()
	switch action := p.keymap.Action(keymap.InInput, k.Chord); {
	case k.Chord == "enter" && k.At.Sub(s.OfferedAt) < enterGuard:
		return Nothing
	case k.Chord == "enter", action == keymap.SendNow:
		p.resume()
		return Finished
	case k.Chord == retryChord && s.CanRetry:
		p.do(queue.Retry{})
		return Finished
	case k.Chord == "esc", k.Chord == "ctrl+c":
		p.declineOffer()
		return Dismiss
	case action == keymap.External, slices.Contains(editingChords, k.Chord):
		p.beginEdit(s.Head)
		return p.fieldKey(&p.edit, k)
	}
	p.Close()
	return Reroute
}

// declineOffer puts an offered head back as it was.
func (p *Panel) declineOffer() {
	if !p.snapshot().Offered {
		return
	}
	if p.userFocus == onEdit {
		p.discard(&p.edit)
		p.userFocus = onInput
	}
	p.do(queue.EndEdit{})
}

// resume lets a stopped queue go on. After an error, the keys that do so are named skip,
// unless they only bring a retry forward.
func (p *Panel) resume() {
	s := p.snapshot()
	if s.Stop == reason.MaybeSent {
		p.Notify(Info, p.maybeSentKeys())
		return
	}
	hurriesRetry := !s.ResumeAt.IsZero() && !s.Offered
	p.do(queue.Resume{Skip: s.Stop.IsFailure() && !hurriesRetry})
}
