package keys

import (
	"strings"
	"time"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
)

// Kind says what a Key is.
type Kind uint8

// The kinds of input.
const (
	Press    Kind = iota // a key that is not text
	Text                 // one typed character
	Paste                // a bracketed paste, or a Part of a huge one
	Mouse                // a mouse report
	Release              // a key going up, or a modifier alone
	Focus                // the terminal gaining or losing focus
	Reply                // the terminal's answer to a query
	Position             // a cursor report, or F3 with a modifier: the bytes are the same
)

// A Part says how much of a paste or a reply a Key holds. One that is longer than
// MaxLength comes in several Keys, with no other Key between them.
type Part uint8

// The parts. Only the first has the opening bracket in its Raw, and only the last
// has the closing one, so all of them must go to the same reader.
const (
	Whole Part = iota
	First
	Middle
	Last
)

// A Chord names a key whatever its encoding: "enter", "ctrl+a", "alt+shift+left".
// A typed character is its own name.
type Chord string

// A Key is one thing that the terminal sent.
type Key struct {
	Kind    Kind
	Part    Part
	Chord   Chord
	Text    string // of a Text or a Paste
	Pointer Pointer
	Raw     string    // the bytes as they came
	At      time.Time // when they came
}

// IsText reports whether k was typed or pasted text.
func (k Key) IsText() bool { return k.Kind == Text || k.Kind == Paste }

// Continues reports whether k is more of the paste or reply in the Key before it.
func (k Key) Continues() bool { return k.Part == Middle || k.Part == Last }

// A Pointer is what the mouse did, and in which cell, counted from zero.
type Pointer struct {
	Action Action
	X, Y   int
}

// An Action is something that the mouse does.
type Action uint8

// The mouse's actions. Click and Drag are of the left button.
const (
	OtherButton Action = iota
	Click
	Drag
	Hover
	Lift
	WheelUp
	WheelDown
)

// classify makes a Key of one framed character or sequence, other than a paste or a string.
func classify(raw string) Key {
	switch {
	case raw[0] >= ' ' && raw[0] != del:
		return Key{Kind: Text, Text: raw, Chord: Chord(raw), Raw: raw}
	case isReply(raw):
		return Key{Kind: Reply, Raw: raw}
	case hasParameters(raw) && strings.HasSuffix(raw, "R"):
		return Key{Kind: Position, Raw: raw}
	}
	k := decode(raw)
	k.Raw = raw
	return k
}

// hasParameters reports whether raw is a CSI with more than a final byte.
func hasParameters(raw string) bool {
	return len(raw) > len("\x1b[A") && strings.HasPrefix(raw, csi) && !strings.HasPrefix(raw, legacyMouse)
}

func isReply(raw string) bool {
	if !hasParameters(raw) {
		return false
	}
	private := raw[2] == '?' || raw[2] == '>'
	final := raw[len(raw)-1]
	return private || final == 'n' || final == 't' || final == 'y'
}

func decode(raw string) Key {
	switch event := decodeEvent(raw).(type) {
	case uv.KeyPressEvent:
		return pressed(uv.Key(event))
	case uv.KeyReleaseEvent:
		return Key{Kind: Release}
	case uv.FocusEvent, uv.BlurEvent:
		return Key{Kind: Focus}
	case uv.MouseEvent:
		at := event.Mouse()
		return Key{Kind: Mouse, Pointer: Pointer{Action: mouseAction(event), X: at.X, Y: at.Y}}
	}
	return Key{Kind: Press}
}

func decodeEvent(raw string) uv.Event {
	var decoder uv.EventDecoder
	_, event := decoder.Decode([]byte(raw))
	if press, ok := event.(uv.KeyPressEvent); ok {
		return uv.KeyPressEvent(normalize(uv.Key(press), raw))
	}
	return event
}

func pressed(key uv.Key) Key {
	if isModifier(key.Code) {
		return Key{Kind: Release}
	}
	if text := typedText(key); text != "" {
		return Key{Kind: Text, Text: text, Chord: Chord(text)}
	}
	return Key{Kind: Press, Chord: chordOf(key)}
}

func isModifier(code rune) bool {
	held := code >= uv.KeyLeftShift && code <= uv.KeyIsoLevel5Shift
	return held || code == uv.KeyCapsLock || code == uv.KeyNumLock
}

// typedText returns the text that key types, if any.
func typedText(key uv.Key) string {
	if key.Mod&^uv.ModShift != 0 {
		return ""
	}
	text := key.Text
	if text == "" && unicode.IsPrint(key.Code) {
		text = string(key.Code)
	}
	if key.Mod == uv.ModShift {
		return strings.ToUpper(text)
	}
	return text
}

func mouseAction(event uv.MouseEvent) Action {
	_, moved := event.(uv.MouseMotionEvent)
	_, lifted := event.(uv.MouseReleaseEvent)
	button := event.Mouse().Button
	switch {
	case lifted:
		return Lift
	case moved && button == uv.MouseLeft:
		return Drag
	case moved:
		return Hover
	case button == uv.MouseLeft:
		return Click
	case button == uv.MouseWheelUp:
		return WheelUp
	case button == uv.MouseWheelDown:
		return WheelDown
	}
	return OtherButton
}
