package queue

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// A model follows a queue through random events, and checks its promises. Every row has a
// text of its own, by which it is known across a restore.
type model struct {
	*Queue
	t      *rapid.T
	stored Stored
	serial int
	// owed is the rows that have been accepted, and have neither ended nor been deleted.
	owed map[string]bool
	// out is the rows that have been sent, and are not known to have failed.
	out map[string]bool
}

func (m *model) number(most int) int { return rapid.IntRange(0, most).Draw(m.t, "number") }

func (m *model) oneOf(events ...Event) Event { return events[m.number(len(events)-1)] }

func (m *model) anyID() row.ID { return row.ID(1 + m.number(int(m.lastID))) }

func (m *model) newRow() row.Row {
	m.serial++
	text := fmt.Sprint("row", m.serial)
	lines := []string{text, text, "!" + text, "/gate " + text, "/gate --fix=1 " + text}
	typed := row.Typed(lines[m.number(len(lines)-1)])
	typed.Planned = m.number(3) == 0
	return typed
}

func (m *model) randomEvent() Event {
	switch m.number(13) {
	case 0:
		return Submit{Row: m.newRow(), How: How(max(0, m.number(6)-4))}
	case 1:
		return Add{Rows: []row.Row{m.newRow(), m.newRow()}, Front: m.number(3) == 0}
	case 2, 3:
		return Together{Observe{Ready, Empty}, ShellFree}
	case 4:
		return Observe{Agent(m.number(int(Background))), Editor(m.number(int(Unreadable)))}
	case 5:
		return TurnEnded(max(0, m.number(8)-4))
	case 6:
		delivered := Delivered(m.view.Delivery.Row.ID)
		return m.oneOf(delivered, delivered, delivered, Undelivered{}, Undelivered{Retracted: true})
	case 7:
		kinds := []outcome.Kind{outcome.NotParsed, outcome.Interrupted, outcome.Suspended, outcome.ShellExited, outcome.NeverRan}
		finished := CommandEnded{How: outcome.Finished, Status: m.number(1)}
		unasked := m.oneOf(UserInterrupted{}, UserSuspended{}, ShellDied{})
		return m.oneOf(finished, finished, finished, CommandEnded{How: kinds[m.number(len(kinds)-1)]}, unasked)
	case 8:
		return m.oneOf(Move{m.anyID(), m.number(5)}, Delete{m.anyID()}, SendNow(m.anyID()), BeginEdit(m.anyID()))
	case 9:
		return m.oneOf(ShellTaken, ShellUnplaced, InputFree(true), InputFree(false), Misplaced{reason.DirectoryMoved})
	case 10, 11:
		return Saved{}
	}
	return m.oneOf(Resume{}, Resume{Skip: true}, Resume{Retry: true}, Resume{Resend: true}, Retry{}, EndEdit{}, CountdownOver{}, Hold{}, ToggleAuto{}, Undo{})
}

// texts returns those of the user's rows, without the prompts that a gate has made.
func texts(rows []row.Row) []string {
	var all []string
	for _, r := range rows {
		if strings.HasPrefix(r.Text, "row") {
			all = append(all, r.Text)
		}
	}
	return all
}

func (m *model) inFlight(phases ...Phase) []row.Row {
	var rows []row.Row
	for _, f := range m.flights {
		if slices.Contains(phases, f.Phase) {
			rows = append(rows, f.Row)
		}
	}
	return rows
}

func (m *model) held() []string {
	return texts(slices.Concat(m.inFlight(Saving, Sending, Running), m.Waiting()))
}

func (m *model) step(e Event) {
	before := slices.Clone(m.Waiting())
	wasSaving := m.inFlight(Saving)
	work, err := m.Step(e)
	if err != nil {
		if !slices.Equal(before, m.Waiting()) {
			m.t.Fatal("a refused event changed the rows")
		}
		return
	}
	for _, change := range work.Save {
		if !m.stored.Apply(change) {
			m.t.Fatalf("%+v does not fit", change)
		}
	}
	m.checkOrder(e, before, wasSaving)
	m.checkSent(e, work)
	m.checkNothingIsLost(work)
	m.checkStore()
}

// checkOrder holds news of the agent to firing rows from the front, and nothing else.
func (m *model) checkOrder(e Event, before, wasSaving []row.Row) {
	fired := slices.DeleteFunc(m.inFlight(Saving), func(r row.Row) bool { return row.Index(wasSaving, r.ID) >= 0 })
	for _, r := range fired {
		m.checkFired(r, len(fired))
	}
	switch e.(type) {
	case Observe, TurnEnded, ShellState, Together, CountdownOver:
		if now := texts(slices.Concat(fired, m.Waiting())); !slices.Equal(texts(before), now) {
			m.t.Fatalf("the order changed from %q to %q", texts(before), now)
		}
	}
}

