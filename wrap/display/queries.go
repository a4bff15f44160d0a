package display

import (
	"bytes"
	"fmt"
	"slices"

	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

// maxUnanswered bounds the position queries remembered for a silent terminal.
const maxUnanswered = 64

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
	topics
)

// A positionQuery is an unanswered request for the cursor's position.
type positionQuery struct {
	purpose purpose
	child   *screen.Screen // who asked, if it was not lineup
}

// A purpose is why the cursor's position was asked for.
type purpose uint8

const (
	forChild     purpose = iota
	forAlignment         // to bring the shadow's rows into line with the terminal's
	forKeys              // to learn when the terminal has stopped sending extended keys
)

func (q *queries) expectPosition(query positionQuery) {
	if len(q.positions) == maxUnanswered {
		q.positions = q.positions[1:]
	}
	q.positions = append(q.positions, query)
}

func (q *queries) awaits(p purpose) bool {
	return slices.Contains(q.positions, positionQuery{purpose: p})
}

// queries tracks who is waiting for the terminal to answer.
type queries struct {
	positions []positionQuery // in the order asked
	asker     *screen.Screen  // who last asked anything else
	answers   [topics]string  // what the terminal has been heard to say

	adrift bool // the shadow's rows may be offset from the terminal's
	stale  bool // the cursor may have moved since lineup asked where it is
}

// askPosition asks where the cursor is if the shadow may have it wrong.
func (d *Display) askPosition() {
	q := &d.queries
	if !q.adrift || d.shown.Alternate() || d.shown.Cursor().Origin() || q.awaits(forAlignment) {
		return
	}
	q.expectPosition(positionQuery{purpose: forAlignment})
	q.adrift, q.stale = false, false
	d.giveBack()
	d.write("\x1b[6n")
	d.paintPanel()
}

// AwaitsReply reports whether the terminal still owes lineup an answer.
func (d *Display) AwaitsReply() bool {
	return d.queries.awaits(forAlignment) || d.queries.awaits(forKeys)
}

// AwaitsPosition reports whether anyone has asked where the cursor is. If not,
// what looks like the answer is F3 with a modifier.
func (d *Display) AwaitsPosition() bool { return len(d.queries.positions) > 0 }

// Reply takes an answer from the terminal, and returns it with the screen of the
// child that it is for, or with nil if it was for lineup.
func (d *Display) Reply(raw string) (*screen.Screen, string) {
	var scanner vt.Scanner
	scanner.Feed([]byte(raw))
	t, q := scanner.Next(), &d.queries
	switch {
	case t == nil:
		return q.asker, raw
	case t.Kind != vt.CSI:
	case t.Function() == 'R' && d.AwaitsPosition():
		asker := q.positions[0]
		if q.positions = q.positions[1:]; asker.purpose == forAlignment {
			d.align(t.Param(0, 1) - 1)
		}
		return asker.child, raw
	case t.Function() == vt.DECDSR && t.Param(0, 0) == 997:
		q.answers[foreground], q.answers[background] = "", "" // the theme has changed
		return d.shown, raw
	case t.Function() == vt.XTWINOPS && t.Param(0, 0) == 4: // the size in pixels
		return q.asker, fmt.Sprintf("\x1b[4;%d;%dt", t.Param(1, 0)*d.childRows()/d.rows, t.Param(2, 0))
	}
	about := replyTopic(t)
	own := about == version && q.answers[version] == "" // lineup asks before any child can
	if q.answers[about] = raw; own {
		d.name = string(t.Data[len(">|"):])
		d.trusted = !d.distrust && KeepsScrollback(d.name)
		return nil, raw
	}
	return q.asker, raw
}

func (d *Display) align(row int) {
	switch q := &d.queries; {
	case d.shown == nil || q.adrift:
	case q.stale:
		q.adrift = true
	default:
		d.shown.Shift(row - d.shown.Cursor().Y)
	}
}

