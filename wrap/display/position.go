package display

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
)

// Children and lineup both ask the terminal where the cursor is. The answers look alike,
// and come in the order of the questions.

// maxUnanswered bounds the position queries remembered for a silent terminal.
const maxUnanswered = 64

// A positionQuery is an unanswered request for the cursor's position.
type positionQuery struct {
	purpose purpose
	child   *screen.Screen // who asked, if it was not lineup
}

// A purpose is why the cursor's position was asked for.
type purpose uint8

const (
	forChild     purpose = iota
	forAlignment         // to bring the shadow's rows into line with the terminal's
	forKeys              // to learn when the terminal has stopped sending extended keys
)

// An alignment says whether the shadow has its rows where the terminal has them. It may
// not, after lineup has drawn relative to the cursor or the child has drawn a picture.
type alignment uint8

const (
	aligned   alignment = iota
	unsure              // the terminal must be asked
	measuring           // it has been asked, and the cursor has not moved since
)

// AwaitsReply reports whether the terminal still owes lineup an answer.
func (d *Display) AwaitsReply() bool { return d.awaits(forAlignment) || d.awaits(forKeys) }

// Aligned reports whether the visible child's rows are known to be where the terminal has them.
func (d *Display) Aligned() bool { return d.alignment == aligned }

// AwaitsPosition reports whether anyone has asked where the cursor is. If not,
// what looks like the answer is F3 with a modifier.
func (d *Display) AwaitsPosition() bool { return len(d.queries.positions) > 0 }

func (d *Display) awaits(p purpose) bool {
	return slices.Contains(d.queries.positions, positionQuery{purpose: p})
}

func (d *Display) expectPosition(query positionQuery) {
	q := &d.queries
	if len(q.positions) == maxUnanswered {
		q.positions = q.positions[1:]
	}
	q.positions = append(q.positions, query)
}

// askPosition asks, for lineup, where the child's cursor is.
func (d *Display) askPosition(p purpose) {
	d.expectPosition(positionQuery{purpose: p})
	d.returnCursor()
	d.write(ansi.RequestCursorPositionReport)
	d.paintPanel() // which puts the caret back
}

// takePosition takes the answer to the oldest query, and returns the child that it is for.
func (d *Display) takePosition(row int) *screen.Screen {
	query := d.queries.positions[0]
	d.queries.positions = d.queries.positions[1:]
	if query.purpose == forAlignment && d.alignment == measuring && d.shown != nil {
		d.shown.Shift(row - d.shown.Cursor().Y)
		d.alignment = aligned
	}
	return query.child
}

func (d *Display) measureAlignment() {
	if d.alignment != unsure || d.awaits(forAlignment) {
		return
	}
	if d.shown.Alternate() || d.shown.Cursor().Origin() {
		return // the answer would not be a row of the main screen
	}
	d.alignment = measuring
	d.askPosition(forAlignment)
}

// cursorMayHaveMoved makes worthless an answer that is on its way.
func (d *Display) cursorMayHaveMoved() {
	if d.alignment == measuring {
		d.alignment = unsure
	}
}
