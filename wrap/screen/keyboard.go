package screen

import (
	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/vt"
)

// KeyboardFlags returns the kitty keyboard flags in force.
func (s *Screen) KeyboardFlags() int { return *s.buf.kitty.current() }

// ExtendedKeys reports whether the child has asked for kitty's keys or for modifyOtherKeys.
func (s *Screen) ExtendedKeys() bool { return s.KeyboardFlags() != 0 || s.modes.modifyKeys != 0 }

// A keyboardStack holds the kitty keyboard flags of one buffer.
type keyboardStack struct {
	base   int // in force while nothing is pushed
	pushed []int
}

const maxPushed = 16

// The ways in which CSI = u changes the flags.
const (
	replaceFlags = 1
	addFlags     = 2
	removeFlags  = 3
)

func (k *keyboardStack) current() *int {
	if len(k.pushed) == 0 {
		return &k.base
	}
	return &k.pushed[len(k.pushed)-1]
}

func (k *keyboardStack) apply(t *vt.Token) {
	switch t.Function() {
	case vt.KittyPush:
		if len(k.pushed) == maxPushed {
			k.pushed = k.pushed[1:]
		}
		k.pushed = append(k.pushed, t.Param(0, 0))
	case vt.KittyPop:
		left := max(0, len(k.pushed)-t.Param(0, 1))
		k.pushed = k.pushed[:left]
	case vt.KittySet:
		k.set(t.Param(0, 0), t.Param(1, replaceFlags))
	default:
	}
}

func (k *keyboardStack) set(flags, how int) {
	current := k.current()
	switch how {
	case replaceFlags:
		*current = flags
	case addFlags:
		*current |= flags
	case removeFlags:
		*current &^= flags
	}
}

// appendPush appends what gives a terminal this stack.
func (k *keyboardStack) appendPush(out []byte) []byte {
	if k.base != 0 {
		out = append(out, ansi.KittyKeyboard(k.base, replaceFlags)...)
	}
	for _, flags := range k.pushed {
		out = append(out, ansi.PushKittyKeyboard(flags)...)
	}
	return out
}

// appendPop undoes appendPush.
func (k *keyboardStack) appendPop(out []byte) []byte {
	if len(k.pushed) > 0 {
		out = append(out, ansi.PopKittyKeyboard(len(k.pushed))...)
	}
	if k.base != 0 {
		out = append(out, ansi.KittyKeyboard(0, replaceFlags)...)
	}
	return out
}
