package keys

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lineup/internal/lib/lazyregexp"

	uv "github.com/charmbracelet/ultraviolet"
)

// The extended encodings, kitty's and modifyOtherKeys, report which key was pressed,
// where the legacy one reports the bytes that the key types. This file reads them so
// that a key has one name in all three.

var (
	// kittyReport is CSI code:shifted:base ; modifiers ; text u.
	kittyReport = lazyregexp.New(`^\x1b\[\d+(?::(\d*))?[\d:;]*u$`)
	// xtermReport is CSI 27 ; modifiers ; character ~.
	xtermReport = lazyregexp.New(`^\x1b\[27;\d+;\d+~$`)
	// kittyFunctionKey matches where kitty departs from the legacy form of a function
	// key: an event type, a lock among the modifiers (65 or more), or F1, F2 and F4 as CSI.
	kittyFunctionKey = lazyregexp.New(`:|;(6[5-9]|[7-9]\d|\d{3})\D$|\[[PQS]$`)
)

const locks = uv.ModCapsLock | uv.ModNumLock | uv.ModScrollLock

// normalize evens out how terminals describe a key. In its result, Code is the key
// without Shift, ShiftedCode is what it types with Shift, and BaseCode is the key in
// that place on a US keyboard. The last two are zero if unknown.
func normalize(key uv.Key, raw string) uv.Key {
	key.Mod &^= locks
	if report := kittyReport.FindStringSubmatch(raw); report != nil {
		// The decoder overwrites the shifted code with the base code.
		shifted, _ := strconv.ParseInt(report[1], 10, 32) // zero if it is left out
		key.ShiftedCode = rune(shifted)
		if key.Mod == uv.ModShift && unicode.IsPrint(key.ShiftedCode) {
			key.Text = string(key.ShiftedCode)
		}
	}
	if xtermReport.MatchString(raw) && key.Mod.Contains(uv.ModShift) {
		key.ShiftedCode = key.Code
	}
	if key.Mod&^uv.ModShift != 0 {
		key.Code = unicode.ToLower(key.Code)
	}
	if twin, ok := keypad[key.Code]; ok {
		key.Code = twin
	}
	if key.BaseCode == 0 && key.Mod.Contains(uv.ModCtrl) {
		key.BaseCode = latinKey(key.Code)
	}
	return key
}

// keypad maps each key of the keypad to its twin on the main keyboard.
var keypad = map[rune]rune{
	uv.KeyKp0: '0', uv.KeyKp1: '1', uv.KeyKp2: '2', uv.KeyKp3: '3', uv.KeyKp4: '4',
	uv.KeyKp5: '5', uv.KeyKp6: '6', uv.KeyKp7: '7', uv.KeyKp8: '8', uv.KeyKp9: '9',
	uv.KeyKpPlus: '+', uv.KeyKpMinus: '-', uv.KeyKpMultiply: '*', uv.KeyKpDivide: '/',
	uv.KeyKpEqual: '=', uv.KeyKpDecimal: '.', uv.KeyKpComma: ',', uv.KeyKpSep: ',',
	uv.KeyKpUp: uv.KeyUp, uv.KeyKpDown: uv.KeyDown, uv.KeyKpLeft: uv.KeyLeft, uv.KeyKpRight: uv.KeyRight,
	uv.KeyKpPgUp: uv.KeyPgUp, uv.KeyKpPgDown: uv.KeyPgDown, uv.KeyKpHome: uv.KeyHome, uv.KeyKpEnd: uv.KeyEnd,
	uv.KeyKpInsert: uv.KeyInsert, uv.KeyKpDelete: uv.KeyDelete, uv.KeyKpBegin: uv.KeyBegin,
	uv.KeyKpEnter: uv.KeyEnter,
}

// The letter keys of a US keyboard, and the same keys in other scripts' standard layouts.
const (
	latinKeys    = "qwertyuiop[]asdfghjklzxcvbnm"
	cyrillicKeys = "йцукенгшщзхъфывапролдячсмить"
	greekKeys    = ";ςερτυθιοπ[]ασδφγηξκλζχψωβνμ"
	hebrewKeys   = "/'קראטוןםפ][שדגכעיחלךזסבהנמצ"
)

// latinKey returns the US key in the place of a letter from another script, or zero.
// It is for terminals that do not report this themselves.
func latinKey(letter rune) rune {
	if letter <= unicode.MaxASCII {
		return 0
	}
	for _, layout := range []string{cyrillicKeys, greekKeys, hebrewKeys} {
		if i := slices.Index([]rune(layout), letter); i >= 0 {
			return rune(latinKeys[i])
		}
	}
	return 0
}

// chordOf names a normalized key.
func chordOf(key uv.Key) Chord {
	// The legacy encoding has Alt-> and Ctrl-^, not Alt-Shift-. and Ctrl-Shift-6.
	symbol := key.ShiftedCode
	isSymbol := unicode.IsPrint(symbol) && !unicode.IsLetter(symbol) && symbol != ' '
	_, isControl := controlByte(symbol)
	if isSymbol && (isControl || !key.Mod.Contains(uv.ModCtrl)) {
		key = uv.Key{Code: symbol, Mod: key.Mod &^ uv.ModShift}
	}
	return canonical(Chord(key.Keystroke()))
}

// canonical gives one name to keys that only the extended encodings tell apart.
func canonical(chord Chord) Chord {
	if same, ok := sameInLegacy[chord]; ok {
		return same
	}
	return chord
}

