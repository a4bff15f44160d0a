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
	"fmt"

	"lineup/wrap/screen"
)

// maxKept is the largest output buffer that is used again.
const maxKept = 128 << 10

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

// A Display is the state of the real terminal.
type Display struct {
	cols, rows int
	height     int // of the panel
	shown      *screen.Screen
	modes      screen.Modes // as the terminal has them
	out        []byte
	told       string // until the terminal is outside any string

	frame     Frame
	painted   []string // the panel's rows on the terminal; nil if unknown
	borrowed  bool     // the cursor is in the panel, and the child's is saved
	caret     Position // where in the panel a borrowed cursor was left
	clobbered bool     // the saved cursor is no longer the child's own
	inString  bool     // the child is part-way through a long string

	distrust, trusted bool // the terminal, to keep rows that leave a scroll region
	name              string
	lifted            bool

	keys    keyState
	queries queries
}

// New starts sharing a terminal with a child that begins at the cursor.
// name is the terminal's, until it gives its own. With distrust, the panel is lifted
// whatever that is.
func New(cols, rows, height int, first *screen.Screen, name string, distrust bool) *Display {
	d := &Display{cols: cols, rows: rows, height: height, shown: first, name: name, distrust: distrust}
	d.write("\r\x1b[>0q") // for its name
	d.Layout(cols, rows, height)
	return d
}

// Shown returns the screen of the visible child.
func (d *Display) Shown() *screen.Screen { return d.shown }

// Draw sets what the panel shows from the next Flush on.
func (d *Display) Draw(f Frame) { d.frame = f }

// Tell sends the terminal a sequence that draws nothing.
func (d *Display) Tell(sequence string) { d.told += sequence }

// Busy reports whether the terminal is inside a child's string. Until it is
// not, the panel stays as it is, and Layout and Show must wait.
func (d *Display) Busy() bool { return d.inString }

// Flush returns the bytes for the terminal. They are valid until the next call
// of any method.
func (d *Display) Flush() []byte {
	if !d.inString && d.shown != nil {
		d.lower()
		d.paintPanel()
		d.updateKeys()
		d.askPosition()
	}
	if !d.inString {
		d.out, d.told = append(d.out, d.told...), ""
	}
	out := d.out
	if d.out = d.out[:0]; cap(out) > maxKept {
		d.out = nil
	}
	return out
}

func (d *Display) write(s string) { d.out = append(d.out, s...) }

func (d *Display) childRows() int { return d.rows - d.height }

func (d *Display) setModes(want screen.Modes) {
	d.out, d.modes = d.modes.AppendChange(d.out, want), want
}

// moveDown moves the cursor by n rows without scrolling; up if n is negative.
func (d *Display) moveDown(n int) {
	if n > 0 {
		d.out = fmt.Appendf(d.out, "\x1b[%dB", n)
	} else if n < 0 {
		d.out = fmt.Appendf(d.out, "\x1b[%dA", -n)
	}
}

// setMargins confines scrolling to the child's region. It moves the cursor.
func (d *Display) setMargins() {
	top, bottom := d.shown.Region()
	if top == 0 && bottom == d.rows-1 {
		d.write("\x1b[r") // some terminals take any other for a region
		return
	}
	d.out = fmt.Appendf(d.out, "\x1b[%d;%dr", top+1, bottom+1)
}

// keepCursor runs f, which may move the cursor, and puts the cursor back.
func (d *Display) keepCursor(f func()) {
	d.borrow()
	f()
	d.giveBack()
}

// borrow saves the child's cursor in the terminal, which knows better than the
// shadow where text of uncertain width has left it.
func (d *Display) borrow() {
	if d.borrowed {
		return
	}
	d.borrowed, d.clobbered = true, true
	d.out = d.shown.AppendNeutral(append(d.out, "\x1b7"...))
	if d.shown.Cursor().Origin() {
		d.write("\x1b[?6l")
	}
}

func (d *Display) giveBack() {
	if d.borrowed {
		if d.borrowed = false; d.shown.Cursor().Origin() {
			d.write("\x1b[?6h") // xterm.js does not restore it
		}
		d.write("\x1b8")
		d.restyle()
	}
}

// place sets the terminal's cursor from the shadow.
func (d *Display) place() {
	if d.shown.Cursor().Origin() {
		d.write("\x1b[?6h")
	}
	d.out = d.shown.AppendPosition(d.shown.AppendNeutral(d.out))
	d.restyle()
}

// restyle gives the terminal the child's pen and the modes that affect its text.
func (d *Display) restyle() {
	child, want := d.shown.Modes(), d.modes
	want.Set(screen.Autowrap, child.On(screen.Autowrap))
	want.Insert = false
	d.setModes(want)
	d.out = d.shown.AppendStyle(d.out)
	want.Insert = child.Insert
	d.setModes(want)
}
