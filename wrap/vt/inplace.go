package vt

import (
	"encoding/binary"
	"math/bits"
)

// This file reads the commonest tokens in place, for callers that bypass the scanner.

func isControl(b byte) bool { return b < ' ' || b == del }

func isDigit(b byte) bool { return b-'0' <= 9 }

func appendDigit(value int, digit byte) int { return min(value*10+int(digit-'0'), maxParam) }

// startsCSI reports whether p has the introducer of a CSI and at least one more byte.
func startsCSI(p []byte) bool { return len(p) > 2 && p[0] == esc && p[1] == '[' }

// TextLength returns how many bytes at the start of p are neither C0 nor DEL. It
// tests eight at a time.
func TextLength(p []byte) (n int) {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for ; n < len(p)-7; n += 8 {
		word := binary.LittleEndian.Uint64(p[n : n+8])
		// Adding one wraps DEL round to zero, next to the other controls. The second sum
		// sets the high bit of every other ASCII byte. This is one expression so that the
		// function stays small enough to be inlined.
		controls := ^((word&lows+ones)&lows + (0x7f-' ')*ones | word | lows)
		if controls != 0 {
			return n + bits.TrailingZeros64(controls)/8
		}
	}
	for n < len(p) && p[n] >= ' ' && p[n] != del {
		n++
	}
	return n
}

// ReadSimple reads the parameters and the final byte of a CSI at the start of p, if it
// is all there and has only numbers, as nearly all do. It returns its length, or 0.
func (t *Token) ReadSimple(p []byte) int {
	if !startsCSI(p) {
		return 0
	}
	params := t.Params[:0]
	value := 0
	for i, b := range p[2:min(len(p), maxSequence)] {
		switch {
		case isDigit(b):
			value = appendDigit(value, b)
		case b == ';':
			params = append(params, Param{Value: value})
			value = 0
		case b >= '@' && b < del:
			if i > 0 {
				params = append(params, Param{Value: value})
			}
			t.Params = params
			t.Final = b
			return i + 3
		default:
			return 0
		}
	}
	return 0
}
