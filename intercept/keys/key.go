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
	Paste                // a whole bracketed paste
	Mouse                // a mouse report
	Release              // a key going up, or a modifier alone
	Focus                // the terminal gaining or losing focus
	Reply                // the terminal's answer to a query
	Position             // a cursor report, or F3 with a modifier: the bytes are the same
)

// A Chord names a key whatever its encoding: "enter", "ctrl+a", "alt+shift+left".
// A typed character is its own name.
type Chord string

// A Key is one thing that the terminal sent.
type Key struct {
	Kind    Kind
	Chord   Chord
	Text    string // of a Text or a Paste
	Pointer Pointer
	Raw     string    // the bytes as they came
	At      time.Time // when they came
}

// IsText reports whether k was typed or pasted text.
func (k Key) IsText() bool { return k.Kind == Text || k.Kind == Paste }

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

// decode names one framed key or mouse report.
func decode(raw string) Key {
	var decoder uv.EventDecoder
	k := Key{Raw: raw}
	switch _, event := decoder.Decode([]byte(raw)); e := event.(type) {
	case uv.KeyPressEvent:
		k.name(uv.Key(e))
	case uv.KeyReleaseEvent:
		k.Kind = Release
	case uv.FocusEvent, uv.BlurEvent:
		k.Kind = Focus
	case uv.MouseEvent:
		k.Kind, k.Pointer = Mouse, Pointer{action(e), e.Mouse().X, e.Mouse().Y}
	}
	return k
}

func (k *Key) name(key uv.Key) {
	mod := key.Mod &^ (uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock)
	if key.Text == "" && mod&^uv.ModShift == 0 && key.Code <= unicode.MaxRune && unicode.IsPrint(key.Code) {
		key.Text = string(key.Code)
	}
	switch {
	case key.Code >= uv.KeyLeftShift && key.Code <= uv.KeyIsoLevel5Shift, key.Code == uv.KeyCapsLock, key.Code == uv.KeyNumLock:
		k.Kind = Release
	case key.Text != "" && mod&^uv.ModShift == 0:
		if mod == uv.ModShift {
			key.Text = strings.ToUpper(key.Text)
		}
		k.Kind, k.Text, k.Chord = Text, key.Text, Chord(key.Text)
	default:
		k.Chord = Chord(key.Keystroke())
		if same, ok := sameInLegacy[k.Chord]; ok {
			k.Chord = same
		}
	}
}

// sameInLegacy gives one name to keys that only the newer encodings tell apart.
var sameInLegacy = map[Chord]Chord{
	"ctrl+m": "enter", "kpenter": "enter", "ctrl+i": "tab", "ctrl+[": "esc", "shift+backspace": "backspace",
	"ctrl+/": "ctrl+_", "ctrl+-": "ctrl+_", "ctrl+shift+-": "ctrl+_", "ctrl+shift+_": "ctrl+_",
}

func action(e uv.MouseEvent) Action {
	_, moved := e.(uv.MouseMotionEvent)
	_, lifted := e.(uv.MouseReleaseEvent)
	switch button := e.Mouse().Button; {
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
