package display

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/pane"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// The terminal answers the visible child's queries, and each reply is routed to the
// child that asked. The display answers a hidden child itself, from that child's shadow
// and from what the terminal has been heard to say.

// The parameters of DSR, XTWINOPS and their replies.
const (
	reportPosition = 6
	themeChanged   = 997

	sizeInPixels      = 4
	reportSizeInCells = 18
)

// queries tracks who is waiting for the terminal to answer.
type queries struct {
	positions []positionQuery // in the order asked
	asker     *screen.Screen  // who last asked anything else
	answers   pane.Answers    // for the children that the terminal does not hear
}

// Reply takes an answer from the terminal, and returns it with the screen of the
// child that it is for, or with nil if it was for lineup.
func (d *Display) Reply(raw string) (*screen.Screen, string) {
	var scanner vt.Scanner
	scanner.Feed([]byte(raw))
	t := scanner.Next()
	q := &d.queries
	switch {
	case t == nil:
		return q.asker, raw
	case isCSI(t, vt.CPR) && d.AwaitsPosition():
		return d.takePosition(t.Param(0, 1) - 1), raw
	case isCSI(t, vt.DECDSR) && t.Param(0, 0) == themeChanged:
		q.answers.ForgetColours()
		return d.shown, raw
	case isCSI(t, vt.XTWINOPS) && t.Param(0, 0) == sizeInPixels:
		childHeight := t.Param(1, 0) * d.childRows() / d.rows
		return q.asker, ansi.WindowOp(sizeInPixels, childHeight, t.Param(2, 0))
	}

	nameWasKnown := q.answers.TerminalName() != ""
	q.answers.Hear(t, raw)
	if name := q.answers.TerminalName(); name != "" && !nameWasKnown { // lineup asks before any child can
		d.setName(name)
		return nil, raw
	}
	return q.asker, raw
}

func isCSI(t *vt.Token, function vt.Function) bool {
	return t.Kind == vt.CSI && t.Function() == function
}

// countsPanelRows reports whether the terminal's answer to a CSI would tell the child of
// the panel's rows.
func countsPanelRows(t *vt.Token) bool {
	switch t.Function() {
	case vt.XTWINOPS:
		return t.Param(0, 0) == reportSizeInCells
	case vt.DECRQM:
		return t.Param(0, 0) == inBandResize
	default:
		return false
	}
}

// noteQuery notes that the visible child expects a reply, if t may get one.
func (d *Display) noteQuery(t *vt.Token) {
	switch {
	case isCSI(t, vt.DSR) && t.Param(0, 0) == reportPosition:
		d.expectPosition(positionQuery{purpose: forChild, child: d.shown})
	case mayGetReply(t):
		d.queries.asker = d.shown
	}
}

func mayGetReply(t *vt.Token) bool {
	if t.Kind != vt.CSI {
		return t.Kind == vt.String || endsInQuestion(t)
	}
	switch t.Function() {
	case vt.DSR, vt.DECDSR, vt.XTWINOPS, vt.XTQMODKEYS:
		return true
	default:
		return t.Intermediate == '$' || pane.AsksAboutTerminal(t)
	}
}

// endsInQuestion reports whether an OSC asks for a value, as 11;? does.
func endsInQuestion(t *vt.Token) bool { return bytes.HasSuffix(t.Data, []byte("?")) }
