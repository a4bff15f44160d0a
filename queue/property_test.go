package queue

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lineup/internal/testing/proptest"
)

// A model follows a queue through random events, and checks its promises.
type model struct {
	*Queue
	stored  Stored
	serial  int
	unspent map[string]bool // the text of each row that has neither arrived nor been deleted
}

func (m *model) pick(t *rapid.T) ID { return ID(rapid.IntRange(1, int(m.lastID)+1).Draw(t, "row")) }

func (m *model) event(t *rapid.T) Event {
	number := func(n int) int { return rapid.IntRange(0, n).Draw(t, "number") }
	switch number(11) {
	case 0, 1:
		m.serial++
		return Submit{Kind(number(1)), fmt.Sprint(m.serial), How(max(0, number(6)-4))}
	case 2, 3:
		return Observe{Ready, Empty, number(1) == 0}
	case 4:
		return Observe{Agent(number(int(Background))), Editor(number(int(Unreadable))), number(1) == 0}
	case 5:
		return TurnEnded(max(0, number(8)-4))
	case 6:
		return []Event{Delivered(m.prompt.ID), Delivered(m.prompt.ID), Undelivered{}, Undelivered{Retracted: true}}[number(3)]
	case 7:
		return CommandEnded{How: Ending(max(0, number(8)-4))}
	case 8:
		return []Event{Move{m.pick(t), number(5)}, Delete(m.pick(t)), SendNow(m.pick(t)), BeginEdit(m.pick(t))}[number(3)]
	case 9:
		return ShellTaken(number(5) == 0)
	}
	return []Event{Resume{}, Resume{}, EndEdit{}, CountdownOver{}, Hold{}, ToggleAuto{}, Undo{}}[number(6)]
}

func texts(rows ...Row) (all []string) {
	for _, row := range rows {
		if row.ID != 0 {
			all = append(all, row.Text)
		}
	}
	return all
}

func (m *model) step(t *rapid.T, e Event) {
	before, prompt, command, undone := slices.Clone(m.rows), m.prompt, m.command, m.deleted
	if m.Step(e) != nil {
		if !slices.Equal(before, m.rows) {
			t.Fatal("a refused event changed the rows")
		}
		return
	}
	fired := m.Fired()
	switch e := e.(type) {
	case Submit:
		m.unspent[e.Text] = true
	case Delivered:
		delete(m.unspent, prompt.Text)
	case CommandEnded:
		if e.How != NeverRan {
			delete(m.unspent, command.Text)
		}
	case Delete:
		if i := find(before, ID(e)); i >= 0 {
			delete(m.unspent, before[i].Text)
		}
	case Undo:
		if len(undone) > 0 && len(m.deleted) < len(undone) {
			m.unspent[undone[len(undone)-1].row.Text] = true
		}
	case Observe, TurnEnded, Resume, ShellTaken:
		if now := texts(slices.Concat(fired, m.rows)...); !slices.Equal(texts(before...), now) {
			t.Fatalf("the order changed from %q to %q", texts(before...), now)
		}
	}
	m.checkFired(t, fired)
}

func (m *model) checkFired(t *rapid.T, fired []Row) {
	for _, row := range fired {
		switch alone := m.prompt.ID == 0 || m.command.ID == 0 || len(fired) > 1; {
		case row.Kind == Prompt && (m.seen.Agent == Blocked || m.seen.Editor != Empty && m.seen.Editor != Unreadable):
			t.Fatalf("a prompt fired into %+v", m.seen)
		case row.ID == m.editing:
			t.Fatal("a row fired under edit")
		case row.Pace == InTurn && (!alone || m.seen.Agent != Ready || m.inTurn || m.held != Nothing || m.paused != Nothing):
			t.Fatalf("%+v fired out of turn", row)
		}
	}
}

func TestNoRowIsLostDoubledReorderedOrFiredEarly(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		m := model{Queue: New(Options{}), unspent: map[string]bool{}}
		for range 150 {
			m.step(t, m.event(t))
			held := texts(slices.Concat(m.rows, []Row{m.prompt, m.command})...)
			if len(held) != len(m.unspent) || slices.ContainsFunc(held, func(text string) bool { return !m.unspent[text] }) {
				t.Fatalf("it holds %q, and should hold %v", held, m.unspent)
			}
			for _, change := range m.Changes() {
				if !m.stored.Apply(change) {
					t.Fatalf("%+v does not fit", change)
				}
			}
			flying := texts(m.stored.inFlight...)
			if !slices.Equal(texts(m.stored.waiting...), texts(m.rows...)) ||
				slices.ContainsFunc(texts(m.prompt, m.command), func(text string) bool { return !slices.Contains(flying, text) }) {
				t.Fatalf("stored %+v for %+v", m.stored, m.rows)
			}
			if m.sent.ID != 0 && m.inTurn && find(m.stored.inFlight, m.sent.ID) < 0 {
				t.Fatalf("a crash would forget the turn of %+v", m.sent)
			}
			if m.State() == Idle && !m.failed && len(flying) > 0 {
				t.Fatalf("%q is done, and would be restored", flying)
			}
		}
	})
}

func TestQuotedOutputCannotActOnAnAgent(t *testing.T) {
	pieces := []string{"@", "@a", "@@b", "`", "```", "\x1b[201~", "\r", "\n", "/exit", "!rm", " ", "\x9b", "\u009b", OutputMark}
	proptest.Check(t, func(t *rapid.T) {
		q := New(Options{})
		q.output = Result{Output: strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "output"), "")}.quote("cmd")
		text := q.expand(Row{Text: OutputMark + OutputMark}).Text
		fence, _, _ := strings.Cut(text, "\n")
		if mention.MatchString(text) || strings.ContainsAny(text, "\x1b\r\u009b") || strings.Trim(fence, "`") != "" || strings.Count(text, fence) != 2 {
			t.Fatalf("%q", text)
		}
	})
}
