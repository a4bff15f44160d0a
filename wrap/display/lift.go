package display

import (
	"strings"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// Some terminals drop the rows that leave the top of a scroll region. Until the
// terminal has given a name that is known not to, the panel is lifted: whenever the
// child may scroll, the panel and the margins go, its text flows over the whole
// screen, and then room is made for the panel again, all within one write.

// KeepsScrollback reports whether the terminal that gives this name is known to keep
// rows that leave the top of a scroll region.
func KeepsScrollback(name string) bool {
	for _, known := range []string{"xterm", "tmux", "kitty", "wezterm", "ghostty", "vte", "alacritty"} {
		if strings.HasPrefix(strings.ToLower(name), known) {
			return true
		}
	}
	return false
}

// liftFor lifts or lowers the panel as t needs. It reports whether it has passed t on.
func (d *Display) liftFor(t *vt.Token) (passed bool) {
	if d.lifted && !flows(t) {
		d.lower()
	} else if d.lifted && !feeds(t) {
		return false
	}
	if top, bottom := d.shown.Region(); d.height == 0 || d.shown.Alternate() || top > 0 || bottom < d.childRows()-1 {
		return false
	}
	switch cursor := d.shown.Cursor(); {
	case feeds(t) && cursor.Y == d.childRows()-1:
		d.lift()
		if d.pass(t); cursor.Shaded() {
			d.write("\x1b[2K") // as a row that scrolls in would be
		}
		return true
	case t.Kind == vt.Text && 2*(cursor.X+len(t.Raw)) >= (d.childRows()-cursor.Y)*d.cols, // at worst, every byte is two cells
		t.Kind == vt.CSI && (t.Function() == vt.REP || t.Function() == vt.SU):
		d.lift()
	}
	return false
}

func feeds(t *vt.Token) bool {
	return t.Kind == vt.Control && t.Final >= '\n' && t.Final <= '\f' || t.Kind == vt.Escape && t.Intermediate == 0 && (t.Final == 'D' || t.Final == 'E')
}

// flows reports whether t does the same wherever on the screen the cursor's row is.
func flows(t *vt.Token) bool {
	if t.Kind == vt.CSI {
		f := t.Function()
		return f == vt.SGR || f == vt.EL || f == vt.CHA || f == vt.CUF || f == vt.CUB || f == vt.REP
	}
	return t.Kind == vt.Text || t.Kind == vt.Control || feeds(t)
}

func (d *Display) lift() {
	if d.lifted {
		return
	}
	want := d.modes
	want.Set(screen.Synchronized, true)
	d.setModes(want)
	d.keepCursor(func() {
		d.paintLines(make([]string, d.height))
		d.write("\x1b[r")
	})
	d.lifted = true
}

// lower scrolls as far as the child's text has gone into the panel's rows.
func (d *Display) lower() {
	if d.lifted {
		d.lifted = false
		d.write(strings.Repeat("\x1bD", d.height))
		d.moveDown(-d.height)
		d.regain()
	}
}
