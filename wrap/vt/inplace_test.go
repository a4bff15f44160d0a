package vt

import (
	"bytes"
	"testing"
)

func TestTextEndsAtAnyControlAndNothingElse(t *testing.T) {
	for _, around := range []byte{' ', '~', 0x80, 0xff} {
		for b := range 256 {
			for at := range 11 {
				p := bytes.Repeat([]byte{around}, 11)
				want := len(p)
				p[at] = byte(b)
				if b < ' ' || b == del {
					want = at
				}
				if got := TextLength(p); got != want {
					t.Fatalf("%q: %d", p, got)
				}
			}
		}
	}
}
