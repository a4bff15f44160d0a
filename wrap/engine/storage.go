package engine

import (
	"slices"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

// A disk that takes longer than diskWait holds nothing up.
const diskWait = 2 * time.Second

// storage counts the jobs given to the store.
type storage struct {
	given, done int
	needed      int       // the last job that anything waits for
	logged      int       // the last job that logs the end of a row
	waitingFrom time.Time // when the store last got work or finished some
	health      health
}

type health uint8

const (
	healthy health = iota
	failing        // the store answers with an error
	stalled        // it does not answer
)

// A record is what one conversation has for the store.
type record struct {
	job      api.Job // not yet handed over
	lastSend int     // the job that marks the last row to fire as sent
	draft    row.Row // as the store has it
	place    api.Place
	asked    bool
	launch   *api.Launch // likewise; nil until it has one
	// restoring is the subcommands that wait for the job's Recall.
	restoring []effect.Ticket
}

func (c *Conversation) recordWork(work queue.Work) {
	job := &c.record.job
	job.Changes = append(job.Changes, work.Save...)
	if len(work.Shelve) > 0 {
		job.Shelve = append(job.Shelve, work.Shelve...)
		c.notice(api.Notice{Kind: api.Shelved, Number: len(work.Shelve)})
	}
	c.beginInspections(work.Send)
	for _, flight := range work.Begun {
		if !flight.Row.Handed() {
			c.logBegun(flight)
		}
	}
	for _, result := range work.Ended {
		c.inspect(result)
		if result.Row.Handed() {
			c.host.handoffs.note(c, result)
			continue
		}
		c.emit(Ended{Result: result, Took: c.engine.clock.Now().Sub(result.SentAt)})
	}
}

// SaveDraft has the store keep what is in the user's input.
func (c *Conversation) SaveDraft(draft row.Row) {
	if draft != c.record.draft {
		c.record.draft = draft
		c.record.job.Draft = new(draft)
	}
}

// save hands what has changed to the store.
func (c *Conversation) save() {
	r := &c.record
	hasRows := c.queue.View().Waiting > 0 || r.job.Changes != nil
	if (hasRows && c.directories() != r.place) || r.job.Shelve != nil {
		r.place = c.directories()
		r.job.Place = new(r.place)
	}
	if asked := c.queue.View().Asked; asked != r.asked {
		r.asked = asked
		r.job.Asked = new(asked)
	}
	c.recordLaunch()
	if r.job.Empty() {
		return
	}
	job := r.job
	job.Conversation = c.ID()
	job.Agent = c.agentName()
	job.Dir = c.home()
	r.job = api.Job{}

	serial := c.engine.store(job)
	if slices.ContainsFunc(job.Changes, func(change queue.Change) bool { return change.Op == queue.Send }) {
		r.lastSend = serial
	}
}

// store hands a job over, and returns its serial number.
func (e *Engine) store(job api.Job) int {
	s := &e.storage
	if s.given == s.done {
		s.waitingFrom = e.clock.Now()
	}
	s.given++
	// Nothing waits for the news that a row is done.
	if slices.ContainsFunc(job.Changes, func(change queue.Change) bool { return change.Op != queue.Settle }) {
		s.needed = s.given
	}
	if logsAnEnd(job) {
		s.logged = s.given
	}
	e.out.Add(effect.Store{Serial: s.given, Job: job})
	return s.given
}

func logsAnEnd(job api.Job) bool {
	return slices.ContainsFunc(job.Log, func(e api.Entry) bool { return e.Event == api.Ended || e.Event == api.OwnTurn })
}

// logIsBehind reports whether a row has ended that `lineup log` would not show yet.
func (c *Conversation) logIsBehind() bool {
	s := &c.engine.storage
	return len(c.receipts.ended) > 0 || logsAnEnd(c.record.job) || s.done < s.logged
}

// savedUpTo reports whether the store has done a job, or has been waited for long enough.
func (e *Engine) savedUpTo(serial int) bool {
	s := &e.storage
	if s.done >= serial {
		return true
	}
	if !e.clock.ElapsedOrWake(s.waitingFrom, diskWait) {
		return false
	}
	if s.health != stalled {
		e.out.Add(effect.SavingStalled{})
		e.setHealth(stalled, api.Notice{Kind: api.DiskHangs})
	}
	return true
}

// Saved says that the store has done its jobs up to serial, or why it could not.
func (e *Engine) Saved(serial int, err error) {
	s := &e.storage
	s.done = serial
	s.waitingFrom = e.clock.Now()
	switch {
	case err != nil && s.health != failing:
		e.setHealth(failing, api.Notice{Kind: api.NotSaving, Err: err})
	case err == nil && s.health != healthy:
		e.setHealth(healthy, api.Notice{Kind: api.SavingAgain})
	}
}

func (e *Engine) setHealth(now health, notice api.Notice) {
	e.storage.health = now
	for _, c := range e.conversations {
		c.notice(notice)
		c.refresh()
	}
}

// Restore asks the store for the leftover with a name or, without one, for the newest in
// the conversation's directory.
func (c *Conversation) Restore(name string) { c.record.job.Recall = &api.Recall{Name: name} }

// Recalled takes the answer to a job's Recall.
func (e *Engine) Recalled(job api.Job, left api.Leftover, err error) {
	c := e.numbered(job.Conversation.Number)
	if c == nil || e.Ended() {
		return
	}
	if !job.Recall.Peek && err == nil {
		err = c.restore(left)
	}
	switch {
	case err != nil:
		c.warn(err)
	case !job.Recall.Peek:
		c.notice(api.Notice{Kind: api.Restored})
	case left.Large:
		c.notice(api.Notice{Kind: api.MuchLeftOver})
	case left.Name != "":
		c.notice(api.Notice{Kind: api.LeftOver, Number: len(left.Rows)})
	}
	if !job.Recall.Peek {
		c.answerRestore(err)
	}
}

func (c *Conversation) restore(left api.Leftover) error {
	rows := left.Rows
	draft := left.DraftRow()
	draftFits := c.queue.View().InputFree
	if draft.Text != "" && !draftFits {
		rows = append(rows, draft)
	}
	if len(rows) > 0 {
		if _, err := c.step(queue.Restore{Rows: rows, Asked: left.Asked}); err != nil {
			c.record.job.Release = left.Name
			return err
		}
		c.commands.place.restore(left.Place)
	}
	if draft.Text != "" && draftFits {
		c.SaveDraft(draft)
		c.emit(DraftRestored{draft})
	}
	c.record.job.Restored = left.Name
	return nil
}
