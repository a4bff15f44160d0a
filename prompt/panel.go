// Package prompt is lineup's panel and input, and all of its wording.
//
// Keys, clicks and time change a Panel, which sends its conversation commands. View draws
// it and changes nothing. The queue moves on under the user's hands, so rows are always
// known by their ID, and whatever can be read from the snapshot is not kept here. Text
// from users and programs is drawn only after glyph.Inert.
package prompt

import (
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/internal/lib/deadline"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

// A Conversation is what a panel shows and commands.
type Conversation interface {
	Snapshot() *api.Snapshot
	Options() queue.Options
	// Do changes nothing if it returns an error.
	Do(queue.Command) error
	// Decide answers the snapshot's Review.
	Decide(yes bool) error
	Restore(name string)
	// Sequences returns the names that can follow row.RunWord.
	Sequences() []string
}

// Options are what the user has configured.
type Options struct {
	Keymap *keymap.Map
	Theme  Theme
}

// A focus is the part of the panel that has the keyboard.
type focus uint8

const (
	closed focus = iota
	onInput
	// onOffer is the head, selected in the input after a pause. It follows from the snapshot.
	onOffer
	onRows
	onEdit
	onSearch
	onHelp
	onReview
)

// A Request is what the panel needs from outside after a key.
type Request uint8

const (
	// Nothing is needed.
	Nothing Request = iota
	// Finished says that the input has done what it was opened for, so it can close. Unlike
	// Dismiss, that leaves the view as it is.
	Finished
	// Dismiss says that the user is done with the input.
	Dismiss
	// Reroute says that the panel has closed, and that the key must be routed again.
	Reroute
	// PassBang gives the key, a second !, to the agent's own shell mode.
	PassBang
	// PassKey gives the agent a key that the input has no use for. The input stays open.
	PassKey
	// OtherView shows the shell, the agent or the next conversation.
	OtherView
	// GiveKeyboard gives the running command the keyboard.
	GiveKeyboard
	// ExternalEditor edits Text in the user's editor. SetText takes the result.
	ExternalEditor
	// Choose shows the conversation that is Chosen.
	Choose
	// ListDir lists the directory of Completion. Complete takes the result.
	ListDir
)

// A Panel is the user's view of one conversation.
type Panel struct {
	conversation Conversation
	keymap       *keymap.Map
	theme        Theme
	clock        *deadline.Clock

	revision     int
	scene        Scene
	tabs         []Tab
	cols, height int

	userFocus  focus // where the user has put the keyboard; see focus
	deliberate bool
	input      field
	edit       field // the row under edit
	history    history
	picker     picker
	list       list
	pointer    pointer
	help       help
	review     review
	chosenTab  int
	notices    notices
}

// New returns a closed panel.
func New(c Conversation, o Options, clock *deadline.Clock) *Panel {
	return &Panel{conversation: c, keymap: o.Keymap, theme: o.Theme, clock: clock, cols: 80, height: 1}
}

// Revision changes whenever the panel has changed in a way that its snapshot does not show.
func (p *Panel) Revision() int { return p.revision }

func (p *Panel) changed() { p.revision++ }

func (p *Panel) snapshot() *api.Snapshot { return p.conversation.Snapshot() }

func (p *Panel) syntax() row.Syntax { return p.conversation.Options().Syntax }

// focus returns the part that has the keyboard. An offered head takes it from any other.
func (p *Panel) focus() focus {
	if p.snapshot().Offered && p.userFocus != onEdit {
		return onOffer
	}
	return p.userFocus
}

// IsOpen reports whether the panel has the keyboard.
func (p *Panel) IsOpen() bool { return p.focus() != closed }

// Deliberate reports whether the user opened the panel by its key.
func (p *Panel) Deliberate() bool { return p.deliberate }

// Idle reports whether closing the panel would interrupt nothing.
func (p *Panel) Idle() bool {
	focus := p.focus()
	return (focus == closed || focus == onInput) && p.input.empty()
}

// Composing reports whether the user is part-way through a line or an edit.
func (p *Panel) Composing() bool {
	return p.userFocus == onEdit || (p.input.touched && p.input.Len() > 0)
}

// InputEmpty reports whether the input could take a row.
func (p *Panel) InputEmpty() bool { return p.input.empty() && p.userFocus != onSearch }

// InUse reports whether the panel has anything to show but the status.
func (p *Panel) InUse() bool {
	s := p.snapshot()
	hasNews := p.notices.current.text != "" || s.Review != nil || s.Results.Unseen > 0
	return p.IsOpen() || s.Waiting > 0 || hasNews
}

// Open gives the input the keyboard, unless the panel has it already.
func (p *Panel) Open() {
	if p.userFocus == closed {
		p.userFocus = onInput
		p.changed()
	}
}

// OpenDeliberately is Open by the user's key.
func (p *Panel) OpenDeliberately() {
	p.declineOffer()
	p.Open()
	p.deliberate = true
	p.changed()
}

// OpenRows opens the panel on its last row.
func (p *Panel) OpenRows() {
	p.OpenDeliberately()
	p.enterRows()
	p.scrollToSelection()
}

// Close gives up the keyboard and keeps the draft. An edit is abandoned, and its text goes
// to the history.
func (p *Panel) Close() {
	p.declineOffer()
	if p.userFocus == onEdit {
		p.abandonEdit()
	}
	if p.input.Len() == 0 {
		p.input.clear() // a ! on its own would turn the next line into a command
	}
	p.input.touched = false
	p.userFocus = closed
	p.deliberate = false
	p.pointer = pointer{}
	p.followMention()
	p.changed()
}

// Yield notes that a command has the keyboard. It comes back to the input, or to an edit:
// anywhere else, the letters of the user's next line would be orders.
func (p *Panel) Yield() {
	browsing := p.userFocus == onRows || p.userFocus == onHelp || p.userFocus == onReview
	if browsing {
		p.userFocus = onInput
	}
	if browsing || p.deliberate {
		p.deliberate = false
		p.changed()
	}
}

// Key takes a press, text or a paste while the panel is open.
func (p *Panel) Key(k keys.Key) Request {
	if p.notices.current.level != done {
		p.notices.current = notice{}
	}
	p.changed()
	request := p.dispatch(k)
	p.followMention()
	p.scrollToSelection()
	return request
}

func (p *Panel) dispatch(k keys.Key) Request {
	if p.pickerShows() {
		if used := p.pickerKey(k); used {
			return Nothing
		}
	}
	switch p.focus() {
	case onInput:
		return p.inputKey(k)
	case onOffer:
		return p.offerKey(k)
	case onRows:
		return p.rowKey(k)
	case onEdit:
		return p.editKey(k)
	case onSearch:
		p.searchKey(k)
	case onHelp:
		return p.helpKey(k)
	case onReview:
		p.reviewKey(k)
	case closed:
	}
	return Nothing
}

// do sends a command, and shows why if it is refused.
func (p *Panel) do(command queue.Command) (ok bool) {
	err := p.conversation.Do(command)
	if err != nil {
		p.Notify(Warning, err.Error())
	}
	return err == nil
}
