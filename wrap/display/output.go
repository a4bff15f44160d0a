package display

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// This file passes a child's output to the terminal, and rewrites what would reach the panel.

// Run takes as much of a child's output as can go through unread, and returns how
// much that was.
func (d *Display) Run(s *screen.Screen, p []byte) int {
	if s != d.shown {
		return s.Run(p, screen.NoLimit)
	}
	if d.cursor == cursorBorrowed || s == d.redraw.Screen {
		return 0
	}
	n := s.Run(p, d.runLimit())
	if n > 0 {
		d.out = append(d.out, p[:n]...)
		d.cursorMayHaveMoved()
	}
	return n
}

// Output takes one token from the child whose shadow is s. It returns the
// answer for the child if that was a query which the terminal will not answer.
func (d *Display) Output(s *screen.Screen, t *vt.Token, inString bool) (answer string) {
	if s == d.redraw.Screen {
		d.catchRedraw(t)
	}
	if s != d.shown {
		return d.hiddenOutput(s, t)
	}
	d.inString = inString
	d.returnCursor()
	d.cursorMayHaveMoved()
	if isCSI(t, vt.REP) {
		t = d.repetition(t)
	}
	if d.scrollback != trusted {
		passed := d.protectScrollback(t)
		if passed {
			return ""
		}
	}
	if d.keys == keysBorrowed && concernsKeys(t) {
		d.returnKeys()
	}

	switch t.Kind {
	case vt.Text:
		d.text(t)
	case vt.Control:
		d.control(t)
	case vt.Escape:
		d.escape(t)
	case vt.CSI:
		if countsPanelRows(t) {
			return d.queries.answers.To(s, t)
		}
		d.csi(t)
	case vt.OSC, vt.String, vt.Fragment:
		d.noteQuery(t)
		d.pass(t)
		if mayBeImage(t) {
			d.alignment = unsure // a picture moves the cursor unseen
		}
	}
	return ""
}

// hiddenOutput applies a hidden child's token to its shadow, and answers its queries.
func (d *Display) hiddenOutput(s *screen.Screen, t *vt.Token) (answer string) {
	s.Apply(t)
	if needsNoScreen(t) && !d.inString {
		d.out = append(d.out, t.Raw...)
	}
	return d.queries.answers.To(s, t)
}

// needsNoScreen reports whether t is a bell, a notification or a write to the clipboard.
func needsNoScreen(t *vt.Token) bool {
	if t.Kind == vt.Control {
		return t.Final == ansi.BEL
	}
	if t.Kind != vt.OSC || endsInQuestion(t) {
		return false
	}
	number, _ := t.Command()
	return number == "9" || number == "52" || number == "777"
}

func mayBeImage(t *vt.Token) bool {
	switch {
	case t.Kind == vt.Fragment:
		return true
	case t.Final == 'P': // sixel
		return bytes.HasPrefix(bytes.TrimLeft(t.Data, "0123456789;"), []byte("q"))
	case t.Final == '_': // kitty
		return bytes.HasPrefix(t.Data, []byte("G"))
	}
	return bytes.HasPrefix(t.Data, []byte("1337;File")) // iTerm2
}

// repetition turns a REP into the text that it stands for, if lineup may have to write
// before it or in the middle of it. The terminal would then forget what to repeat.
func (d *Display) repetition(t *vt.Token) *vt.Token {
	if !d.mayLoseRows() && !d.belowRegion() {
		return t
	}
	return &vt.Token{Kind: vt.Text, Raw: d.shown.Repetition(t.Param(0, 1))}
}

// pass gives t unchanged to the shadow and to the terminal.
func (d *Display) pass(t *vt.Token) {
	d.shown.Apply(t)
	d.out = append(d.out, t.Raw...)
}

// passSetting is pass for a token that may change a mode.
func (d *Display) passSetting(t *vt.Token) {
	d.modes.Apply(t)
	d.pass(t)
}

// passAsPosition lets the shadow work out where t takes the cursor, and sends that instead.
func (d *Display) passAsPosition(t *vt.Token) {
	d.shown.Apply(t)
	d.out = d.shown.AppendPosition(d.out)
}

// belowRegion reports whether the child has set a region of its own and is
// below it, where no margin keeps it out of the panel.
func (d *Display) belowRegion() bool {
	_, bottom := d.shown.Region()
	return d.shown.Cursor().Y > bottom
}

func (d *Display) insideRegion() bool {
	top, bottom := d.shown.Region()
	y := d.shown.Cursor().Y
	return y >= top && y <= bottom
}

func (d *Display) text(t *vt.Token) {
	if !d.belowRegion() {
		d.pass(t)
		return
	}
	// On the child's last row, text must wrap to the start of the same row.
	for rest := t.Raw; len(rest) > 0; {
		_, size := utf8.DecodeRune(rest)
		character := rest[:size]
		rest = rest[size:]

		before := d.shown.Cursor()
		d.shown.Apply(&vt.Token{Kind: vt.Text, Raw: character})
		after := d.shown.Cursor()
		if after.X < before.X && after.Y == before.Y {
			d.write("\r")
		}
		d.out = append(d.out, character...)
	}
}

