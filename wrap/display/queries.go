package display

import (
	"bytes"
	"fmt"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// The terminal answers the visible child's queries, and each reply is routed to the
// child that asked. The display answers a hidden child itself, from that child's shadow
// and from what the terminal has been heard to say.

// The parameters of DSR, XTWINOPS and their replies.
const (
	reportStatus   = 5
	reportPosition = 6
	themeChanged   = 997

	sizeInPixels      = 4
	sizeInCells       = 8
	reportSizeInCells = 18
)

// namePrefix starts the DCS in which a terminal gives its name.
const namePrefix = ">|"

// A topic is a question whose answer is the same for every child.
type topic uint8

const (
	noTopic topic = iota
	attributes
	secondaryAttributes
	version
	foreground
	background
	keyboard
	topicCount
)

// queries tracks who is waiting for the terminal to answer.
type queries struct {
	positions []positionQuery    // in the order asked
	asker     *screen.Screen     // who last asked anything else
	heard     [topicCount]string // the terminal's last reply on each topic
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
		q.heard[foreground] = ""
		q.heard[background] = ""
		return d.shown, raw
	case isCSI(t, vt.XTWINOPS) && t.Param(0, 0) == sizeInPixels:
		childHeight := t.Param(1, 0) * d.childRows() / d.rows
		return q.asker, ansi.WindowOp(sizeInPixels, childHeight, t.Param(2, 0))
	}

	about := replyTopic(t)
	if about == noTopic {
		return q.asker, raw
	}
	first := q.heard[about] == ""
	q.heard[about] = raw
	if about == version && first { // lineup asks before any child can
		d.setName(string(t.Data[len(namePrefix):]))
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
		return t.Intermediate == '$' || queryTopic(t) != noTopic
	}
}

// endsInQuestion reports whether an OSC asks for a value, as 11;? does.
func endsInQuestion(t *vt.Token) bool { return bytes.HasSuffix(t.Data, []byte("?")) }

// answer replies for the terminal to the child whose shadow is s, if t is a query.
func (d *Display) answer(s *screen.Screen, t *vt.Token) string {
	if about := queryTopic(t); about != noTopic {
		return d.recall(s, about)
	}
	if t.Kind != vt.CSI {
		return ""
	}
	function := t.Function()
	n := t.Param(0, 0)
	switch {
	case function == vt.DSR && n == reportStatus:
		return ansi.DeviceStatusReport(ansi.ANSIStatusReport(0))
	case function == vt.DSR && n == reportPosition:
		return ansi.CursorPositionReport(s.Address())
	case function == vt.XTWINOPS && n == reportSizeInCells:
		cols, rows := s.Size()
		return ansi.WindowOp(sizeInCells, rows, cols)
	case function == vt.DECRQM:
		return ansi.ReportMode(ansi.DECMode(n), ansi.ModeSetting(s.ModeState(n)))
	}
	return ""
}

// recall answers as the terminal last did. A question that the terminal has never been
// heard to answer gets no reply, as from one that does not know it.
func (d *Display) recall(s *screen.Screen, about topic) string {
	heard := d.queries.heard[about]
	switch {
	case about == attributes && heard == "":
		// Programs wait for this one, to learn that the rest are not coming.
		const vt220, ansiColours = 62, 22
		return ansi.PrimaryDeviceAttributes(vt220, ansiColours)
	case about == keyboard && heard != "":
		return fmt.Sprintf("\x1b[?%du", s.KeyboardFlags())
	}
	return heard
}

func queryTopic(t *vt.Token) topic {
	if t.Kind == vt.OSC {
		switch string(t.Data) {
		case "10;?":
			return foreground
		case "11;?":
			return background
		}
	}
	if t.Kind != vt.CSI || t.Param(0, 0) != 0 {
		return noTopic
	}
	switch t.Function() {
	case vt.DA1:
		return attributes
	case vt.DA2:
		return secondaryAttributes
	case vt.XTVERSION:
		return version
	case vt.KittyQuery:
		return keyboard
	default:
		return noTopic
	}
}

func replyTopic(t *vt.Token) topic {
	switch {
	case t.Kind == vt.OSC && bytes.HasPrefix(t.Data, []byte("10;")):
		return foreground
	case t.Kind == vt.OSC && bytes.HasPrefix(t.Data, []byte("11;")):
		return background
	case t.Kind == vt.String && bytes.HasPrefix(t.Data, []byte(namePrefix)):
		return version
	case isCSI(t, vt.DA1Reply):
		return attributes
	case isCSI(t, vt.DA2):
		return secondaryAttributes
	case isCSI(t, vt.KittyQuery):
		return keyboard
	}
	return noTopic
}
