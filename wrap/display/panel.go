package display

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
)

// A Frame is what the panel shows.
type Frame struct {
	// Lines fill the panel's rows. They may hold SGR sequences, and no others.
	Lines []string
	// Caret, if set, puts the real cursor in the panel.
	Caret *Position
	// Keyboard says that lineup's input has the keyboard. The terminal is then asked
	// for bracketed paste and for extended keys, whatever the child has set.
	Keyboard bool
	// Mouse asks for SGR mouse reports, whatever the child has set.
	Mouse bool
}

// A Position is a cell of the panel, counted from zero.
type Position struct{ X, Y int }

// Draw sets what the panel shows from the next Flush on.
func (d *Display) Draw(f Frame) { d.frame = f }

// paintPanel writes only what has changed, and so nothing when it is called again.
func (d *Display) paintPanel() {
	lines := d.frame.Lines
	if len(lines) != d.height {
		lines = d.blankLines()
	}
	if d.painted == nil || !slices.Equal(lines, d.painted) {
		d.paintLines(lines)
	}
	if d.frame.Caret == nil {
		d.returnCursor()
	} else {
		d.placeCaret(*d.frame.Caret)
	}
	d.setModes(d.wantedModes())
}

func (d *Display) placeCaret(caret Position) {
	alreadyThere := d.cursor == cursorBorrowed && d.caret == caret && len(d.out) == 0
	if alreadyThere {
		return
	}
	d.borrowCursor()
	d.caret = caret
	d.write(ansi.CursorPosition(caret.X+1, d.childRows()+caret.Y+1))
}

// paintLines leaves the cursor borrowed.
func (d *Display) paintLines(lines []string) {
	d.borrowCursor()
	d.setMode(screen.Autowrap, false)
	d.setInsertMode(false)

	// Some terminals, such as older JetBrains ones, pull text that is written below the
	// margins up into the scroll region.
	withoutMargins := d.scrollback != trusted && len(lines) > 0
	if withoutMargins {
		d.write(resetMargins)
	}
	for y, line := range lines {
		if d.painted == nil || d.painted[y] != line {
			d.write(ansi.CursorPosition(1, d.childRows()+y+1))
			d.write(ansi.EraseLineRight) // after EL 2, VTE would reflow the row as a full one
			d.write(line)
		}
	}
	if withoutMargins {
		d.setMargins()
	}
	d.painted = append([]string{}, lines...) // not nil, even with no panel
}

func (d *Display) blankLines() []string { return make([]string, d.height) }

// blankPanel erases the panel before the terminal can copy it into its
// scrollback, or keep it behind the alternate screen.
func (d *Display) blankPanel() {
	d.keepCursor(func() { d.paintLines(d.blankLines()) })
}

// reclaimPanel takes the panel's rows back after something has reset the margins or
// replaced the rows.
func (d *Display) reclaimPanel() {
	d.keepCursor(d.setMargins)
	d.painted = nil
}

// wantedModes returns the child's modes with those that the panel needs on top.
func (d *Display) wantedModes() screen.Modes {
	want := d.shown.Modes()
	if d.frame.Keyboard {
		want.Set(screen.BracketedPaste, true)
		want.Set(screen.CursorVisible, d.frame.Caret != nil)
	}
	if d.frame.Mouse {
		want.Set(screen.MouseMotion, true)
		want.Set(screen.MouseSGR, true)
		want.Set(screen.MousePixels, false)
	}
	return want
}
