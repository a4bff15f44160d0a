package display

import (
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// Some agents answer a resize, which may be only the panel's, by erasing the screen and
// printing their conversation again. That would erase the output of the commands between
// their turns, and repeat the rows that the resize has just moved to the scrollback. So such
// a redraw goes to the shadow alone. When the agent is shown again, only what the terminal
// lacks is painted.

// A Redraw is one that a child may be about to make.
type Redraw struct {
	Screen *screen.Screen
	// MayEraseScrollback lets the child do that, and then print all of its conversation.
	MayEraseScrollback bool
}

// ExpectRedraw says which redraw to catch. The zero value catches none.
func (d *Display) ExpectRedraw(r Redraw) { d.redraw = r }

// Redrawing reports whether s has begun the expected redraw, and has not been shown since.
func (d *Display) Redrawing(s *screen.Screen) bool { return s == d.redraw.Screen && s.Redrawn() }

// catchRedraw takes each token of the child that is expected to redraw, before it is applied.
func (d *Display) catchRedraw(t *vt.Token) {
	s := d.redraw.Screen
	offScreenForRedraw := d.shown != nil && d.shown == d.standIn
	switch {
	case s.Alternate():
	case erases(t, screen.EraseScrollback) && d.redraw.MayEraseScrollback:
		d.redraw = Redraw{}
		if offScreenForRedraw {
			d.Show(s)
		}
	case s == d.shown && (startsAgain(t) || overwritesGivenRow(s, t)):
		s.Pin()
		d.standIn = screen.New(s.Size())
		d.Show(d.standIn)
	}
}

// startsAgain reports whether t goes to the first row, or erases the screen or the scrollback.
func startsAgain(t *vt.Token) bool {
	goesHome := isCSI(t, vt.CUP) && t.Param(0, 1) == 1
	return goesHome || erases(t, screen.EraseAll) || erases(t, screen.EraseScrollback)
}

// overwritesGivenRow reports whether t changes a row that the terminal was to keep. A child
// that has not noticed how a resize moved its rows draws on the wrong ones.
func overwritesGivenRow(s *screen.Screen, t *vt.Token) bool {
	changesText := t.Kind == vt.Text || isCSI(t, vt.EL) || isCSI(t, vt.ED)
	return changesText && s.Cursor().Y < s.GivenRows()
}

func erases(t *vt.Token, part int) bool {
	return isCSI(t, vt.ED) && t.Param(0, screen.EraseAfter) == part
}