var sameInLegacy = map[Chord]Chord{
	"shift+backspace": "backspace",

	"ctrl+m": "enter",
	"ctrl+i": "tab",
	"ctrl+2": "ctrl+space", "ctrl+@": "ctrl+space", "ctrl+shift+2": "ctrl+space",
	"ctrl+3": "esc", "ctrl+[": "esc",
	"ctrl+4": `ctrl+\`, "ctrl+|": `ctrl+\`,
	"ctrl+5": "ctrl+]",
	"ctrl+6": "ctrl+^", "ctrl+~": "ctrl+^", "ctrl+shift+6": "ctrl+^",
	"ctrl+7": "ctrl+_", "ctrl+/": "ctrl+_", "ctrl+-": "ctrl+_", "ctrl+shift+-": "ctrl+_", "ctrl+shift+_": "ctrl+_",
	"ctrl+8": "backspace", "ctrl+?": "backspace",
}

// Legacy returns the bytes that a plain terminal would have sent for k, for a program
// that has not asked for an extended encoding. Input that is not in one is returned as
// it came. A key that a plain terminal cannot send, or a release, gives nothing.
//
// Modifiers that the legacy encoding cannot carry are lost: Shift-Enter and Ctrl-Enter
// both become a plain Enter.
func (k Key) Legacy() string {
	switch {
	case k.Kind == Release:
		return ""
	case !strings.HasPrefix(k.Raw, csi):
		return k.Raw
	case k.Kind == Text:
		return k.Text
	case k.Kind != Press:
		return k.Raw
	}
	press, ok := decodeEvent(k.Raw).(uv.KeyPressEvent)
	if !ok {
		return k.Raw
	}
	key := uv.Key(press)
	extended := kittyReport.MatchString(k.Raw) || xtermReport.MatchString(k.Raw)
	if form, ok := functionKeys[key.Code]; ok && (extended || kittyFunctionKey.MatchString(k.Raw)) {
		return form.encode(key.Mod)
	}
	if !extended {
		return k.Raw
	}
	return legacyCharacter(key)
}

// legacyCharacter encodes a key that a plain terminal sends as one character, after
// an Esc if Alt is held.
func legacyCharacter(key uv.Key) string {
	if key.Mod&(uv.ModSuper|uv.ModHyper) != 0 || key.Code > unicode.MaxRune {
		return ""
	}
	var out strings.Builder
	if key.Mod&(uv.ModAlt|uv.ModMeta) != 0 {
		out.WriteByte(esc)
	}
	shift := key.Mod.Contains(uv.ModShift)
	if shift && key.Code == uv.KeyTab {
		return out.String() + csi + "Z"
	}

	character := key.Code
	switch {
	case shift && key.ShiftedCode != 0:
		character = key.ShiftedCode
	case shift:
		character = unicode.ToUpper(character)
	}
	if key.Mod.Contains(uv.ModCtrl) {
		character = withCtrl(character, key.BaseCode)
	}
	out.WriteRune(character)
	return out.String()
}

// withCtrl returns what a character becomes while Ctrl is held. One from another
// script acts as base, the US key in its place.
func withCtrl(character, base rune) rune {
	key := character
	if key > unicode.MaxASCII && base != 0 {
		key = base
	}
	if control, ok := controlByte(key); ok {
		return control
	}
	return character
}

// controlByte returns the control character that Ctrl makes of a key, if it has one.
func controlByte(key rune) (control rune, ok bool) {
	switch {
	case key == ' ', key == '2':
		return 0, true
	case key >= '3' && key <= '7':
		return esc + key - '3', true
	case key == '8', key == '?':
		return del, true
	case key == '/', key == '-':
		return 0x1f, true
	case key == del:
		return '\b', true
	case key >= '@' && key <= '~':
		return key & 0x1f, true
	}
	return 0, false
}

// A functionKey is the legacy form of a key that types no character.
type functionKey struct {
	number int
	final  byte
}

var functionKeys = map[rune]functionKey{
	uv.KeyUp: {1, 'A'}, uv.KeyDown: {1, 'B'}, uv.KeyRight: {1, 'C'}, uv.KeyLeft: {1, 'D'},
	uv.KeyBegin: {1, 'E'}, uv.KeyEnd: {1, 'F'}, uv.KeyHome: {1, 'H'},
	uv.KeyInsert: {2, '~'}, uv.KeyDelete: {3, '~'}, uv.KeyPgUp: {5, '~'}, uv.KeyPgDown: {6, '~'},
	uv.KeyF1: {1, 'P'}, uv.KeyF2: {1, 'Q'}, uv.KeyF3: {1, 'R'}, uv.KeyF4: {1, 'S'},
	uv.KeyF5: {15, '~'}, uv.KeyF6: {17, '~'}, uv.KeyF7: {18, '~'}, uv.KeyF8: {19, '~'},
	uv.KeyF9: {20, '~'}, uv.KeyF10: {21, '~'}, uv.KeyF11: {23, '~'}, uv.KeyF12: {24, '~'},
}

func (f functionKey) encode(mod uv.KeyMod) string {
	number := strconv.Itoa(f.number)
	final := string(f.final)
	mod &= uv.ModShift | uv.ModAlt | uv.ModCtrl // these have the values that xterm gives them
	switch {
	case mod != 0:
		return csi + number + ";" + strconv.Itoa(1+int(mod)) + final
	case f.final == '~':
		return csi + number + final
	case f.final >= 'P':
		return ss3 + final
	}
	return csi + final
}
