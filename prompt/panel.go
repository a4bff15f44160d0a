// Package prompt is lineup's panel and input. Keys and clicks go in and become
// events for the queue; the state comes out as rows of text.
//
// Rows are always known by their ID, never by their place, because the queue
// moves on under the user's hands. Text from users and programs is drawn only
// after glyph.Inert.
package prompt

import (
	"time"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/prompt/editor"
	"lineup/queue"
)

// A focus is the part of the panel that has the keyboard.
type focus uint8

const (
	closed focus = iota
	onInput
	onRows
	onEdit
	onSearch
	onHelp
	onReview
)

// A Request is what the panel needs from outside after a key.
type Request uint8

// The requests.
const (
	Nothing   Request = iota
	Submitted         // a line has left the input
	Dismiss           // the user is done with the input
	Reroute           // the panel has closed, and the key was not for it
	PassKey           // the panel has closed, and the key is for the program
	OtherView
	GiveKeyboard
	External // edit Text in the user's editor, then call SetText
	Choose   // show the conversation that is Chosen
	Restore
	Approve // the proposal
	Refuse
	Complete // list the directory of Completion, then call Complete
)

// A field is text being edited, and the kind of row that it will be.
type field struct {
	kind queue.Kind
	editor.Buffer
}

func (f *field) set(kind queue.Kind, text string) {
	f.kind = kind
	f.Reset(text)
}

func (f *field) empty() bool { return f.kind == queue.Prompt && f.Len() == 0 }

// A Panel is the user's view of one queue.
type Panel struct {
	queue  *queue.Queue
	keymap *keymap.Map
	clock  *deadline.Clock
	theme  Theme

	focus      focus
	deliberate bool
	input      field
	edit       field // the row under edit
	offer      offer
	history    history
	list       list
	pointer    pointer
	helpScroll int
	review     review
	tabs       []Tab
	chosen     int
	width      int // of the last frame

	notice   notice
	noticeAt time.Time
}

// New returns a closed panel.
func New(q *queue.Queue, m *keymap.Map, theme Theme, clock *deadline.Clock) *Panel {
	return &Panel{queue: q, keymap: m, theme: theme, clock: clock, width: 80}
}

// IsOpen reports whether the panel has the keyboard.
func (p *Panel) IsOpen() bool { return p.focus != closed }

// Deliberate reports whether the user opened the panel by its key.
func (p *Panel) Deliberate() bool { return p.deliberate }

// Idle reports whether closing the panel would interrupt nothing.
func (p *Panel) Idle() bool { return p.focus <= onInput && p.input.empty() }

// InputEmpty reports whether the input could take a row.
func (p *Panel) InputEmpty() bool { return p.input.empty() && p.focus != onSearch }

// Draft returns what is in the input and not in the queue, as it would be typed.
func (p *Panel) Draft() string {
	if p.offer.selected || p.input.Len() == 0 {
		return ""
	}
	return queue.Row{Kind: p.input.kind, Text: p.input.String()}.Line()
}

// DraftLen returns about how long Draft is, at no cost.
func (p *Panel) DraftLen() int { return p.input.Len() }

// SetDraft puts a line in the input.
func (p *Panel) SetDraft(row queue.Row) { p.input.set(row.Kind, row.Text) }

// InUse reports whether the panel has anything to show but the status.
func (p *Panel) InUse() bool {
	return p.IsOpen() || len(p.queue.Waiting()) > 0 || p.currentNotice().text != "" || p.review.text != ""
}

// Open gives the input the keyboard, unless the panel has it already.
func (p *Panel) Open() {
	if p.focus == closed {
		p.focus = onInput
	}
}

// OpenDeliberately is Open by the user's key.
func (p *Panel) OpenDeliberately() {
	p.endOffer()
	p.Open()
	p.deliberate = true
}

// Close gives up the keyboard and keeps the draft. An edit is abandoned, and its
// text goes to the history.
func (p *Panel) Close() {
	p.endOffer()
	if p.focus == onEdit {
		p.abandonEdit()
	}
	if p.input.Len() == 0 {
		p.input.kind = queue.Prompt // a ! on its own would turn the next line into a command
	}
	p.focus, p.deliberate, p.pointer = closed, false, pointer{}
}

// Yield notes that a command has the keyboard. It comes back to the input, or to an
// edit: anywhere else, the letters of the user's next line would be orders.
func (p *Panel) Yield() {
	if p.deliberate = false; p.focus == onRows || p.focus == onHelp || p.focus == onReview {
		p.focus = onInput
	}
}

// Sync catches up with what the queue has done by itself.
func (p *Panel) Sync() {
	p.syncOffer()
	p.list.sync(p.queue.Rows())
}

// Key takes a press, text or a paste while the panel is open.
func (p *Panel) Key(k keys.Key) Request {
	p.notice = notice{}
	defer p.Sync()
	switch p.focus {
	case onInput:
		if p.offer.id != 0 {
			return p.offerKey(k)
		}
		return p.inputKey(k)
	case onRows:
		return p.rowKey(k)
	case onEdit:
		return p.editKey(k)
	case onSearch:
		return p.searchKey(k)
	case onHelp:
		p.helpKey(k)
	case onReview:
		return p.reviewKey(k)
	case closed:
	}
	return Nothing
}

// step gives the queue an event, and shows why if it is refused.
func (p *Panel) step(e queue.Event) (ok bool) {
	err := p.queue.Step(e)
	if err != nil {
		p.Warn(err.Error())
	}
	return err == nil
}
