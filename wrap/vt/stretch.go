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
	var s Stretch
	for range few {
		text := TextLength(p[s.Length:])
		s.Length += text
		s.Text += text

		sequence := sgrLength(p[s.Length:])
		if sequence == 0 {
			return s
		}
		s.Length += sequence
		s.Plain = s.Length
	}
	return s.extend(p)
}

// sgrLength returns the length of the SGR sequence at the start of p, or 0.
func sgrLength(p []byte) int {
	if !startsCSI(p) {
		return 0
	}
	for i, b := range p[2:] {
		if isDigit(b) || b == ';' {
			continue
		}
		if b == 'm' {
			return i + 3
		}
		break
	}
	return 0
}

// A row of many colours changes between text and sequences too often for a processor to
// predict, so it is read by a state machine with no branches (a "shift DFA"). Each phase
// is a bit offset. A byte's entry in transitions has, at that offset, the six bits of the
// phase that follows.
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
	current := afterSGR
	for s.Length < len(p)-7 {
		in := p[s.Length : s.Length+8]
		next, text := current.step(in[0], 0)
		next, text = next.step(in[1], text)
		next, text = next.step(in[2], text)
		next, text = next.step(in[3], text)
		next, text = next.step(in[4], text)
		next, text = next.step(in[5], text)
		next, text = next.step(in[6], text)
		next, text = next.step(in[7], text)
		if next&phaseMask == stopped {
			break
		}
		current = next
		s.Length += 8
		s.Text += text
		if text < 8 {
			s.Plain = s.Length
		}
	}
	for s.Length < len(p) {
		next, text := current.step(p[s.Length], s.Text)
		if next&phaseMask == stopped {
			break
		}
		current = next
		s.Length++
		s.Text = text
		if current&phaseMask == afterSGR {
			s.Plain = s.Length
		}
	}

	// A sequence that did not end as an SGR is not part of the stretch.
	if last := current & phaseMask; last == afterEsc || last == inParams {
		s.Length = bytes.LastIndexByte(p[:s.Length], esc)
	}
	s.Plain = min(s.Plain, s.Length)
	return s
}

// step returns the phase after b, and the count of text with b added if it is text. It
// leaves the higher bits in the phase, as clearing them would double its time.
func (p phase) step(b byte, text int) (phase, int) {
	p = transitions[b] >> (p & phaseMask)
	return p, text + int(p&1)
}
