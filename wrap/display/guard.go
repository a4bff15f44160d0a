package display

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// Output takes one token from the child whose shadow is s. It returns the
// answer for the child if that was a query which the terminal will not answer.
func (d *Display) Output(s *screen.Screen, t *vt.Token, inString bool) (answer string) {
	if s != d.shown {
		s.Apply(t)
		return d.hiddenOutput(s, t)
	}
	if d.inString = inString; d.borrowed {
		d.giveBack()
	}
	if d.queries.stale = true; !d.trusted && d.liftFor(t) {
		return ""
	}
	if d.keys == keysBorrowed && concernsKeys(t) {
		d.returnKeys()
	}
	switch t.Kind {
	case vt.Text:
		d.text(t)
	case vt.Control:
		d.feed(t, t.Final >= '\n' && t.Final <= '\f')
	case vt.Escape:
		d.escape(t)
	case vt.CSI:
		if answer = d.query(t); answer == "" {
			d.csi(t)
		}
	case vt.OSC, vt.String, vt.Fragment:
		d.query(t)
		d.pass(t)
		d.queries.adrift = d.queries.adrift || t.Kind == vt.Fragment || isImage(t)
	}
	return answer
}

// isImage reports whether t may draw a picture, which moves the cursor unseen.
func isImage(t *vt.Token) bool {
	sixel := t.Final == 'P' && bytes.HasPrefix(bytes.TrimLeft(t.Data, "0123456789;"), []byte("q"))
	return sixel || t.Final == '_' && bytes.HasPrefix(t.Data, []byte("G")) || bytes.HasPrefix(t.Data, []byte("1337;File"))
}

// Run takes as much of a child's output as can go through unread, and returns how
// much that was.
func (d *Display) Run(s *screen.Screen, p []byte) int {
	if s != d.shown {
		return s.Run(p)
	}
	if d.borrowed || !d.trusted && d.height > 0 && !s.Alternate() {
		return 0
	}
	n := s.Run(p)
	d.out, d.queries.stale = append(d.out, p[:n]...), d.queries.stale || n > 0
	return n
}

func (d *Display) pass(t *vt.Token) {
	d.shown.Apply(t)
	d.out = append(d.out, t.Raw...)
}

// belowRegion reports whether the child has set a region of its own and is
// below it, where no margin keeps it out of the panel.
func (d *Display) belowRegion() bool {
	_, bottom := d.shown.Region()
	return d.shown.Cursor().Y > bottom
}

func (d *Display) text(t *vt.Token) {
	if !d.belowRegion() {
		d.pass(t)
		return
	}
	for rest := t.Raw; len(rest) > 0; {
		_, n := utf8.DecodeRune(rest)
		before := d.shown.Cursor()
		d.shown.Apply(&vt.Token{Kind: vt.Text, Raw: rest[:n]})
		if after := d.shown.Cursor(); after.X < before.X && after.Y == before.Y {
			d.write("\r")
		}
		d.out, rest = append(d.out, rest[:n]...), rest[n:]
	}
}

// feed passes t, unless it moves the cursor down from below the region.
func (d *Display) feed(t *vt.Token, down bool) {
	if down && d.belowRegion() {
		d.shown.Apply(t)
		d.out = d.shown.AppendPosition(d.out)
	} else {
		d.pass(t)
	}
}

func (d *Display) escape(t *vt.Token) {
	switch final := t.Final; {
	case t.Intermediate != 0:
		d.pass(t)
		if t.Intermediate == '#' && final == '8' { // the alignment test fills the screen
			d.regain()
		}
	case final == '7':
		d.save(t)
	case final == '8':
		d.restore(t)
	case final == 'c':
		d.blankPanel()
		d.modes.Apply(t)
		d.pass(t)
		d.regain()
	default:
		d.modes.Apply(t)
		d.feed(t, final == 'D' || final == 'E')
	}
}