func (m *model) checkFired(r row.Row, together int) {
	alone := len(m.inFlight(Saving, Sending, Running)) <= together
	stopped := m.view.CountingDown || m.hold != reason.None || m.pause != reason.None
	itsTurn := alone && m.seen.Agent == Ready && !stopped
	switch {
	case r.MaybeSent:
		m.t.Fatalf("%+v fired by itself", r)
	case r.ID == m.editing:
		m.t.Fatal("a row fired under edit")
	case r.Kind == row.Command && m.shell != ShellFree:
		m.t.Fatal("a command fired into a shell that was not free")
	case r.Pace == row.InTurn && !itsTurn:
		m.t.Fatalf("%+v fired out of turn", r)
	}
}

func (m *model) checkSent(e Event, work Work) {
	for _, result := range work.Ended {
		if result.IsFailure() || result.Kind == outcome.TakenBack {
			delete(m.out, result.Row.Text)
		}
	}
	for _, r := range work.Send {
		_, saved := e.(Saved)
		editorTakesIt := m.seen.Agent != Blocked && (m.seen.Editor == Empty || m.seen.Editor == Unreadable)
		switch {
		case !saved || row.Index(m.stored.inFlight, r.ID) < 0:
			m.t.Fatalf("%+v was sent before it was saved as sent", r)
		case r.Kind == row.Prompt && !editorTakesIt:
			m.t.Fatalf("a prompt was sent into %+v", m.seen)
		case m.out[r.Text] && strings.HasPrefix(r.Text, "row"):
			m.t.Fatalf("%+v was sent twice", r)
		}
		m.out[r.Text] = true
	}
}

func (m *model) checkNothingIsLost(work Work) {
	for _, r := range work.Removed {
		delete(m.owed, r.Text)
	}
	for _, result := range work.Ended {
		didNotGoOut := slices.Contains([]outcome.Kind{outcome.NotDelivered, outcome.TakenBack, outcome.NeverRan, outcome.CutShort}, result.Kind)
		mustRunAgain := result.Row.Gate && result.IsFailure()
		if !didNotGoOut && !mustRunAgain {
			delete(m.owed, result.Row.Text)
		}
	}
	held := m.held()
	for text := range m.owed {
		if !slices.Contains(held, text) {
			m.t.Fatalf("%s is lost: the queue holds %q", text, held)
		}
	}
	for i, text := range held {
		if slices.Index(held, text) != i {
			m.t.Fatalf("%s is doubled", text)
		}
		m.owed[text] = true
	}
}

func (m *model) checkStore() {
	if !slices.Equal(texts(m.stored.waiting), texts(m.Waiting())) {
		m.t.Fatalf("stored %+v for %+v", m.stored.waiting, m.Waiting())
	}
	stored := texts(m.stored.inFlight)
	flying := texts(m.inFlight(Saving, Sending, Running, Unfinished))
	slices.Sort(stored)
	slices.Sort(flying)
	if !slices.Equal(stored, flying) {
		m.t.Fatalf("a crash would bring back %q, with %q in flight", stored, flying)
	}
}

// restart gives a new queue what the store has, after a crash or a lost link.
func (m *model) restart() {
	if m.number(1) == 0 {
		m.step(CutOff{})
		if m.view.State != Held || len(m.inFlight(Saving, Sending, Running)) > 0 {
			m.t.Fatalf("after a lost link: %+v", m.view)
		}
	}
	rows := m.stored.Rows()
	for _, r := range rows {
		if m.out[r.Text] && !r.MaybeSent && strings.HasPrefix(r.Text, "row") {
			m.t.Fatalf("%+v has been sent, and is not marked", r)
		}
		delete(m.out, r.Text) // the user may choose to send it again
	}
	m.Queue = New(m.options)
	m.stored = Stored{}
	m.seen = Observe{Ready, Empty}
	m.step(Restore{Rows: rows})
	if m.view.Saving() {
		m.t.Fatal("a restored row fired by itself")
	}
}

func TestNoRowIsLostDoubledReorderedOrFiredEarly(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		m := model{Queue: New(Options{}), t: t, owed: map[string]bool{}, out: map[string]bool{}}
		for range 3 {
			for range 60 {
				m.step(m.randomEvent())
			}
			m.restart()
		}
	})
}

func TestQuotedOutputCannotActOnAnAgent(t *testing.T) {
	pieces := []string{"@", "@a", "@@b", "`", "```", "\x1b[201~", "\r", "\n", "/exit", "!rm", " ", "\x9b", "\u009b", row.OutputMark}
	proptest.Check(t, func(t *rapid.T) {
		output := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "output"), "")
		quoted := quote(Flight{Row: row.Row{Text: "cmd"}}, CommandEnded{Output: output})
		text := row.Row{Text: row.OutputMark + row.OutputMark}.Filled(quoted, "").Text
		fence, _, _ := strings.Cut(text, "\n")
		fenced := strings.Trim(fence, "`") == "" && strings.Count(text, fence) == 2
		if !fenced || strings.Contains(text, "@a") || strings.Contains(text, "@b") || strings.ContainsAny(text, "\x1b\r\u009b") {
			t.Fatalf("%q", text)
		}
	})
}

func TestQuotedOutputKeepsTheHunksOfADiff(t *testing.T) {
	const hunk = "@@ -1,2 +1,3 @@ func main() {"
	if quoted := quote(Flight{}, CommandEnded{Output: hunk}); !strings.Contains(quoted, hunk) {
		t.Errorf("%q", quoted)
	}
}
