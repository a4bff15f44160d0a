// Package display shares one terminal between lineup's panel, in the bottom
// rows, and one child at a time in the rows above.
//
// The visible child's bytes pass through; only the few sequences that would
// reach the panel are rewritten. A hidden child draws on its shadow screen
// alone. The main screen is only ever scrolled by line feeds outside any scroll
// region, so what lineup moves away lands in the terminal's own scrollback.
//
// Methods collect output; Flush returns it for a single write.
package display

import (
	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
)

// maxReusedBuffer is the size of the largest output buffer that is kept after a Flush.
const maxReusedBuffer = 128 << 10

// A Display is the state of the real terminal.
type Display struct {
	cols, rows int
	height     int            // of the panel
	name       string         // of the terminal
	shown      *screen.Screen // nil after Suspend or Close
	modes      screen.Modes   // as the terminal has them

	out      []byte
	told     string // from Tell, until the terminal is outside any string
	inString bool   // the child is part-way through a long string

	frame   Frame
	painted []string // the panel's rows on the terminal; nil if unknown
	caret   Position // where in the panel a borrowed cursor was left

	cursor     cursorState
	keys       keyState
	scrollback scrollbackState
	alignment  alignment
	queries    queries

	panelSuspended bool // see scrollback.go

	redraw  Redraw
	standIn *screen.Screen // blank, and shown in place of a child that is redrawing
}

// New starts sharing a terminal with a child that begins at the cursor. name is
// the terminal's, until it gives its own. With distrust, the terminal is never relied
// on to keep its scrollback, whatever its name.
func New(cols, rows, height int, first *screen.Screen, name string, distrust bool) *Display {
	d := &Display{cols: cols, rows: rows, height: height, shown: first, name: name}
	if distrust {
		d.scrollback = distrusted
	}
	if NeverGivesName(name) {
		d.setName(name)
	}
	d.write("\r" + requestName)
	d.Layout(cols, rows, height)
	return d
}

// requestName is XTVERSION with its parameter written out, which some terminals need.
const requestName = "\x1b[>0q"

// Shown returns the screen of the visible child.
func (d *Display) Shown() *screen.Screen { return d.shown }

// Tell sends the terminal a sequence that draws nothing.
func (d *Display) Tell(sequence string) { d.told += sequence }

// Busy reports whether the terminal is inside a child's string. Until it is
// not, the panel stays as it is, and Layout and Show must wait.
func (d *Display) Busy() bool { return d.inString }

// Flush returns the bytes for the terminal. They are valid until the next call
// of any method.
func (d *Display) Flush() []byte {
	if !d.inString {
		d.update()
		d.write(d.told)
		d.told = ""
	}
	out := d.out
	d.out = out[:0]
	if cap(out) > maxReusedBuffer {
		d.out = nil
	}
	return out
}

// update brings the panel and the terminal's modes up to date.
func (d *Display) update() {
	if d.shown == nil {
		return
	}
	d.resumePanel()
	d.paintPanel()
	d.updateKeys()
	d.measureAlignment()
}

func (d *Display) write(s string) { d.out = append(d.out, s...) }

func (d *Display) childRows() int { return d.rows - d.height }

func (d *Display) setModes(want screen.Modes) {
	d.out = d.modes.AppendChange(d.out, want)
	d.modes = want
}

func (d *Display) setMode(mode screen.Mode, on bool) {
	want := d.modes
	want.Set(mode, on)
	d.setModes(want)
}

func (d *Display) setInsertMode(on bool) {
	want := d.modes
	want.Insert = on
	d.setModes(want)
}

// resetMargins lets the whole screen scroll. It moves the cursor.
const resetMargins = "\x1b[r"

// setMargins confines scrolling to the child's region. It moves the cursor.
func (d *Display) setMargins() {
	top, bottom := d.shown.Region()
	if top == 0 && bottom == d.rows-1 {
		d.write(resetMargins) // some terminals take any other form for a region
		return
	}
	d.write(ansi.SetTopBottomMargins(top+1, bottom+1))
}

// dropMargins lets the whole screen scroll, and leaves the cursor where it is.
func (d *Display) dropMargins() {
	d.write(ansi.SaveCursor + resetMargins + ansi.RestoreCursor)
	if d.cursor == cursorUntouched {
		d.cursor = cursorReturned
	}
}