func (d *Display) csi(t *vt.Token) {
	switch t.Function() {
	case vt.SGR, vt.EL, vt.CUF, vt.CHA:
		d.pass(t)
	case vt.CUD, vt.CNL:
		d.feed(t, true)
	case vt.CUP, vt.HVP, vt.VPA, vt.VPR:
		d.address(t)
	case vt.IL, vt.DL:
		if top, _ := d.shown.Region(); !d.belowRegion() && d.shown.Cursor().Y >= top {
			d.pass(t) // tmux acts on these outside the region too
		}
	case vt.ED, vt.DECSED:
		d.erase(t)
	case vt.DECSTBM:
		if t.Param(0, 1) < min(t.Param(1, d.rows), d.childRows()) {
			d.shown.Apply(t)
			d.setMargins()
		}
	case vt.SCOSC:
		d.save(t)
	case vt.SCORC:
		d.restore(t)
	case vt.DECSTR:
		d.modes.Apply(t)
		d.pass(t)
		d.regain()
	case vt.DECSET, vt.DECRST:
		d.privateModes(t)
	default:
		d.modes.Apply(t)
		d.pass(t)
	}
}

func (d *Display) address(t *vt.Token) {
	if t.Function() != vt.VPR && t.Param(0, 1) <= d.childRows() {
		d.pass(t)
		return
	}
	d.shown.Apply(t)
	d.out = d.shown.AppendPosition(d.out)
}

func (d *Display) erase(t *vt.Token) {
	cursor := d.shown.Cursor()
	switch part := t.Param(0, 0); {
	case part == 2, part == 0 && cursor.X == 0 && cursor.Y == 0:
		d.blankPanel()
		d.painted = nil
	case part == 0:
		d.painted = nil
	}
	d.pass(t)
}

func (d *Display) save(t *vt.Token) {
	d.pass(t)
	d.clobbered = t.Kind != vt.Escape // terminals differ on whether CSI s shares DECSC's slot
}

func (d *Display) restore(t *vt.Token) {
	if !d.clobbered && t.Kind == vt.Escape {
		d.pass(t)
		return
	}
	d.out = d.shown.AppendNeutral(d.out)
	if d.shown.Cursor().Origin() {
		d.write("\x1b[?6l")
	}
	d.shown.Apply(t)
	d.place()
}

// inBandResize would tell the child the size of the whole terminal.
const inBandResize = 2048

func (d *Display) privateModes(t *vt.Token) {
	special := func(p vt.Param) bool {
		return screen.IsAlternateMode(p.Value) || p.Value == 1048 || p.Value == inBandResize
	}
	if d.modes.Apply(t); !slices.ContainsFunc(t.Params, special) {
		d.pass(t)
		return
	}
	for _, p := range t.Params {
		one := *t
		one.Params, one.Raw = []vt.Param{p}, fmt.Appendf(nil, "\x1b[?%d%c", p.Value, t.Final)
		switch on := t.Function() == vt.DECSET; {
		case screen.IsAlternateMode(p.Value):
			d.switchBuffer(&one, on)
		case p.Value == 1048 && on:
			d.save(&one)
		case p.Value == 1048:
			d.restore(&one)
		case p.Value != inBandResize:
			d.pass(&one)
		}
	}
}

func (d *Display) switchBuffer(t *vt.Token, alternate bool) {
	if alternate == d.shown.Alternate() {
		return
	}
	d.returnKeys() // each buffer has its own stack of flags
	d.blankPanel()
	d.pass(t)
	if alternate {
		d.regain()
		return
	}
	// The panel or the window may have changed size since the main screen was seen.
	d.out = d.shown.AppendNeutral(d.out)
	d.dropMargins()
	d.refit(false)
}

// regain takes the panel's rows back after a sequence that reset or replaced them.
func (d *Display) regain() {
	d.keepCursor(d.setMargins)
	d.painted = nil
}
