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
// is sent and one just after it ends. A snapshot counts only if the queue has waited for all
// of it: a late one might hold the next row's work, so it is thrown away.

const (
	// captureWait is how long the queue waits for a snapshot.
	captureWait = 3 * time.Second
	// A wait longer than captureNotice is worth naming.
	captureNotice = 500 * time.Millisecond
)

var (
	errTooSlow  = errors.New("it took more than 3 s")
	errCutShort = errors.New("the conversation ended first")
	errOwnTurn  = errors.New("it was sent during a turn that you started in the agent's own editor")
)

type receipts struct {
	// asked has the snapshots that are being taken, oldest first.
	asked  []captureRequest
	warmed bool // a first snapshot has been asked for
	// inWorkTree is set once one has succeeded. It then matters where the agent works.
	inWorkTree bool
	// next is for the rows that have fired and are about to be sent.
	next    *inspection
	running map[row.ID]*inspection
	// ended is the rows that the queue and the log have yet to be told about, oldest first.
	ended []*inspection
}

type captureRequest struct {
	serial int
	at     time.Time
}

// An inspection follows one row from its first snapshot to its second.
type inspection struct {
	dir    string
	before *api.Capture
	// awaited is the serial of the snapshot that it waits for, or 0.
	awaited int
	// shared is set if the agent has been at work on something else meanwhile.
	shared bool

	row     row.Row
	entry   *api.Entry // nil if the row is not logged here
	changes outcome.Changes
	err     error // why there is no snapshot
}

func (i *inspection) giveUp(why error) {
	if i != nil && i.awaited != 0 {
		i.awaited = 0
		i.err = why
	}
}

// takesSnapshots is false for a guest, as its host inspects the row that it has handed over.
func (c *Conversation) takesSnapshots() bool {
	e := c.engine
	return e.options.Snapshots && e.panes.Link() == nil && c.host == nil
}

// workDir returns where a row does its work.
func (c *Conversation) workDir(r row.Row) string {
	place := c.directories()
	if r.Kind == row.Command {
		return place.ShellDir
	}
	return cmp.Or(place.AgentDir, c.dir)
}

// capture asks for a snapshot, unless an earlier one shows that it would come too late.
func (c *Conversation) capture(i *inspection, request effect.Capture) {
	if c.capturesOlderThan(captureWait) {
		i.err = errTooSlow
		return
	}
	c.engine.lastSerial++
	i.awaited = c.engine.lastSerial
	request.Serial = i.awaited
	request.Conversation = c.number
	c.receipts.asked = append(c.receipts.asked, captureRequest{i.awaited, c.engine.clock.Now()})
	c.receipts.warmed = true
	c.engine.out.Add(request)
	c.engine.clock.WakeIn(captureNotice)
}

func (c *Conversation) capturesOlderThan(age time.Duration) bool {
	asked := c.receipts.asked
	return len(asked) > 0 && c.engine.clock.Over(asked[0].at, age)
}

// slowedBySnapshot reports whether the queue has been waiting for one for a while.
func (c *Conversation) slowedBySnapshot() bool {
	r := &c.receipts
	waits := len(r.ended) > 0 || (r.next != nil && r.next.awaited != 0)
	return waits && c.capturesOlderThan(captureNotice)
}

// readyToInspect gets a snapshot for the row that has fired, and reports whether the row
// may now be sent.
func (c *Conversation) readyToInspect() bool {
	r := &c.receipts
	if !c.takesSnapshots() {
		return true
	}
	if len(r.ended) > 0 {
		return false
	}
	if r.next == nil {
		r.next = c.newInspection()
	}
	return r.next.awaited == 0
}

func (c *Conversation) newInspection() *inspection {
	view := c.queue.View()
	var fired row.Row
	for _, f := range []queue.Flight{view.Delivery, view.Handoff, view.Command} {
		if f.Phase == queue.Saving {
			fired = f.Row
		}
	}
	i := &inspection{dir: c.workDir(fired)}
	joinsTurn := fired.Target() == row.Prompt && c.agentAtWork()
	switch turn := c.receipts.running[view.Turn.Row.ID]; {
	case !joinsTurn:
		c.capture(i, effect.Capture{Dir: i.dir})
	case turn != nil:
		*i = *turn
	default:
		i.err = errOwnTurn
	}
	return i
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
		if r.next != nil && r.next.dir == c.workDir(each) {
			i := *r.next
			i.row = each
			r.running[each.ID] = &i
		}
	}
	if !c.queue.View().Saving() {
		r.next = nil
	}
}

// inspect starts to find out what a row that has ended changed.
func (c *Conversation) inspect(result outcome.Result) {
	r := &c.receipts
	i := cmp.Or(r.running[result.Row.ID], &inspection{})
	delete(r.running, result.Row.ID)
	i.row = result.Row
	r.ended = append(r.ended, i)
	if result.Row.Handed() {
		return
	}
	i.entry = new(c.endedEntry(result))
	c.engine.lastSerial++
	i.entry.Receipt = outcome.NewReceipt(c.engine.options.Process, c.engine.lastSerial, c.engine.clock.Now())
	switch {
	case i.before == nil, result.Kind == outcome.TakenBack:
	case result.Kind == outcome.CutShort:
		i.err = errCutShort
	case result.Row.Kind == row.Command: // it may have left the directory
		c.capture(i, effect.Capture{Dir: i.before.Root, Before: i.before, Receipt: i.entry.Receipt})
	default:
		c.capture(i, effect.Capture{Dir: c.workDir(i.row), Before: i.before, Receipt: i.entry.Receipt})
	}
}

// Captured takes the answer to an effect.Capture.
func (e *Engine) Captured(request effect.Capture, answer effect.Captured) {
	c := e.numbered(request.Conversation)
	if c == nil || e.Ended() {
		return
	}
	r := &c.receipts
	r.inWorkTree = r.inWorkTree || answer.Err == nil
	r.asked = slices.DeleteFunc(r.asked, func(a captureRequest) bool { return a.serial == request.Serial })
	for _, i := range append([]*inspection{r.next}, r.ended...) {
		if i == nil || i.awaited != request.Serial {
			continue
		}
		i.awaited = 0
		switch {
		case answer.Err != nil:
			i.err = answer.Err
		case request.Before == nil:
			i.before = &answer.Capture
		default:
			i.changes = answer.Changes
		}
	}
}

// followReceipts gives up on snapshots that are late, and reports the rows that are inspected.
func (c *Conversation) followReceipts() {
	r := &c.receipts
	c.warmUp()
	c.noteSharing()
	if c.capturesOlderThan(captureWait) {
		r.giveUp(errTooSlow)
	}
	for len(r.ended) > 0 && r.ended[0].awaited == 0 {
		i := r.ended[0]
		r.ended = r.ended[1:]
		c.logInspected(i)
		c.tell(queue.Inspected{Row: i.row.ID, Changes: i.changes})
	}
}

func (r *receipts) giveUp(why error) {
	r.next.giveUp(why)
	for _, i := range r.ended {
		i.giveUp(why)
	}
}

// closeReceipts logs the rows that have ended without waiting for their snapshots.
func (c *Conversation) closeReceipts() {
	c.receipts.giveUp(errCutShort)
	c.followReceipts()
}

// warmUp uses the time for which the first row waits. A work tree's first snapshot reads every file.
func (c *Conversation) warmUp() {
	view := c.queue.View()
	if !c.receipts.warmed && c.takesSnapshots() && view.Waiting > 0 && !view.Saving() {
		c.capture(&inspection{}, effect.Capture{Dir: c.workDir(view.Head)})
	}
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
