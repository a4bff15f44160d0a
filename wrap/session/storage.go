package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"lineup/intercept/keymap"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/wrap/agent"
)

const (
	// A disk that takes longer than diskWait holds nothing up.
	diskWait = 2 * time.Second
	// A draft longer than shortDraft is saved at most once in each draftInterval.
	shortDraft, draftInterval = 4096, time.Second
	// maxLogged is how much of a row the log keeps.
	maxLogged = 1000
)

// storage counts the jobs given to the store.
type storage struct {
	given, done int
	needed      int // the last that changed any rows
	since       time.Time
	failing     bool
	stalled     bool
}

// A record is what one conversation has for the store.
type record struct {
	job     api.Job
	sentAt  int // the job that saves the last row to fire
	draft   string
	draftAt time.Time
	flights [2]api.Entry // of each kind, while one is in flight
}

func (s *Session) save() {
	for _, c := range s.convs {
		s.saveConversation(c)
	}
}

func (s *Session) saveConversation(c *conversation) {
	r, st := &c.record, &s.storage
	job := r.job
	job.Changes = c.queue.Changes()
	if s.changed && (c.panel.DraftLen() <= shortDraft || job.End || s.clock.Over(r.draftAt, draftInterval)) {
		if draft := c.panel.Draft(); draft != r.draft {
			typed := queue.Typed(draft)
			r.draft, r.draftAt, job.Draft = draft, s.clock.Now(), &typed
		}
	}
	if job.Changes == nil && job.Draft == nil && job.Shelve == nil && job.Log == nil && job.Recall == nil && job.Release+job.Restored == "" && !job.End {
		return
	}
	if st.given == st.done {
		st.since = s.clock.Now()
	}
	st.given++
	// Nothing waits for the news that a row is done.
	if slices.ContainsFunc(job.Changes, func(change queue.Change) bool { return change.Op != queue.Settle }) {
		st.needed = st.given
	}
	if slices.ContainsFunc(job.Changes, func(change queue.Change) bool { return change.Op == queue.Send }) {
		r.sentAt = st.given
	}
	job.Conversation, job.Agent, job.Dir = s.id(c), c.agent.Profile().Name, s.place(c)
	r.job = api.Job{}
	s.act(Store{st.given, job})
}

// place returns a conversation's directory, with its machine if that is another.
func (s *Session) place(c *conversation) string {
	dir := c.dir
	if c.home && c.shell.runner != nil {
		dir = cmp.Or(c.shell.runner.Dir(), dir)
	}
	if link := s.options.Link; link != nil {
		return link.Name + ":" + dir
	}
	return dir
}

func (s *Session) savedUpTo(serial int) bool {
	if s.storage.done >= serial {
		return true
	}
	if !s.storage.stalled && s.clock.Over(s.storage.since, diskWait) {
		s.storage.stalled = true
		s.act(SavingStalled{})
	}
	return s.storage.stalled
}

func (s *Session) saved() bool { return s.savedUpTo(s.storage.needed) }

// Saved says that the store has done its jobs up to serial, or why it could not.
func (s *Session) Saved(serial int, err error) {
	st := &s.storage
	st.done, st.since = serial, s.clock.Now()
	st.stalled = false
	if failing := err != nil; failing != st.failing {
		if st.failing, s.changed = failing, true; failing {
			s.conv.panel.Warn(fmt.Sprintf("the queue goes on, but would not survive a crash: %v", err))
		} else {
			s.conv.panel.Tell("the queue is being saved again")
		}
	}
}

// Recalled takes the answer to a job's Recall.
func (s *Session) Recalled(job api.Job, left api.Leftover, err error) {
	c := s.numbered(job.Conversation.Number)
	if s.changed = true; c == nil || s.end.begun() {
		return
	}
	if job.Recall.Peek {
		s.mention(c, left, err)
		return
	}
	if err == nil {
		err = s.restore(c, left)
	}
	if err != nil {
		c.panel.Warn(err.Error())
	}
	s.finishRestore(c, err)
}

func (s *Session) mention(c *conversation, left api.Leftover, err error) {
	what := "a draft is"
	if n := len(left.Rows); n > 0 {
		what = rowCount(n) + cmp.Or(only(n == 1, " is"), " are")
	}
	if err != nil {
		c.panel.Warn(err.Error())
	} else if left.Name != "" {
		c.panel.Mention(fmt.Sprintf("%s left over from last time: %s restores", what, s.rowKeys(keymap.Restore)))
	}
}

func (s *Session) restore(c *conversation, left api.Leftover) error {
	rows, draft := left.Rows, left.DraftRow()
	if left.Draft != "" && !c.panel.InputEmpty() {
		rows, left.Draft = append(rows, draft), ""
	}
	if len(rows) > 0 {
		if err := c.queue.Step(queue.Restore(rows)); err != nil {
			c.record.job.Release = left.Name
			return err
		}
	}
	if left.Draft != "" {
		c.panel.SetDraft(draft)
	}
	c.record.job.Restored, c.record.draftAt = left.Name, time.Time{}
	c.panel.Tell("restored")
	return nil
}

// shelve moves the waiting rows to the store, from where they can be restored.
func (s *Session) shelve(c *conversation) {
	if rows := c.queue.Waiting(); len(rows) > 0 {
		c.record.job.Shelve = append(c.record.job.Shelve, rows...)
		c.panel.Mention(fmt.Sprintf("%s left the queue: %s restores", rowCount(len(rows)), s.rowKeys(keymap.Restore)))
		c.note(queue.Clear{})
	}
}

// startAfresh shelves the rows if the user's own prompt ends the conversation that
// they were written for.
func (s *Session) startAfresh(c *conversation, prompt string) {
	if agent.StartsAfresh(prompt) {
		s.shelve(c)
	}
}

func (s *Session) log(c *conversation, entry api.Entry) {
	if s.options.Log {
		entry.Time, entry.Conversation, entry.Agent, entry.Dir = s.clock.Now(), s.id(c), c.agent.Profile().Name, s.place(c)
		c.record.job.Log = append(c.record.job.Log, entry)
	}
}

func (s *Session) logSent(c *conversation, row queue.Row) {
	c.attention.batch = c.attention.batch || row.Pace == queue.InTurn
	if len(row.Text) > maxLogged {
		row.Text = strings.ToValidUTF8(row.Text[:maxLogged], "") + "…"
	}
	c.record.flights[row.Kind] = api.Entry{Time: s.clock.Now(), Event: api.Sent, Row: &row}
	s.log(c, c.record.flights[row.Kind])
}

func (s *Session) logEnded(c *conversation, kind queue.Kind, outcome string, status *int) {
	sent := c.record.flights[kind]
	if c.record.flights[kind] = (api.Entry{}); sent.Row == nil {
		return
	}
	if status != nil && *status < 0 {
		status = nil
	}
	seconds := s.clock.Now().Sub(sent.Time).Round(time.Millisecond).Seconds()
	s.log(c, api.Entry{Event: api.Ended, Row: sent.Row, Outcome: outcome, Status: status, Seconds: seconds})
}
