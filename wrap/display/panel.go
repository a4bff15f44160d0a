package display

import (
	"fmt"
	"slices"

	"lineup/wrap/screen"
)

func (d *Display) paintPanel() {
	lines := d.frame.Lines
	if len(lines) != d.height {
		lines = make([]string, d.height)
	}
	if d.painted == nil || !slices.Equal(lines, d.painted) {
		d.paintLines(lines)
	}
	if caret := d.frame.Caret; caret == nil {
		d.giveBack()
	} else if !d.borrowed || len(d.out) > 0 || d.caret != *caret {
		d.borrow()
		d.caret = *caret
		d.out = fmt.Appendf(d.out, "\x1b[%d;%dH", d.childRows()+caret.Y+1, caret.X+1)
	}
	d.setModes(d.wantedModes())
}

func (d *Display) paintLines(lines []string) {
	d.borrow()
	want := d.modes
	want.Set(screen.Autowrap, false)
	want.Insert = false
	d.setModes(want)
	for i, line := range lines {
		if d.painted == nil || d.painted[i] != line {
			d.out = fmt.Appendf(d.out, "\x1b[%dH\x1b[2K%s", d.childRows()+i+1, line)
		}
	}
	d.painted = append(make([]string, 0, len(lines)), lines...)
}

// blankPanel erases the panel before the terminal can copy it into its
// scrollback, or keep it behind the alternate screen.
func (d *Display) blankPanel() {
	d.keepCursor(func() { d.paintLines(make([]string, d.height)) })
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
