package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
)

// A list is the user's place among the rows.
type list struct {
	selected  row.ID
	lastSeen  int // where the selected row was, which saves a search
	scroll    int
	collapsed bool
	lastMove  move
}

// A move is a letter that has moved the selection or a row, and may yet turn out to have
// been the first of a word, as in "just" or "keep".
type move struct {
	key keys.Key
	// row was selected, at position from.
	row  row.ID
	from int
}

// position returns where the selected row is, or -1 if it has left. Nothing is then
// selected, so that a key meant for it cannot fall on another row.
func (l *list) position(rows []row.Row) int {
	if l.selected == 0 {
		return -1
	}
	if l.lastSeen < len(rows) && rows[l.lastSeen].ID == l.selected {
		return l.lastSeen
	}
	return row.Index(rows, l.selected)
}

func (l *list) selectAt(rows []row.Row, at int) {
	if len(rows) == 0 {
		l.selected = 0
		return
	}
	l.lastSeen = min(max(at, 0), len(rows)-1)
	l.selected = rows[l.lastSeen].ID
}

func (p *Panel) selection() int { return p.list.position(p.snapshot().Rows) }

// OnRows reports whether the keyboard is on the rows.
func (p *Panel) OnRows() bool { return p.focus() == onRows }

// LeaveRows moves the keyboard from the rows to the input.
func (p *Panel) LeaveRows() { p.userFocus = onInput }

// takeBackMove types the letter of the last move, if k makes a word of it.
func (p *Panel) takeBackMove(k keys.Key) {
	last := p.list.lastMove
	p.list.lastMove = move{}
	makesWord := last.key.Kind == keys.Text && k.Kind == keys.Text && k.At.Sub(last.key.At) < keymap.WordGap
	if !makesWord || k.Chord == last.key.Chord {
		return
	}
	action := p.keymap.Action(keymap.OnRows, last.key.Chord)
	movedRow := action == keymap.MoveUp || action == keymap.MoveDown
	if movedRow && row.Index(p.snapshot().Rows, last.row) >= 0 {
		p.do(queue.Move{ID: last.row, To: last.from})
	}
	p.inputKey(last.key)
}

func (p *Panel) enterRows() {
	rows := p.snapshot().Rows
	p.userFocus = onRows
	p.list.selectAt(rows, len(rows)-1)
}

// scrollToSelection keeps the scroll position that View would use, so that it moves only
// when it has to.
func (p *Panel) scrollToSelection() {
	if p.userFocus == onRows || p.userFocus == onEdit {
		p.list.scroll = p.visibleRows(p.arrange().room).from
	}
}

func (p *Panel) rowKey(k keys.Key) Request {
	l := &p.list
	rows := p.snapshot().Rows
	at := p.selection()
	action := p.keymap.Action(keymap.OnRows, k.Chord)
	up := action == keymap.Up || k.Chord == "up"
	down := action == keymap.Down || k.Chord == "down"
	tab, isTab := p.tabFor(k)
	if action.Moves() {
		l.lastMove = move{key: k, row: l.selected, from: at}
	}
	switch {
	case k.Chord == "esc", k.Chord == "ctrl+c", down && at == len(rows)-1:
		p.userFocus = onInput
	case up:
		l.selectAt(rows, at-1)
	case down:
		l.selectAt(rows, at+1)
	case k.Chord == "pgup":
		l.selectAt(rows, at-p.arrange().room)
	case k.Chord == "pgdown":
		l.selectAt(rows, at+p.arrange().room)
	case k.Chord == "home":
		l.selectAt(rows, 0)
	case k.Chord == "end":
		l.selectAt(rows, len(rows))
	case k.Chord == "enter":
		return p.act(keymap.Edit)
	case action != keymap.None:
		return p.act(action)
	case isTab:
		p.chosenTab = tab.Number
		return Choose
	case k.IsText(): // the start of a sentence, whose next letters must not be orders
		p.userFocus = onInput
		return p.inputKey(k)
	case !slices.Contains(editingChords, k.Chord) && k.Chord != "tab":
		return PassKey
	}
	return Nothing
}

// tabFor returns the conversation that a digit chooses.
func (p *Panel) tabFor(k keys.Key) (Tab, bool) {
	n, err := strconv.Atoi(k.Text)
	if err != nil || k.Kind != keys.Text || n >= len(p.tabs) {
		return Tab{}, false
	}
	return p.tabs[n], true
}

// act carries out an action of the rows, from a key or a click.
func (p *Panel) act(action keymap.Action) Request {
	s := p.snapshot()
	switch action {
	case keymap.Undo:
		if id := s.Deleted; id != 0 {
			p.do(queue.Undo{})
			p.list.selected = id
			p.report(fmt.Sprintf("row %d is back", id))
		}
	case keymap.Retry:
		if retried := p.do(queue.Retry{}); retried {
			p.userFocus = onInput
			return Finished
		}
	case keymap.Pause:
		if s.Stopped() {
			p.resume()
		} else {
			p.do(queue.Hold{})
		}
	case keymap.Collapse:
		p.list.collapsed = !p.list.collapsed && len(s.Rows) > 0
	case keymap.Auto:
		p.do(queue.ToggleAuto{})
		p.report("auto-queue is now " + cmp.Or(only(p.snapshot().AutoQueue, "on"), "off"))
	case keymap.WaitOnLimit:
		p.do(queue.ToggleWaitOnLimit{})
		p.report("at a usage limit or an outage, lineup will now " + cmp.Or(only(p.snapshot().WaitOnLimit, "wait and retry"), "pause the queue"))
	case keymap.Help:
		p.beginHelp(keys.Key{})
	case keymap.Restore:
		p.conversation.Restore("")
	case keymap.Review:
		p.beginReview()
	case keymap.OtherView:
		p.userFocus = onInput
		return OtherView
	case keymap.GiveKeyboard:
		return GiveKeyboard
	default:
		p.actOnRow(action)
	}
	return Nothing
}

func (p *Panel) actOnRow(action keymap.Action) {
	at := p.selection()
	if at < 0 {
		p.Notify(Info, "no row is selected")
		return
	}
	if p.list.collapsed { // nothing is done to a row that cannot be seen
		p.list.collapsed = false
		return
	}
	switch selected := p.snapshot().Rows[at]; action {
	case keymap.MoveUp:
		p.do(queue.Move{ID: selected.ID, To: at - 1})
	case keymap.MoveDown:
		p.do(queue.Move{ID: selected.ID, To: at + 1})
	case keymap.Edit:
		p.beginEdit(selected)
	case keymap.Delete:
		if deleted := p.do(queue.Delete{selected.ID}); deleted {
			p.report(fmt.Sprintf("deleted row %d", selected.ID))
		}
		p.list.selectAt(p.snapshot().Rows, at)
	case keymap.Send:
		p.do(queue.SendNow(selected.ID))
	default:
	}
}
