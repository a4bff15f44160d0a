package display

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// Some terminals drop the rows that leave the top of a scroll region. Unless the terminal
// has given a name that is known not to, the panel is suspended whenever the child may
// scroll: the panel and the margins go, the child's text flows over the whole screen, and
// then room is made for the panel again, all within one write.

// A scrollbackState says whether the terminal is relied on to keep such rows.
type scrollbackState uint8

const (
	unverified scrollbackState = iota // it has given no name, or an unknown one
	trusted
	distrusted // by the user's choice
)

// KeepsScrollback reports whether the terminal that gives this name is known to keep
// rows that leave the top of a scroll region.
func KeepsScrollback(name string) bool {
	return isOneOf(name, "xterm", "tmux", "kitty", "wezterm", "ghostty", "vte", "alacritty")
}

// NeverGivesName reports whether the terminal that the environment names does not answer
// XTVERSION. Only then is the environment believed, since it is so often inherited.
func NeverGivesName(fromEnvironment string) bool { return isOneOf(fromEnvironment, "alacritty") }

// isOneOf reports whether a terminal's name, which may end in a version, is among names.
func isOneOf(name string, names ...string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(names, func(known string) bool { return strings.HasPrefix(name, known) })
}

// setName takes the name that the terminal gives itself.
func (d *Display) setName(name string) {
	d.name = name
	if d.scrollback == unverified && KeepsScrollback(name) {
		d.scrollback = trusted
	}
}

// mayLoseRows reports whether scrolling the child's rows under the margins could lose some.
func (d *Display) mayLoseRows() bool {
	return d.scrollback != trusted && d.height > 0 && !d.shown.Alternate()
}

// runLimit returns what must go through protectScrollback, and so ends a run.
func (d *Display) runLimit() screen.Limit {
	switch {
	case d.panelSuspended:
		return screen.RowIndependent
	case d.mayLoseRows():
		return screen.NoScrolling
	}
	return screen.NoLimit
}

// protectScrollback suspends or resumes the panel as t needs. It reports whether it
// has passed t on.
func (d *Display) protectScrollback(t *vt.Token) (passed bool) {
	if d.panelSuspended && !isRowIndependent(t) {
		d.resumePanel()
	}
	if !d.mayLoseRows() || d.childHasRegion() {
		return false
	}
	cursor := d.shown.Cursor()
	if isLineFeed(t) && cursor.Y == d.childRows()-1 {
		d.suspendPanel()
		d.pass(t)
		if cursor.Shaded() {
			d.write(ansi.EraseEntireLine) // a row that scrolls in would have the background
		}
		return true
	}
	if d.mayScroll(t) {
		d.suspendPanel()
	}
	return false
}

func (d *Display) childHasRegion() bool {
	top, bottom := d.shown.Region()
	return top > 0 || bottom < d.childRows()-1
}

// mayScroll reports whether t, which is not a line feed, could scroll the child's rows.
func (d *Display) mayScroll(t *vt.Token) bool {
	if t.Kind != vt.Text {
		return isCSI(t, vt.SU)
	}
	return d.shown.TextMayScroll(len(t.Raw))
}

// isLineFeed reports whether t is LF, VT, FF, IND or NEL.
func isLineFeed(t *vt.Token) bool {
	switch {
	case t.Kind == vt.Control:
		return t.Final >= ansi.LF && t.Final <= ansi.FF
	case t.Kind == vt.Escape && t.Intermediate == 0:
		return t.Final == 'D' || t.Final == 'E'
	}
	return false
}

// isRowIndependent reports whether t does the same wherever on the screen the cursor's row is.
func isRowIndependent(t *vt.Token) bool {
	if t.Kind != vt.CSI {
		return t.Kind == vt.Text || t.Kind == vt.Control || isLineFeed(t)
	}
	switch t.Function() {
	case vt.SGR, vt.EL, vt.CHA, vt.CUF, vt.CUB:
		return true
	default:
		return false
	}
}

func (d *Display) suspendPanel() {
	if d.panelSuspended {
		return
	}
	d.setMode(screen.Synchronized, true)
	d.keepCursor(func() {
		d.paintLines(d.blankLines())
		d.write(resetMargins)
	})
	d.panelSuspended = true
}

// resumePanel scrolls as far as the child's text has gone into the panel's rows.
func (d *Display) resumePanel() {
	if !d.panelSuspended {
		return
	}
	d.panelSuspended = false
	d.write(strings.Repeat(ansi.Index, d.height))
	d.moveDown(-d.height)
	d.reclaimPanel()
}
