package queue

import (
	"lineup/queue/reason"
	"lineup/queue/row"
)

// An offer puts the head in the user's input: after a pause, or when its turn comes while
// they are editing it. It stays the head, so nothing can fire past it.
type offer uint8

const (
	notOffered offer = iota
	// offerDue waits until the agent's editor can be read.
	offerDue
	offered
)

// InputFree says whether the user's input is on screen and empty.
type InputFree bool

func (e InputFree) apply(q *Queue) error {
	q.inputFree = bool(e)
	return nil
}

func (q *Queue) updateOffer() {
	if q.offer == offerDue && q.seen.Editor != Unsettled {
		q.offer = notOffered
		if q.canOfferHead() {
			q.offer = offered
		}
	}
	editingHead := q.editing != 0 && q.editing == q.waiting.head().ID
	if editingHead && q.inputFree && q.wait() == reason.Editing {
		q.offer = offered
	}
}

func (q *Queue) canOfferHead() bool {
	editorsFree := q.seen.Editor == Empty && q.inputFree && q.editing == 0
	return editorsFree && !q.busy() && q.holding() == reason.None
}

func (q *Queue) withdrawOffer() { q.offer = notOffered }

// hidden returns how many waiting rows the list does not show: the head, while it is offered.
func (q *Queue) hidden() int {
	if q.offer == offered {
		return 1
	}
	return 0
}

// insert and remove change the list. A new head ends the offer of the old one.
func (q *Queue) insert(i int, r row.Row) {
	if i == 0 {
		q.withdrawOffer()
	}
	q.waiting.insert(i, r)
}

func (q *Queue) remove(i int) row.Row {
	if i == 0 {
		q.withdrawOffer()
	}
	return q.waiting.remove(i)
}
