package vt

import "bytes"

// A Stretch measures some text and the SGR sequences in it, which have only numbers.
type Stretch struct {
	Length int
	// Text is how many of the bytes are text.
	Text int
	// Plain is where text alone remains. It may be a few bytes past the last sequence.
	Plain int
}

// ReadStretch measures the longest stretch at the start of p. It does not look further
// than the longest sequence that the scanner reads.
func ReadStretch(p []byte) Stretch {
	const few = 4 // sequences, which is all that most rows have
	p = p[:min(len(p), maxSequence)]
	n, text, plain := 0, 0, 0
	for range few {
		size := TextLength(p[n:])
		n, text = n+size, text+size
		if size = sgrLength(p[n:]); size == 0 {
			return Stretch{n, text, plain}
		}
		n += size
		plain = n
	}
	return Stretch{n, text, plain}.extend(p)
}

// sgrLength returns the length of the sequence at the start of p, or 0.
func sgrLength(p []byte) int {
	if len(p) < 3 || p[0] != esc || p[1] != '[' {
		return 0
	}
	for i, b := range p[2:] {
		if b-'0' > 9 && b != ';' {
			if b == 'm' {
				return i + 3
			}
			break
		}
	}
	return 0
}

// A row of many colours changes between text and sequences too often for a processor to
// predict, so it is read by a machine with no branches. A phase is a number of bits:
// shifting a byte's entry in transitions by that many leaves the next phase in the low six.
type phase uint64

const (
	stopped  phase = 0
	inText   phase = 7 // the only odd one, so that adding low bits counts text
	afterSGR phase = 14
	afterEsc phase = 20
	inParams phase = 26

	phaseMask = 1<<6 - 1
)

var transitions = func() (table [256]phase) {
	for b := ' '; b <= 0xff; b++ {
		table[b] = inText<<inText | inText<<afterSGR
	}
	table[del] = stopped
	table[esc] = afterEsc<<inText | afterEsc<<afterSGR
	table['['] |= inParams << afterEsc
	for _, b := range "0123456789;" {
		table[b] |= inParams << inParams
	}
	table['m'] |= afterSGR << inParams
	return table
}()

// extend runs the machine on from the end of s: eight bytes at a time, and then by ones.
func (s Stretch) extend(p []byte) Stretch {
	now, n, text, plain := afterSGR, s.Length, s.Text, s.Plain
	for n < len(p)-7 {
		after, count, in := now, 0, p[n:n+8]
		after, count = after.next(in[0], count)
		after, count = after.next(in[1], count)
		after, count = after.next(in[2], count)
		after, count = after.next(in[3], count)
		after, count = after.next(in[4], count)
		after, count = after.next(in[5], count)
		after, count = after.next(in[6], count)
		after, count = after.next(in[7], count)
		if after&phaseMask == stopped {
			break
		}
		if n += 8; count < 8 {
			plain = n
		}
		now, text = after, text+count
	}
	for ; n < len(p); n++ {
		after, count := now.next(p[n], text)
		if after&phaseMask == stopped {
			break
		}
		if now, text = after, count; now&phaseMask == afterSGR {
			plain = n + 1
		}
	}
	if now&phaseMask >= afterEsc {
		n = bytes.LastIndexByte(p[:n], esc)
	}
	return Stretch{n, text, min(plain, n)}
}

// next takes a byte, and adds one to text if it is that. It leaves the higher bits in
// the phase, as clearing them would double its time.
func (p phase) next(b byte, text int) (phase, int) {
	p = transitions[b] >> (p & phaseMask)
	return p, text + int(p&1)
}
