package engine

import (
	"errors"
	"slices"
	"time"

	"lineup/queue/api"
	"lineup/wrap/effect"
)

// This file gets snapshots of the work tree. One counts only if the queue has waited for all
// of it: a late one might hold the next row's work, so it is thrown away.

const (
	// captureWait is how long the queue waits for a snapshot.
	captureWait = 3 * time.Second
	// A wait longer than captureNotice is worth naming.
	captureNotice = 500 * time.Millisecond
	// The snapshot after one row is also that before the next, if that follows by itself, and
	// within reuseWindow.
	reuseWindow = 100 * time.Millisecond
)

var errTooSlow = errors.New("it took more than 3 s")

// A capture is one snapshot of a work tree, from the moment that it is asked for.
type capture struct {
	api.Capture
	state captureState
	err   error // why it is lost

	serial           int
	dir              string
	askedAt, takenAt time.Time
}

type captureState uint8

const (
	beingTaken captureState = iota
	taken
	lost
)

func lostCapture(why error) *capture { return &capture{state: lost, err: why} }

func (c *capture) pending() bool { return c != nil && c.state == beingTaken }

func (c *capture) giveUp(why error) {
	if c.pending() {
		c.state = lost
		c.err = why
	}
}

// captures are a conversation's snapshots.
type captures struct {
	// asked has those that have had no answer, oldest first, even if they have been given up on.
	asked []*capture
	// latest, if set, was asked for after the last work that lineup knows of.
	latest *capture

	warmed bool // a first one has been asked for
	// inWorkTree is set once one has succeeded. It then matters where the agent works.
	inWorkTree bool
}

// outdate is called whenever files may change, or may have.
func (s *captures) outdate() { s.latest = nil }

func (s *captures) giveUp(why error) {
	for _, each := range s.asked {
		each.giveUp(why)
	}
}

// takesSnapshots is false for a guest, as its host inspects the row that it has handed over.
func (c *Conversation) takesSnapshots() bool {
	e := c.engine
	return e.options.Snapshots && e.panes.Link() == nil && c.host == nil
}

// captureOf returns a snapshot of a directory as it is now. It may still be being taken.
func (c *Conversation) captureOf(dir string) *capture {
	s := &c.captures
	if !c.canReuse(s.latest, dir) {
		s.latest = c.newCapture(dir)
	}
	return s.latest
}

func (c *Conversation) canReuse(old *capture, dir string) bool {
	if old == nil || old.dir != dir {
		return false
	}
	fresh := old.state == taken && c.engine.clock.Now().Sub(old.takenAt) < reuseWindow
	return fresh || old.pending()
}

// newCapture asks for a snapshot, unless an earlier one shows that it would come too late.
func (c *Conversation) newCapture(dir string) *capture {
	if c.capturesOlderThan(captureWait) {
		return lostCapture(errTooSlow)
	}
	e := c.engine
	e.lastSerial++
	asked := &capture{serial: e.lastSerial, dir: dir, askedAt: e.clock.Now()}
	c.captures.asked = append(c.captures.asked, asked)
	c.captures.warmed = true
	e.out.Add(effect.Capture{Conversation: c.number, Serial: asked.serial, Dir: dir})
	e.clock.WakeIn(captureNotice)
	return asked
}

func (c *Conversation) capturesOlderThan(age time.Duration) bool {
	asked := c.captures.asked
	return len(asked) > 0 && c.engine.clock.ElapsedOrWake(asked[0].askedAt, age)
}

// warmUp uses the time for which the first row waits. A work tree's first snapshot reads every file.
func (c *Conversation) warmUp() {
	view := c.queue.View()
	if !c.captures.warmed && c.takesSnapshots() && view.Waiting > 0 && !view.Saving() {
		c.newCapture(c.workDir(view.Head))
	}
}

// Captured takes the answer to an effect.Capture.
func (e *Engine) Captured(request effect.Capture, answer api.Capture, err error) {
	c := e.numbered(request.Conversation)
	if c == nil || e.Ended() {
		return
	}
	s := &c.captures
	i := slices.IndexFunc(s.asked, func(each *capture) bool { return each.serial == request.Serial })
	answered := s.asked[i]
	s.asked = slices.Delete(s.asked, i, i+1)
	if err != nil {
		answered.giveUp(err)
		return
	}
	s.inWorkTree = true
	if answered.pending() {
		answered.state = taken
		answered.Capture = answer
		answered.takenAt = e.clock.Now()
	}
}