func (d *Display) control(t *vt.Token) {
	if isLineFeed(t) {
		d.downwardMove(t)
		return
	}
	d.pass(t)
}

func (d *Display) downwardMove(t *vt.Token) {
	if d.belowRegion() {
		d.passAsPosition(t)
		return
	}
	d.pass(t)
}

func (d *Display) escape(t *vt.Token) {
	const alignmentTest = "\x1b#8" // it fills the screen and resets the margins
	if isLineFeed(t) {
		d.downwardMove(t)
		return
	}
	switch string(t.Raw) {
	case ansi.SaveCursor:
		d.saveCursor(t)
	case ansi.RestoreCursor:
		d.restoreCursor(t)
	case ansi.ResetInitialState:
		d.blankPanel()
		d.passSetting(t)
		d.reclaimPanel()
	case alignmentTest:
		d.pass(t)
		d.reclaimPanel()
	default:
		d.passSetting(t)
	}
}

func (d *Display) csi(t *vt.Token) {
	switch t.Function() {
	case vt.SGR, vt.EL, vt.CUF, vt.CHA: // the commonest
		d.pass(t)
	case vt.CUD, vt.CNL:
		d.downwardMove(t)
	case vt.CUP, vt.HVP, vt.VPA:
		d.address(t)
	case vt.VPR:
		d.passAsPosition(t)
	case vt.IL, vt.DL:
		if d.insideRegion() { // tmux acts on these outside the region too
			d.pass(t)
		}
	case vt.ED, vt.DECSED:
		d.erase(t)
	case vt.DECSTBM:
		d.setRegion(t)
	case vt.SCOSC:
		d.saveCursor(t)
	case vt.SCORC:
		d.restoreCursor(t)
	case vt.DECSTR:
		d.passSetting(t)
		d.reclaimPanel()
	case vt.DECSET, vt.DECRST:
		d.privateModes(t)
	default:
		d.noteQuery(t)
		d.passSetting(t)
	}
}

func (d *Display) address(t *vt.Token) {
	if t.Param(0, 1) > d.childRows() {
		d.passAsPosition(t)
		return
	}
	d.pass(t)
}

func (d *Display) erase(t *vt.Token) {
	cursor := d.shown.Cursor()
	atHome := cursor.X == 0 && cursor.Y == 0
	switch part := t.Param(0, screen.EraseAfter); {
	case part == screen.EraseAll, part == screen.EraseAfter && atHome:
		d.blankPanel() // the terminal may first copy the screen into its scrollback
		d.painted = nil
	case part == screen.EraseAfter:
		d.painted = nil
	}
	d.pass(t)
}

func (d *Display) setRegion(t *vt.Token) {
	top := t.Param(0, 1)
	bottom := min(t.Param(1, d.rows), d.childRows())
	if top < bottom {
		d.shown.Apply(t)
		d.setMargins()
	}
}

// saveCursor takes DECSC, CSI s or mode 1048. Terminals differ on whether the last two
// share DECSC's slot.
func (d *Display) saveCursor(t *vt.Token) {
	d.pass(t)
	d.cursor = cursorReturned
	if t.Kind == vt.Escape {
		d.cursor = cursorUntouched
	}
}

// restoreCursor restores from the shadow, unless the terminal is sure to have what the
// child saved.
func (d *Display) restoreCursor(t *vt.Token) {
	if d.cursor == cursorUntouched && t.Kind == vt.Escape {
		d.pass(t)
		return
	}
	d.clearStyle()
	d.leaveOriginMode()
	d.shown.Apply(t)
	d.placeCursor()
}

// inBandResize would tell the child the size of the whole terminal, so it is never set.
const inBandResize = int(ansi.ModeInBandResize)

func (d *Display) privateModes(t *vt.Token) {
	d.modes.Apply(t)
	needsCare := func(p vt.Param) bool {
		return screen.IsAlternateMode(p.Value) || screen.Mode(p.Value) == screen.SavedCursor || p.Value == inBandResize
	}
	if !slices.ContainsFunc(t.Params, needsCare) {
		d.pass(t)
		return
	}
	for _, p := range t.Params {
		d.privateMode(p.Value, t.Function() == vt.DECSET)
	}
}

func (d *Display) privateMode(number int, on bool) {
	t := &vt.Token{Kind: vt.CSI, Private: '?', Params: []vt.Param{{Value: number}}}
	t.Raw = []byte(ansi.ResetMode(ansi.DECMode(number)))
	if on {
		t.Raw = []byte(ansi.SetMode(ansi.DECMode(number)))
	}
	t.Final = t.Raw[len(t.Raw)-1]

	switch {
	case screen.IsAlternateMode(number):
		d.switchBuffer(t, on)
	case screen.Mode(number) == screen.SavedCursor && on:
		d.saveCursor(t)
	case screen.Mode(number) == screen.SavedCursor:
		d.restoreCursor(t)
	case number != inBandResize:
		d.pass(t)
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
		d.reclaimPanel()
		return
	}
	// The panel or the window may have changed size since the main screen was seen.
	d.clearStyle()
	d.dropMargins()
	d.makeRoomForPanel(false)
}
