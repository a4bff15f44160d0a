package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

// This file finds out what each row changed, from a snapshot of the work tree just before it
// is sent and one just after it ends.

var (
	errCutShort = errors.New("the conversation ended first")
	errOwnTurn  = errors.New("it was sent during a turn that you started in the agent's own editor")
)

type receipts struct {
	// next is the snapshot for the rows that have fired and are about to be sent.
	next    *capture
	running map[row.ID]*inspection
	// ended is the rows that the queue and the log have yet to be told about, oldest first.
	ended []*inspection
	// ownTurnLogged is set if the log's last word is that a turn was not a row's.
	ownTurnLogged bool
}

// An inspection follows one row from its first snapshot to the count of its changes.
type inspection struct {
	state         inspectionState
	before, after *capture
	comparedAt    time.Time
	// shared is set if the agent has been at work on something else meanwhile.
	shared bool

	row     row.Row
	entry   *api.Entry // nil if the row is not logged here
	changes outcome.Changes
	err     error // why its changes are not known
}

type inspectionState uint8

const (
	rowRunning inspectionState = iota
	capturing                  // the second snapshot
	comparing
	inspected
)

// finish ends an inspection. If the row's changes are not known, why may say why.
func (i *inspection) finish(why error) {
	if i.state != inspected {
		i.state = inspected
		i.err = why
	}
}

// workDir returns where a row does its work.
func (c *Conversation) workDir(r row.Row) string {
	place := c.directories()
	if r.Kind == row.Command {
		return cmp.Or(c.commands.place.dirOf(r), place.ShellDir)
	}
	return cmp.Or(place.AgentDir, c.dir)
}

// slowedBySnapshot reports whether the queue has been waiting for one for a while.
func (c *Conversation) slowedBySnapshot() bool {
	r := &c.receipts
	waits := len(r.ended) > 0 || r.next.pending()
	return waits && c.capturesOlderThan(captureNotice)
}

// readyToInspect gets a snapshot for the row that has fired, and reports whether the row
// may now be sent.
func (c *Conversation) readyToInspect() bool {
	r := &c.receipts
	fired := c.firedRow()
	switch {
	case !c.takesSnapshots():
		return true
	case len(r.ended) > 0:
		return false
	case fired.IsHousekeeping():
		return true
	case fired.Kind != row.Command && c.snapshotsLackPlace():
		return false
	case r.next == nil:
		r.next = c.captureBefore(fired)
	}
	return !r.next.pending()
}

func (c *Conversation) firedRow() row.Row {
	view := c.queue.View()
	for _, f := range []queue.Flight{view.Command, view.Handoff, view.Delivery} {
		if f.Phase == queue.Saving {
			return f.Row
		}
	}
	return row.Row{}
}

func (c *Conversation) captureBefore(fired row.Row) *capture {
	joinsTurn := fired.Target() == row.Prompt && c.agentAtWork()
	if !joinsTurn {
		return c.captureOf(c.workDir(fired))
	}
	if turn := c.receipts.running[c.queue.View().Turn.Row.ID]; turn != nil {
		return turn.before
	}
	return lostCapture(errOwnTurn)
}

// agentAtWork reports whether a turn is under way, be it a row's or the user's own.
func (c *Conversation) agentAtWork() bool {
	view := c.queue.View()
	state := view.Seen.Agent
	return view.Turn.Phase == queue.Running || state == queue.Working || state == queue.Blocked
}

// beginInspections gives the snapshot that has just been taken to the rows that are sent.
func (c *Conversation) beginInspections(sent []row.Row) {
	r := &c.receipts
	if r.running == nil {
		r.running = map[row.ID]*inspection{}
	}
	for _, each := range sent {
		if r.next == nil || each.IsHousekeeping() {
			continue
		}
		c.captures.outdate()
		if r.next.state == lost || r.next.dir == c.workDir(each) {
			r.running[each.ID] = &inspection{row: each, before: r.next}
		}
	}
	if !c.queue.View().Saving() {
		r.next = nil
	}
}

// promptInFlight has no ID if there is none. A very short turn ends before the queue has heard
// of its start.
func (c *Conversation) promptInFlight() row.Row {
	view := c.queue.View()
	return cmp.Or(view.Turn, view.Delivery).Row
}

// logOwnTurn notes a turn that was not a row's, so that nobody takes the last row for the last change.
func (c *Conversation) logOwnTurn(end queue.TurnEnded) {
	r := &c.receipts
	isOwnTurn := c.promptInFlight().ID == 0 && end != queue.Local
	if isOwnTurn && c.takesSnapshots() && !r.ownTurnLogged {
		r.ownTurnLogged = true
		c.log(api.Entry{Event: api.OwnTurn})
	}
}

