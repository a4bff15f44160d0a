package screen

import (
	"slices"

	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/vt"
)

// A Mode is a DEC private mode, by number.
type Mode int

// The modes that lineup acts on.
const (
	Autowrap       Mode = 7
	CursorVisible  Mode = 25
	FocusReports   Mode = 1004
	MouseSGR       Mode = 1006
	MousePixels    Mode = 1016
	SavedCursor    Mode = 1048 // setting it saves the cursor, and resetting it restores that
	BracketedPaste Mode = 2004
	Synchronized   Mode = 2026

	MouseDrags  Mode = 1002
	MouseMotion Mode = 1003
)

// The modes that lineup only keeps track of.
const (
	cursorKeys            Mode = 1
	reverseVideo          Mode = 5
	origin                Mode = 6
	mouseX10              Mode = 9
	cursorBlinks          Mode = 12
	alternateOld          Mode = 47
	mouseClicks           Mode = 1000
	mouseUTF8             Mode = 1005
	alternateScroll       Mode = 1007
	mouseURXVT            Mode = 1015
	alternate             Mode = 1047
	alternateSavingCursor Mode = 1049
	graphemeClusters      Mode = 2027
	themeReports          Mode = 2031
)

// tracked lists the modes that follow a child when the view changes. The first
// onByDefault of them are on in a new terminal.
var tracked = [...]Mode{
	Autowrap, CursorVisible, alternateScroll,
	cursorKeys, reverseVideo, cursorBlinks, FocusReports, mouseUTF8, MouseSGR, mouseURXVT, MousePixels,
	BracketedPaste, Synchronized, graphemeClusters, themeReports,
}

const onByDefault = 3

// mouseModes lists the kinds of mouse tracking, which replace one another.
var mouseModes = [...]Mode{MouseMotion, MouseDrags, mouseClicks, mouseX10}

func isMouse(mode Mode) bool { return slices.Contains(mouseModes[:], mode) }

// IsAlternateMode reports whether a private mode switches between the screens.
func IsAlternateMode(number int) bool {
	mode := Mode(number)
	return mode == alternateSavingCursor || mode == alternate || mode == alternateOld
}

// modifyOtherKeys is the number of that resource in XTMODKEYS.
const modifyOtherKeys = 4

// Modes are the terminal's settings that outlast a child's text. The zero value
// describes a new terminal.
type Modes struct {
	flipped     uint32 // a bit for each of tracked that differs from its default
	Mouse       Mode   // one of mouseModes, or zero
	Insert      bool
	keypad      bool
	modifyKeys  int
	cursorShape int
}

// On reports whether a tracked mode is set.
func (m Modes) On(mode Mode) bool {
	i := slices.Index(tracked[:], mode)
	if i < 0 {
		return m.Mouse != 0 && mode == m.Mouse
	}
	byDefault := i < onByDefault
	flipped := m.flipped&(1<<i) != 0
	return byDefault != flipped
}

// Set turns a mode on or off.
func (m *Modes) Set(mode Mode, on bool) {
	i := slices.Index(tracked[:], mode)
	switch {
	case i >= 0 && m.On(mode) != on:
		m.flipped ^= 1 << i
	case isMouse(mode) && on:
		m.Mouse = mode
	case isMouse(mode):
		m.Mouse = 0
	}
}

// Apply notes any mode that t changes.
func (m *Modes) Apply(t *vt.Token) {
	switch {
	case t.Kind == vt.CSI:
		m.applyCSI(t)
	case t.Kind == vt.Escape && t.Intermediate == 0:
		m.applyEscape(t.Final)
	}
}

func (m *Modes) applyEscape(final byte) {
	switch final {
	case '=': // DECKPAM
		m.keypad = true
	case '>': // DECKPNM
		m.keypad = false
	case 'c': // RIS
		*m = Modes{}
	}
}

func (m *Modes) applyCSI(t *vt.Token) {
	switch function := t.Function(); function {
	case vt.DECSET, vt.DECRST:
		for _, p := range t.Params {
			m.Set(Mode(p.Value), function == vt.DECSET)
		}
	case vt.SM, vt.RM:
		if slices.Contains(t.Params, vt.Param{Value: int(ansi.ModeInsertReplace)}) {
			m.Insert = function == vt.SM
		}
	case vt.XTMODKEYS:
		if t.Param(0, modifyOtherKeys) == modifyOtherKeys {
			m.modifyKeys = t.Param(1, 0)
		}
	case vt.XTMODOFF:
		if t.Param(0, 0) == modifyOtherKeys {
			m.modifyKeys = 0
		}
	case vt.DECSCUSR:
		m.cursorShape = t.Param(0, 0)
	case vt.DECSTR:
		m.Insert = false
		m.keypad = false
		m.Set(CursorVisible, true)
		m.Set(cursorKeys, false)
	default:
	}
}

// AppendChange appends what takes a terminal from m to want.
func (m Modes) AppendChange(out []byte, want Modes) []byte {
	if m == want {
		return out
	}
	for _, mode := range tracked {
		if on := want.On(mode); on != m.On(mode) {
			out = appendMode(out, ansi.DECMode(mode), on)
		}
	}
	if m.Mouse != want.Mouse {
		out = appendMouseChange(out, m.Mouse, want.Mouse)
	}
	if m.Insert != want.Insert {
		out = appendMode(out, ansi.ModeInsertReplace, want.Insert)
	}
	if want.keypad && !m.keypad {
		out = append(out, ansi.KeypadApplicationMode...)
	}
	if m.keypad && !want.keypad {
		out = append(out, ansi.KeypadNumericMode...)
	}
	if m.modifyKeys != want.modifyKeys {
		out = append(out, ansi.SetKeyModifierOptions(modifyOtherKeys, want.modifyKeys)...)
	}
	if m.cursorShape != want.cursorShape {
		out = append(out, ansi.SetCursorStyle(want.cursorShape)...)
	}
	return out
}

func appendMode(out []byte, mode ansi.Mode, on bool) []byte {
	if on {
		return append(out, ansi.SetMode(mode)...)
	}
	return append(out, ansi.ResetMode(mode)...)
}

func appendMouseChange(out []byte, from, to Mode) []byte {
	if from != 0 {
		// Some terminals track each kind apart, and children set several.
		for _, mode := range mouseModes {
			out = appendMode(out, ansi.DECMode(mode), false)
		}
	}
	if to != 0 {
		out = appendMode(out, ansi.DECMode(to), true)
	}
	return out
}

// ModeState answers DECRQM for a private mode: 1 if set, 2 if not, 0 if unknown.
func (s *Screen) ModeState(number int) int {
	var on bool
	switch mode := Mode(number); {
	case mode == origin:
		on = s.cur.origin
	case IsAlternateMode(number):
		on = s.Alternate()
	case isMouse(mode), slices.Contains(tracked[:], mode):
		on = s.modes.On(mode)
	default:
		return int(ansi.ModeNotRecognized)
	}
	if on {
		return int(ansi.ModeSet)
	}
	return int(ansi.ModeReset)
}
