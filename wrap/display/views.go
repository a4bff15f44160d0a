package display

import (
	"fmt"
	"slices"
	"strings"

	"lineup/internal/lib/glyph"
	"lineup/wrap/screen"
)

// eraseDown erases the cursor's row and all below. It steps aside first, as
// tmux copies the screen into its scrollback on an ED at the home position.
const eraseDown = "\r\x1b[K\x1b[C\x1b[J\r"

// Layout changes the terminal's size or the panel's height, and resizes the
// visible child's shadow to the rows that are left.
func (d *Display) Layout(cols, rows, height int) {
	if d.lower(); cols != d.cols || rows != d.rows {
		d.findCursor(cols, rows)
	}
	d.takeTerminal()
	hadPanel := d.height > 0
	d.cols, d.rows, d.height = cols, rows, height
	d.shown.Resize(cols, d.childRows())
	if d.shown.Alternate() {
		d.out = d.shown.AppendRows(d.out)
		d.setMargins()
		d.place()
	} else {
		d.refit(hadPanel)
	}
}

// findCursor takes the cursor back to the child's, after the terminal has moved its
// rows to suit a new size. The saved cursor has not moved with them.
func (d *Display) findCursor(cols, rows int) {
	// A row of the panel that is now too long has become several. That moves the
	// cursor down if it is below that row or, in xterm.js, wherever it is.
	anywhere, up := strings.HasPrefix(d.name, "xterm.js") || strings.HasPrefix(d.name, "vscode"), 0
	for y, line := range d.painted {
		above := d.borrowed && y < d.caret.Y
		below := (!d.borrowed || y > d.caret.Y) && d.childRows()+y < rows // a shorter window has lost the rest
		if !d.shown.Alternate() && (above || anywhere && below) {
			up += max(0, glyph.Width(glyph.Plain(line))-1) / cols
		}
	}
	cursor := d.shown.Cursor()
	if d.dropMargins(); d.borrowed {
		up += d.childRows() + d.caret.Y - cursor.Y
		if !anywhere {
			up += d.caret.X / cols
		}
		d.out, d.borrowed = fmt.Appendf(d.out, "\x1b[%dG", cursor.X+1), false
	}
	d.moveDown(-up)
}

// takeTerminal leaves the cursor where the child has it, but with no margins
// and in a state fit for painting. Flush puts the child's modes back.
func (d *Display) takeTerminal() {
	d.lower()
	want := d.modes
	want.Set(screen.Synchronized, true)
	d.setModes(want)
	d.giveBack()
	d.out = d.shown.AppendNeutral(d.out)
	d.dropMargins()
	want.Set(screen.Autowrap, true)
	want.Insert = false
	d.setModes(want)
	d.painted = nil
}

func (d *Display) dropMargins() {
	d.clobbered = true
	d.write("\x1b7\x1b[r\x1b8")
}

// refit makes room for the panel below the child's last row on the main screen.
// It moves only relative to the cursor, so it is right wherever a resize has
// left that; askPosition then brings the shadow into line.
func (d *Display) refit(hadPanel bool) {
	cursor, below := d.shown.Cursor(), d.shown.RowsBelowCursor()
	if below+d.height > 0 || hadPanel {
		// The column is kept by not moving it, unless rows must be printed again.
		d.write("\x1bD\x1b[2K\x1b7" + eraseDown + "\x1b8")
		for y := range below {
			d.out = append(d.shown.AppendRow(append(d.out, '\r'), cursor.Y+1+y), "\r"...)
			if y < below-1 || d.height > 0 {
				d.write("\x1bD")
			}
		}
		d.write(strings.Repeat("\x1bD", max(0, d.height-1)))
		d.moveDown(-max(1, below+d.height))
		if below > 0 {
			d.out = fmt.Appendf(d.out, "\x1b[%dG", cursor.X+1)
		}
	}
	d.regain()
	d.queries.adrift = true
}

// Show gives the terminal to the child whose shadow is s, which must be of the
// right size. What the last child had finished goes to the scrollback.
func (d *Display) Show(s *screen.Screen) {
	if s == d.shown {
		return
	}
	d.hide()
	d.shown, d.painted, d.clobbered = s, nil, true
	rows, cut := s.TakeBacklog()
	if cut {
		d.write("[lineup: earlier output was not kept]\r\n")
	}
	unfinished := len(rows) > 0 && rows[len(rows)-1] != '\n'
	if cap(rows) > cap(d.out) {
		d.out = slices.Insert(rows, 0, d.out...) // a backlog is too large to copy
	} else {
		d.out = append(d.out, rows...)
	}
	if s.Movable() {
		d.splice()
		return
	}
	if unfinished {
		d.write("\r\n")
	}
	d.scrollAway()
	d.out = s.AppendEnter(s.AppendMain(d.out))
	d.setMargins()
	d.place()
	d.queries.adrift = false
}

// splice prints the visible child's rows where the cursor is, under whatever the
// terminal shows, and makes room for the panel below them.
func (d *Display) splice() {
	s := d.shown
	d.out = s.AppendMainHere(d.out, d.height)
	d.out, d.queries.adrift = s.AppendEnter(d.out), true
	if s.Alternate() {
		d.setMargins()
		d.place()
	} else {
		d.regain()
	}
}

// scrollAway moves every row above the cursor into the scrollback, however
// many there are, and leaves the screen blank.
func (d *Display) scrollAway() {
	d.write(eraseDown + strings.Repeat("\n", d.rows-1) + "\x1b[H")
}

// Suspend hides the visible child and leaves the terminal in its default
// state, with the cursor below the settled rows. Show takes it again.
func (d *Display) Suspend() {
	d.hide()
	d.setModes(screen.Modes{})
}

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

// Resume sets the size that the terminal has after a Suspend.
func (d *Display) Resume(cols, rows, height int) { d.cols, d.rows, d.height = cols, rows, height }

// Close removes the panel and leaves the terminal in its default state, with
// the visible child's main screen as the child left it.
func (d *Display) Close() {
	s := d.shown
	if s == nil {
		return
	}
	if d.inString {
		d.write("\x1b\\")
	}
	d.lower()
	d.blankPanel()
	d.leave()
	if below := s.RowsBelowCursor(); !s.Alternate() && (below > 0 || s.Cursor().X > 0) {
		d.moveDown(below)
		d.write("\r\n")
	}
	d.setModes(screen.Modes{})
	d.shown = nil
}

func (d *Display) leave() {
	d.lower()
	d.returnKeys()
	d.takeTerminal()
	if d.shown.Cursor().Origin() {
		d.write("\x1b[?6l")
		d.moveDown(d.shown.Cursor().Y)
	}
	d.out = d.shown.AppendLeave(d.out)
	d.inString = false
}