// captureAfterTurn starts the snapshot that follows a turn, without waiting for its reply to be read.
func (c *Conversation) captureAfterTurn() {
	turn := c.promptInFlight()
	if turn.IsHousekeeping() {
		return
	}
	c.captures.outdate()
	if i := c.receipts.running[turn.ID]; i != nil && i.before.state == taken {
		c.captureOf(c.workDir(turn))
	}
}

// inspect starts to find out what a row that has ended changed.
func (c *Conversation) inspect(result outcome.Result) {
	r := &c.receipts
	i := cmp.Or(r.running[result.Row.ID], &inspection{before: lostCapture(nil)})
	delete(r.running, result.Row.ID)
	i.row = result.Row
	r.ended = append(r.ended, i)
	if !result.Row.Handed() {
		i.entry = new(c.endedEntry(result))
	}
	if result.Row.Handed() || result.Row.IsHousekeeping() {
		i.finish(nil)
		return
	}

	c.engine.lastSerial++
	i.entry.Receipt = outcome.NewReceipt(c.engine.options.Process, c.engine.lastSerial, c.engine.clock.Now())
	if result.Row.Target() != row.Prompt { // for a prompt, captureAfterTurn has done so
		c.captures.outdate()
	}
	switch {
	case i.before.state == lost, result.Kind == outcome.TakenBack:
		i.finish(i.before.err)
	case result.Kind == outcome.CutShort:
		i.finish(errCutShort)
	case result.Row.Kind == row.Command: // it may have left the directory
		i.captureAfter(c.captureOf(i.before.Root))
	default:
		i.captureAfter(c.captureOf(c.workDir(i.row)))
	}
}

// isInspecting reports whether a row has ended, and is not in the log yet.
func (c *Conversation) isInspecting(id row.ID) bool {
	return slices.ContainsFunc(c.receipts.ended, func(i *inspection) bool { return i.row.ID == id })
}

func (i *inspection) captureAfter(after *capture) {
	i.state = capturing
	i.after = after
}

// followReceipts gives up on snapshots that are late, and reports the rows that are inspected.
func (c *Conversation) followReceipts() {
	r := &c.receipts
	c.warmUp()
	c.noteSharing()
	if c.capturesOlderThan(captureWait) {
		c.captures.giveUp(errTooSlow)
	}
	for _, i := range r.ended {
		c.advanceInspection(i)
	}
	for len(r.ended) > 0 && r.ended[0].state == inspected {
		i := r.ended[0]
		r.ended = r.ended[1:]
		c.logInspected(i)
		c.tell(queue.Inspected{Row: i.row.ID, Changes: i.changes})
	}
}

func (c *Conversation) advanceInspection(i *inspection) {
	e := c.engine
	switch {
	case i.state == capturing && i.after.state == lost:
		i.finish(i.after.err)
	case i.state == capturing && i.after.state == taken:
		i.state = comparing
		i.comparedAt = e.clock.Now()
		e.out.Add(effect.Compare{Conversation: c.number, Receipt: i.entry.Receipt, Before: i.before.Capture, After: i.after.Capture})
		e.clock.WakeIn(captureWait)
	case i.state == comparing && e.clock.ElapsedOrWake(i.comparedAt, captureWait):
		i.finish(errTooSlow)
	}
}

// Compared takes the answer to an effect.Compare.
func (e *Engine) Compared(request effect.Compare, changes outcome.Changes, err error) {
	c := e.numbered(request.Conversation)
	if c == nil || e.Ended() {
		return
	}
	for _, i := range c.receipts.ended {
		if i.state == comparing && i.entry.Receipt == request.Receipt {
			i.changes = changes
			i.finish(err)
		}
	}
}

// closeReceipts logs the rows that have ended without waiting for their snapshots.
func (c *Conversation) closeReceipts() {
	c.captures.giveUp(errCutShort)
	for _, i := range c.receipts.ended {
		i.finish(errCutShort)
	}
	c.followReceipts()
}

// noteSharing marks the rows whose changes may be the agent's from another turn.
func (c *Conversation) noteSharing() {
	if !c.agentAtWork() {
		return
	}
	for _, i := range c.receipts.running {
		if i.row.Target() != row.Prompt {
			i.shared = true
		}
	}
	for _, i := range c.receipts.ended {
		i.shared = true
	}
}

func (c *Conversation) logInspected(i *inspection) {
	if i.entry == nil {
		return
	}
	c.receipts.ownTurnLogged = false
	entry := *i.entry
	isPrivate := entry.Row.Text == ""
	switch {
	case i.changes.Known:
		entry.Changed = &i.changes
		entry.Shared = i.shared && i.changes.Files > 0
	case i.err == nil, errors.Is(i.err, api.ErrNoWorkTree):
	case isPrivate: // the reason may name a file
		entry.NoSnapshot = "the reason is private"
	default:
		entry.NoSnapshot = i.err.Error()
	}
	c.log(entry)
}
