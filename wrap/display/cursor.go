package display

import (
	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
)

// A cursorState says who has the terminal's cursor, and its one slot for a saved cursor.
type cursorState uint8

const (
	cursorUntouched cursorState = iota // the child has both
	cursorBorrowed                     // lineup has the cursor, and the slot holds the child's
	cursorReturned                     // the child has the cursor, but not what it saved in the slot
)

// keepCursor runs f, which may move the cursor, and puts the cursor back.
func (d *Display) keepCursor(f func()) {
	d.borrowCursor()
	f()
	d.returnCursor()
}

// borrowCursor saves the child's cursor in the terminal, which knows better than the
// shadow where text of uncertain width has left it.
func (d *Display) borrowCursor() {
	if d.cursor == cursorBorrowed {
		return
	}
	d.cursor = cursorBorrowed
	d.write(ansi.SaveCursor)
	d.clearStyle()
	d.leaveOriginMode()
}

func (d *Display) returnCursor() {
	if d.cursor != cursorBorrowed {
		return
	}
	d.cursor = cursorReturned
	d.enterOriginMode() // xterm.js does not restore it
	d.write(ansi.RestoreCursor)
	d.restoreStyle()
}

// placeCursor sets the terminal's cursor from the shadow.
func (d *Display) placeCursor() {
	d.enterOriginMode()
	d.clearStyle()
	d.out = d.shown.AppendPosition(d.out)
	d.restoreStyle()
}

// enterOriginMode turns origin mode on if the child uses it. That moves the cursor.
func (d *Display) enterOriginMode() {
	if d.shown.Cursor().Origin() {
		d.write(ansi.SetModeOrigin)
	}
}

// leaveOriginMode turns origin mode off if the child uses it. That moves the cursor.
func (d *Display) leaveOriginMode() {
	if d.shown.Cursor().Origin() {
		d.write(ansi.ResetModeOrigin)
	}
}

// clearStyle undoes the child's pen, link and character set.
func (d *Display) clearStyle() { d.out = d.shown.AppendNeutral(d.out) }

// restoreStyle gives the terminal the child's pen and the modes that affect its text.
func (d *Display) restoreStyle() {
	child := d.shown.Modes()
	d.setMode(screen.Autowrap, child.On(screen.Autowrap))
	d.setInsertMode(false) // AppendStyle may print a character again
	d.out = d.shown.AppendStyle(d.out)
	d.setInsertMode(child.Insert)
}

// moveDown moves the cursor by n rows without scrolling; up if n is negative.
func (d *Display) moveDown(n int) {
	switch {
	case n > 0:
		d.write(ansi.CursorDown(n))
	case n < 0:
		d.write(ansi.CursorUp(-n))
	}
}

// moveToColumn moves the cursor to column x, counted from zero.
func (d *Display) moveToColumn(x int) { d.write(ansi.CursorHorizontalAbsolute(x + 1)) }
