package queue

// This file holds the events that come from the user.

// Submit offers a new line.
type Submit struct {
	Kind Kind
	Text string
	How  How
}

// How says how a line was submitted.
type How uint8

// The ways to submit a line.
const (
	Plainly      How = iota // it queues if the queue Captures
	Deliberately            // from an input that the user opened by its key: it queues whenever busy
	Now                     // it goes ahead of everything
)

func (e Submit) apply(q *Queue) error {
	row, worded, err := q.options.read(Row{Kind: e.Kind, Text: e.Text})
	switch {
	case err != nil || row.Text == "":
		return err
	case e.How == Now && !q.CanSendNow():
		return ErrCompacting
	case len(q.rows) >= MaxRows:
		return ErrFull
	}
	if row.ID, row.Pace = q.nextID(), e.pace(q, row, worded); row.Pace == InTurn {
		q.insert(len(q.rows), row)
	} else {
		q.hurry(row)
	}
	return nil
}

func (e Submit) pace(q *Queue, row Row, worded bool) Pace {
	switch {
	case e.How == Now:
		return Forced
	case row.Kind == Command && !row.Gate && q.options.CommandsAtOnce:
		return AtOnce
	case q.Captures(), q.Busy() && (worded || row.Gate || e.How == Deliberately), worded && q.holding() != Nothing:
		return InTurn
	}
	return AtOnce
}

// ToggleAuto switches auto-queue.
type ToggleAuto struct{}

func (ToggleAuto) apply(q *Queue) error {
	q.auto = !q.auto
	return nil
}

// Hold stops the queue until Resume.
type Hold struct{}

func (Hold) apply(q *Queue) error {
	q.hold(HeldByUser)
	return nil
}

// Resume ends a pause, a hold or a countdown.
type Resume struct{}

func (Resume) apply(q *Queue) error {
	q.held, q.countdown, q.failed = Nothing, false, false
	q.unpause()
	return nil
}

// SendNow sends a waiting row ahead of the rest, into a running turn if need be.
type SendNow ID

func (e SendNow) apply(q *Queue) error {
	if !q.CanSendNow() {
		return ErrCompacting
	}
	if i := find(q.rows, ID(e)); i >= 0 {
		row := q.remove(i)
		row.Pace, row.MaybeSent = Forced, false
		q.insert(min(i, q.hurried()), row)
		q.lent = false
	}
	return nil
}

// CanSendNow reports whether a row may be sent into what the agent is doing.
func (q *Queue) CanSendNow() bool { return q.seen.Agent != Compacting }

// Retry sends again the prompt whose turn failed or was cancelled.
type Retry struct{}

func (Retry) apply(q *Queue) error {
	if q.CanRetry() {
		q.hurry(Row{ID: q.nextID(), Text: q.sent.Text, Literal: q.sent.Literal, Pace: AtOnce})
	}
	return nil
}

// CanRetry reports whether Retry would send anything.
func (q *Queue) CanRetry() bool { return q.failed && q.sent.Text != "" && !q.Busy() }

// BeginEdit keeps a row from firing until EndEdit.
type BeginEdit ID

func (e BeginEdit) apply(q *Queue) error {
	q.editing = ID(e)
	return nil
}

// EndEdit gives any row under edit new text, or leaves it as it was if Text is
// empty. A head that is in the input, edited or not, goes back to the front.
type EndEdit struct {
	Kind Kind
	Text string
}

func (e EndEdit) apply(q *Queue) error {
	if i := find(q.rows, q.editing); i >= 0 {
		if err := q.rewrite(i, e.Kind, e.Text); err != nil {
			return err
		}
	}
	q.editing, q.lent = 0, false
	return nil
}

// rewrite gives a row new text, unless that is empty. A gate stays a gate, with
// the fixes that it had unless its word is typed again.
func (q *Queue) rewrite(i int, kind Kind, text string) error {
	old := q.rows[i]
	if kind == old.Kind && text == old.Text {
		return nil
	}
	typed := Row{Kind: kind, Text: text, Literal: old.Literal && kind == Prompt}
	if _, gate := CutWord(text, GateWord); gate {
		typed.Kind = Prompt // which is where words count
	}
	row, _, err := q.options.read(typed)
	if err != nil || row.Text == "" {
		return err
	}
	if row.ID, row.Pace, row.MaybeSent = old.ID, old.Pace, old.MaybeSent; typed.Kind == Command {
		row.Gate, row.Fixes = old.Gate, old.Fixes
	}
	q.remove(i)
	q.insert(i, row)
	return nil
}

// Move puts a row at a position among Rows, counted from zero.
type Move struct {
	ID ID
	To int
}

func (e Move) apply(q *Queue) error {
	if i := find(q.rows, e.ID); i >= 0 {
		q.place(q.remove(i), e.To)
	}
	return nil
}

// place puts row among Rows. Rows that it lands in front of, and the row itself,
// then wait their turn, so that the order shown is the order of firing.
func (q *Queue) place(row Row, at int) {
	at = min(max(at, 0), len(q.Rows())) + len(q.rows) - len(q.Rows())
	for i := at; i < len(q.rows) && q.rows[i].Pace != InTurn; i++ {
		q.rows[i].Pace = InTurn
	}
	row.Pace = InTurn
	q.insert(at, row)
}

// Delete removes a waiting row.
type Delete ID

type deletion struct {
	row  Row
	next ID // the row that followed it, if any
}

const maxUndo = 100

func (e Delete) apply(q *Queue) error {
	i := find(q.rows, ID(e))
	if i < 0 {
		return nil
	}
	d := deletion{row: q.remove(i)}
	if i < len(q.rows) {
		d.next = q.rows[i].ID
	}
	q.deleted = append(q.deleted[max(0, len(q.deleted)+1-maxUndo):], d)
	return nil
}

// Undo brings back the row deleted last, before the row that followed it, or at
// the front if that has gone.
type Undo struct{}

func (Undo) apply(q *Queue) error {
	if len(q.deleted) == 0 {
		return nil
	}
	if len(q.rows) >= MaxRows {
		return ErrFull
	}
	d := q.deleted[len(q.deleted)-1]
	q.deleted = q.deleted[:len(q.deleted)-1]
	at := find(q.rows, d.next) - (len(q.rows) - len(q.Rows()))
	if d.next == 0 {
		at = len(q.rows)
	}
	q.place(d.row, at)
	return nil
}

// Deleted returns the row that Undo would bring back.
func (q *Queue) Deleted() (ID, bool) {
	if len(q.deleted) == 0 {
		return 0, false
	}
	return q.deleted[len(q.deleted)-1].row.ID, true
}
