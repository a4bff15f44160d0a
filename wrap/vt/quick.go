package vt

import (
	"encoding/binary"
	"math/bits"
)

// This file reads the commonest tokens in place, for callers that go round the scanner.

// TextLength returns how many bytes at the start of p are neither C0 nor DEL. It
// tests eight at a time.
func TextLength(p []byte) (n int) {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	for ; n < len(p)-7; n += 8 {
		word := binary.LittleEndian.Uint64(p[n : n+8])
		// Adding one wraps DEL round to C0, and the next sum reaches the high bit for all above.
		if found := ^((word&lows+ones)&lows + (0x7f-' ')*ones | word | lows); found != 0 {
			return n + bits.TrailingZeros64(found)/8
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
	if len(p) < 3 || p[0] != esc || p[1] != '[' {
		return 0
	}
	params, value := t.Params[:0], 0
	for i, b := range p[2:min(len(p), maxSequence)] {
		switch {
		case b-'0' <= 9:
			value = min(value*10+int(b-'0'), maxParam)
		case b == ';':
			params, value = append(params, Param{Value: value}), 0
		case b >= '@' && b < del:
			if i > 0 {
				params = append(params, Param{Value: value})
			}
			t.Params, t.Final = params, b
			return i + 3
		default:
			return 0
		}
	}
	return 0
}
