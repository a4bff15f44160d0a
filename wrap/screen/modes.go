package screen

import (
	"fmt"
	"slices"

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
	BracketedPaste Mode = 2004
	Synchronized   Mode = 2026

	MouseDrags  Mode = 1002
	MouseMotion Mode = 1003
)

// tracked lists the modes that follow a child when the view changes. The first
// onByDefault of them are on in a new terminal.
var tracked = [...]Mode{
	Autowrap, CursorVisible, 1007,
	1, 5, 12, FocusReports, 1005, MouseSGR, 1015, MousePixels, BracketedPaste, Synchronized, 2027, 2031,
}

const onByDefault = 3

// Modes are the terminal's settings that outlast a child's text. The zero value
// describes a new terminal.
type Modes struct {
	flipped     uint32 // a bit for each of tracked that differs from its default
	Mouse       Mode   // the kinds of mouse tracking replace one another
	Insert      bool
	keypad      bool
	modifyKeys  int
	cursorShape int
}

// On reports whether a tracked mode is set.
func (m Modes) On(mode Mode) bool {
	i := slices.Index(tracked[:], mode)
	return mode == m.Mouse || i >= 0 && (m.flipped&(1<<i) != 0) != (i < onByDefault)
}

// Set turns a mode on or off.
func (m *Modes) Set(mode Mode, on bool) {
	if isMouse(mode) {
		if m.Mouse = 0; on {
			m.Mouse = mode
		}
	} else if i := slices.Index(tracked[:], mode); i >= 0 && m.On(mode) != on {
		m.flipped ^= 1 << i
	}
}

func isMouse(mode Mode) bool {
	return mode == 9 || mode == 1000 || mode == MouseDrags || mode == MouseMotion
}

// Apply notes any mode that t changes.
func (m *Modes) Apply(t *vt.Token) {
	if t.Kind == vt.Escape && t.Intermediate == 0 {
		switch t.Final {
		case '=', '>':
			m.keypad = t.Final == '='
		case 'c':
			*m = Modes{}
		}
	}
	if t.Kind != vt.CSI {
		return
	}
	switch f := t.Function(); f {
	case vt.DECSET, vt.DECRST:
		for _, p := range t.Params {
			m.Set(Mode(p.Value), f == vt.DECSET)
		}
	case vt.SM, vt.RM:
		if slices.Contains(t.Params, vt.Param{Value: 4}) {
			m.Insert = f == vt.SM
		}
	case vt.XTMODKEYS:
		if t.Param(0, 4) == 4 {
			m.modifyKeys = t.Param(1, 0)
		}
	case vt.XTMODOFF:
		if t.Param(0, 0) == 4 {
			m.modifyKeys = 0
		}
	case vt.DECSCUSR:
		m.cursorShape = t.Param(0, 0)
	case vt.DECSTR:
		m.Insert, m.keypad = false, false
		m.Set(CursorVisible, true)
		m.Set(1, false)
	default:
	}
}

// AppendChange appends what takes a terminal from m to want.
func (m Modes) AppendChange(out []byte, want Modes) []byte {
	if m == want {
		return out
	}
	pick := func(on bool, yes, no string) string {
		if on {
			return yes
		}
		return no
	}
	for _, mode := range tracked {
		if on := want.On(mode); on != m.On(mode) {
			out = fmt.Appendf(out, "\x1b[?%d%s", mode, pick(on, "h", "l"))
		}
	}
	if m.Mouse != want.Mouse && m.Mouse != 0 {
		// Some terminals track each kind apart, and children set several.
		out = append(out, "\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?9l"...)
	}
	if m.Mouse != want.Mouse && want.Mouse != 0 {
		out = fmt.Appendf(out, "\x1b[?%dh", want.Mouse)
	}
	if m.Insert != want.Insert {
		out = append(out, pick(want.Insert, "\x1b[4h", "\x1b[4l")...)
	}
	if m.keypad != want.keypad {
		out = append(out, pick(want.keypad, "\x1b=", "\x1b>")...)
	}
	if m.modifyKeys != want.modifyKeys {
		out = fmt.Appendf(out, "\x1b[>4;%dm", want.modifyKeys)
	}
	if m.cursorShape != want.cursorShape {
		out = fmt.Appendf(out, "\x1b[%d q", want.cursorShape)
	}
	return out
}

// A keyboardStack holds the kitty keyboard flags of one buffer.
type keyboardStack struct {
	base   int
	pushed []int
}

const maxPushed = 16

func (k *keyboardStack) current() *int {
	if len(k.pushed) == 0 {
		return &k.base
	}
	return &k.pushed[len(k.pushed)-1]
}

func (k *keyboardStack) apply(t *vt.Token) {
	switch flags := t.Param(0, 0); t.Function() {
	case vt.KittyPush:
		k.pushed = append(k.pushed[max(0, len(k.pushed)+1-maxPushed):], flags)
	case vt.KittyPop:
		k.pushed = k.pushed[:max(0, len(k.pushed)-t.Param(0, 1))]
	case vt.KittySet:
		switch current := k.current(); t.Param(1, 1) {
		case 1:
			*current = flags
		case 2:
			*current |= flags
		case 3:
			*current &^= flags
		}
	default:
	}
}

func (k *keyboardStack) appendPush(out []byte) []byte {
	if k.base != 0 {
		out = fmt.Appendf(out, "\x1b[=%du", k.base)
	}
	for _, flags := range k.pushed {
		out = fmt.Appendf(out, "\x1b[>%du", flags)
	}
	return out
}

func (k *keyboardStack) appendPop(out []byte) []byte {
	if len(k.pushed) > 0 {
		out = fmt.Appendf(out, "\x1b[<%du", len(k.pushed))
	}
	if k.base != 0 {
		out = append(out, "\x1b[=0u"...)
	}
	return out
}

// KeyboardFlags returns the kitty keyboard flags in force.
func (s *Screen) KeyboardFlags() int { return *s.buf.kitty.current() }

// ExtendedKeys reports whether the child has asked for kitty's keys or for modifyOtherKeys.
func (s *Screen) ExtendedKeys() bool { return s.KeyboardFlags() != 0 || s.modes.modifyKeys != 0 }

// ModeState answers DECRQM for a private mode: 1 if set, 2 if not, 0 if unknown.
func (s *Screen) ModeState(number int) int {
	mode := Mode(number)
	switch {
	case s.modes.On(mode) && mode != 0, number == 6 && s.cur.origin, IsAlternateMode(number) && s.Alternate():
		return 1
	case slices.Contains(tracked[:], mode), isMouse(mode), number == 6, IsAlternateMode(number):
		return 2
	}
	return 0
}