// query notes what the visible child asks, and answers where the terminal
// would count the panel's rows.
func (d *Display) query(t *vt.Token) (answer string) {
	q := &d.queries
	if t.Kind != vt.CSI {
		if bytes.HasSuffix(t.Data, []byte("?")) || t.Kind == vt.String {
			q.asker = d.shown
		}
		return ""
	}
	switch f, n := t.Function(), t.Param(0, 0); {
	case f == vt.SGR:
	case f == vt.XTWINOPS && n == 18, f == vt.DECRQM && n == inBandResize:
		return d.answer(d.shown, t)
	case f == vt.DSR && n == 6:
		q.expectPosition(positionQuery{purpose: forChild, child: d.shown})
	case f == vt.DSR, f == vt.DECDSR, f == vt.XTWINOPS, f == vt.XTQMODKEYS, t.Intermediate == '$', queryTopic(t) != noTopic:
		q.asker = d.shown
	}
	return ""
}

// hiddenOutput passes on a hidden child's bells, notifications and clipboard
// writes, which need no screen, and answers its queries.
func (d *Display) hiddenOutput(s *screen.Screen, t *vt.Token) (answer string) {
	forUser := t.Kind == vt.Control && t.Final == '\a'
	if t.Kind == vt.OSC && !bytes.HasSuffix(t.Data, []byte("?")) {
		number, _ := t.Command()
		forUser = slices.Contains([]string{"9", "52", "777"}, number)
	}
	if forUser && !d.inString {
		d.out = append(d.out, t.Raw...)
	}
	if t.Kind != vt.CSI && t.Kind != vt.OSC {
		return ""
	}
	return d.answer(s, t)
}

// answer replies in the terminal's stead. A question that the terminal has
// never been heard to answer gets no reply, as from one that does not know it.
func (d *Display) answer(s *screen.Screen, t *vt.Token) string {
	about := queryTopic(t)
	switch heard := d.queries.answers[about]; {
	case about == noTopic:
	case about == attributes && heard == "":
		return "\x1b[?62;22c" // programs wait for this one, to learn that the rest are not coming
	case about == keyboard && heard != "":
		return fmt.Sprintf("\x1b[?%du", s.KeyboardFlags())
	default:
		return heard
	}
	switch f, n := t.Function(), t.Param(0, 0); {
	case t.Kind != vt.CSI:
	case f == vt.DSR && n == 5:
		return "\x1b[0n"
	case f == vt.DSR && n == 6:
		row, col := s.Address()
		return fmt.Sprintf("\x1b[%d;%dR", row, col)
	case f == vt.XTWINOPS && n == 18:
		cols, rows := s.Size()
		return fmt.Sprintf("\x1b[8;%d;%dt", rows, cols)
	case f == vt.DECRQM:
		return fmt.Sprintf("\x1b[?%d;%d$y", n, s.ModeState(n))
	}
	return ""
}

func queryTopic(t *vt.Token) topic {
	switch f := t.Function(); {
	case t.Kind == vt.OSC && string(t.Data) == "10;?":
		return foreground
	case t.Kind == vt.OSC && string(t.Data) == "11;?":
		return background
	case t.Kind != vt.CSI || t.Param(0, 0) != 0:
	case f == vt.DA1:
		return attributes
	case f == vt.DA2:
		return secondaryAttributes
	case f == vt.XTVERSION:
		return version
	case f == vt.KittyQuery:
		return keyboard
	}
	return noTopic
}

func replyTopic(t *vt.Token) topic {
	switch f := t.Function(); {
	case t.Kind == vt.OSC && bytes.HasPrefix(t.Data, []byte("10;")):
		return foreground
	case t.Kind == vt.OSC && bytes.HasPrefix(t.Data, []byte("11;")):
		return background
	case t.Kind == vt.String && bytes.HasPrefix(t.Data, []byte(">|")):
		return version
	case t.Kind != vt.CSI:
	case f == '?'<<16|vt.DA1:
		return attributes
	case f == vt.DA2:
		return secondaryAttributes
	case f == vt.KittyQuery:
		return keyboard
	}
	return noTopic
}
