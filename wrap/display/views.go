package display

import (
	"slices"
	"strings"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// Show gives the terminal to the child whose shadow is s, which must be of the
// right size. What the last child had finished goes to the scrollback.
func (d *Display) Show(s *screen.Screen) {
	if s == d.shown {
		return
	}
	d.hide()
	d.shown = s
	d.painted = nil
	d.cursor = cursorReturned

	midRow := d.printBacklog()
	if s.Movable() {
		d.paintAtCursor()
		return
	}
	if midRow {
		d.write("\r\n")
	}
	d.paintInPlace()
}

// printBacklog prints the rows that scrolled away while the visible child was hidden.
// It reports whether the last of them wraps into the child's first row.
func (d *Display) printBacklog() (midRow bool) {
	rows, cut := d.shown.TakeBacklog()
	if cut {
		d.write("[lineup: earlier output was not kept]\r\n")
	}
	midRow = len(rows) > 0 && rows[len(rows)-1] != '\n'
	if cap(rows) > cap(d.out) {
		d.out = slices.Insert(rows, 0, d.out...) // a backlog is too large to copy
	} else {
		d.out = append(d.out, rows...)
	}
	return midRow
}

// paintAtCursor prints the visible child's rows where the cursor is, under whatever the
// terminal shows, and makes room for the panel below them.
func (d *Display) paintAtCursor() {
	d.out = d.shown.AppendMainHere(d.out, d.height)
	d.out = d.shown.AppendEnter(d.out)
	d.alignment = unsure
	if !d.shown.Alternate() {
		d.reclaimPanel()
		return
	}
	d.setMargins()
	d.placeCursor()
}

// paintInPlace paints the visible child's rows where it drew them. First it scrolls until
// what is above the cursor is above those rows.
func (d *Display) paintInPlace() {
	d.write(eraseDown)
	d.write(strings.Repeat("\n", d.rows-1-d.shown.GivenRows()))
	d.out = d.shown.AppendMain(d.out)
	d.out = d.shown.AppendEnter(d.out)
	d.setMargins()
	d.placeCursor()
	d.alignment = aligned
}

// Suspend hides the visible child and leaves the terminal in its default
// state, with the cursor below the settled rows. Show takes it again.
func (d *Display) Suspend() {
	d.hide()
	d.setModes(screen.Modes{})
}

// Resume sets the size that the terminal has after a Suspend.
func (d *Display) Resume(cols, rows, height int) { d.setSize(cols, rows, height) }

// hide erases the panel and the visible child's rows, apart from the settled ones.
func (d *Display) hide() {
	if d.shown == nil {
		return
	}
	d.leave()
	d.moveDown(-d.shown.RowsSinceSettled())
	d.write(eraseDown)
	d.shown.Hide()
	d.shown = nil
}

// Close removes the panel and leaves the terminal in its default state, with
// the visible child's main screen as the child left it.
func (d *Display) Close() {
	s := d.shown
	if s == nil {
		return
	}
	if d.inString {
		d.write(vt.ST)
	}
	d.resumePanel()
	d.blankPanel()
	d.leave()

	below := s.RowsBelowCursor()
	onFreshRow := below == 0 && s.Cursor().X == 0
	if !onFreshRow && !s.Alternate() {
		d.moveDown(below)
		d.write("\r\n")
	}
	d.setModes(screen.Modes{})
	d.shown = nil
}

// leave takes the terminal to the main screen, at the visible child's cursor, with no
// margins and with no keyboard flags of the child's or of lineup's.
func (d *Display) leave() {
	d.resumePanel()
	d.returnKeys()
	d.takeTerminal()
	if cursor := d.shown.Cursor(); cursor.Origin() {
		d.leaveOriginMode()
		d.moveDown(cursor.Y)
	}
	d.out = d.shown.AppendLeave(d.out)
	d.inString = false
}
