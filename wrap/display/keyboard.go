package display

import (
	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/vt"
)

// A plain terminal sends the same byte for Enter and for Shift-Enter. So while lineup's
// input has the keyboard, the display asks the terminal for extended keys, unless the
// child already has. The child must never notice: the request is withdrawn before
// anything of the child's that would read or change those settings.

// A keyState says whose request for extended keys the terminal has.
type keyState uint8

const (
	keysAsChildSet keyState = iota
	keysBorrowed            // lineup's request is in force
	keysReturned            // it has been withdrawn since the last Flush
)

// Alternate keys make kitty name the US key in the same place, so that Ctrl-C is still
// Ctrl-C on a Cyrillic layout.
const kittyFlags = ansi.KittyDisambiguateEscapeCodes | ansi.KittyReportAlternateKeys

// ReturnKeys withdraws the request for extended keys. It is exported for a caller that
// must abandon the Display while BorrowsKeys is true, as after a panic.
const ReturnKeys = "\x1b[<1u" + ansi.ResetModifyOtherKeys

// BorrowsKeys reports whether a key that arrives now may be in an extended encoding only
// because lineup asked for one. A child must be given such a key in its legacy form.
//
// Keys may be on their way when the request is withdrawn, so this stays true until the
// terminal confirms it. Ask as each key is read, in order with the calls to Reply.
func (d *Display) BorrowsKeys() bool {
	if d.shown != nil && d.shown.ExtendedKeys() {
		return false
	}
	return d.keys != keysAsChildSet || d.awaits(forKeys)
}

// updateKeys makes or withdraws the request, as the frame needs.
func (d *Display) updateKeys() {
	if d.frame.Keyboard && !d.shown.ExtendedKeys() {
		d.borrowKeys()
		return
	}
	d.returnKeys()
	if d.keys == keysReturned {
		d.keys = keysAsChildSet
		d.askPosition(forKeys) // every terminal answers, and does so after the last extended key
	}
}

func (d *Display) borrowKeys() {
	if d.keys == keysBorrowed {
		return
	}
	// Level 1 leaves alone the keys that already have a well-known encoding.
	d.writeKeySettings(ansi.PushKittyKeyboard(kittyFlags) + ansi.SetModifyOtherKeys1)
	d.keys = keysBorrowed
	d.paintPanel() // which puts the caret back
}

func (d *Display) returnKeys() {
	if d.keys != keysBorrowed {
		return
	}
	d.writeKeySettings(ReturnKeys)
	d.keys = keysReturned
}

// writeKeySettings keeps the cursor and the pen safe from a terminal that does not know
// these sequences, and takes them for "restore the cursor" and "underline".
func (d *Display) writeKeySettings(sequences string) {
	d.keepCursor(func() { d.write(sequences) })
}

// concernsKeys reports whether t reads, changes or resets how keys are encoded.
func concernsKeys(t *vt.Token) bool {
	switch t.Kind {
	case vt.Escape:
		return string(t.Raw) == ansi.ResetInitialState
	case vt.String:
		return string(t.Data) == "$q>4m" // DECRQSS for modifyOtherKeys
	case vt.CSI:
		switch t.Function() {
		case vt.KittyPush, vt.KittyPop, vt.KittySet, vt.KittyQuery, vt.XTMODKEYS, vt.XTMODOFF, vt.XTQMODKEYS, vt.DECSTR:
			return true
		default:
			return false
		}
	default:
		return false
	}
}
