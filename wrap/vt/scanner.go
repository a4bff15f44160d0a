// Package vt splits a program's output into text and escape sequences.
//
// It follows ECMA-48 as the DEC VT500 parser reads it, with these departures:
//   - The stream is UTF-8, so bytes 0x80 to 0x9F are text, never C1 controls.
//   - BEL ends an OSC, as in xterm, and ESC k starts a string, as in screen.
//   - In tmux's passthrough DCS, only ST ends the string.
//   - A cancelled, malformed or overlong sequence yields no token.
//
// Tokens do not depend on where the input was split, except in how text and
// fragments are grouped. Memory is bounded whatever the input.
package vt

import (
	"bytes"
	"unicode/utf8"
)

const (
	maxString   = 16 << 10
	maxSequence = 512
	maxParam    = 65535

	bel = 0x07
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
)

type state uint8

const (
	inGround state = iota
	inRune
	inEscape
	inCSI
	inString
	inStringEscape
)

// A Scanner yields the tokens of one stream. Its zero value is ready to use.
type Scanner struct {
	in        []byte
	held      []byte // the unfinished character or sequence
	token     Token
	state     state
	opener    byte // of the current string
	streaming bool // part of the current string has been yielded
	tmux      bool // the current string is tmux's passthrough
}

// Feed gives the scanner more input, once Next has returned nil.
func (s *Scanner) Feed(p []byte) { s.in = p }

// InString reports whether the tokens so far leave a terminal inside a string,
// where nothing else may be written.
func (s *Scanner) InString() bool { return s.streaming }

// Rest returns the input that is left, if that does not start inside a sequence.
func (s *Scanner) Rest() []byte {
	if s.state != inGround {
		return nil
	}
	return s.in
}

// Skip passes over n bytes of the Rest, which end between two tokens.
func (s *Scanner) Skip(n int) { s.in = s.in[n:] }

// Next returns the next token, or nil when more input is needed.
func (s *Scanner) Next() *Token {
	for len(s.in) > 0 {
		var t *Token
		switch s.state {
		case inGround:
			t = s.ground()
		case inRune:
			t = s.restOfRune()
		case inEscape, inCSI:
			t = s.sequence()
		case inString:
			t = s.stringBody()
		case inStringEscape:
			t = s.stringEscape()
		}
		if t != nil {
			return t
		}
	}
	return nil
}

func (s *Scanner) take(n int) []byte {
	p := s.in[:n]
	s.in = s.in[n:]
	return p
}

func (s *Scanner) yield(kind Kind, raw []byte, final byte) *Token {
	t := &s.token
	t.Kind, t.Raw, t.Final = kind, raw, final
	t.Private, t.Intermediate, t.Data, t.Params = 0, 0, nil, t.Params[:0]
	return t
}

func (s *Scanner) ground() *Token {
	if b := s.in[0]; b < ' ' || b == del {
		return s.control()
	}
	n := TextLength(s.in)
	text := s.take(n)
	if len(s.in) == 0 {
		if cut := unfinishedRune(text); cut < n {
			s.held, s.state = append(s.held[:0], text[cut:]...), inRune
			text = text[:cut]
		}
	}
	if len(text) == 0 {
		return nil
	}
	return s.yield(Text, text, 0)
}

// unfinishedRune returns where p's last character starts if p cuts it short,
// and len(p) otherwise.
func unfinishedRune(p []byte) int {
	for i := len(p) - 1; i >= max(0, len(p)-utf8.UTFMax); i-- {
		if utf8.RuneStart(p[i]) {
			if !utf8.FullRune(p[i:]) {
				return i
			}
			break
		}
	}
	return len(p)
}

func (s *Scanner) restOfRune() *Token {
	if !utf8.RuneStart(s.in[0]) {
		if s.held = append(s.held, s.take(1)...); !utf8.FullRune(s.held) {
			return nil
		}
	}
	s.state = inGround
	return s.yield(Text, s.held, 0)
}

// control handles one C0 byte, which also takes effect inside a sequence.
func (s *Scanner) control() *Token {
	raw := s.take(1)
	switch raw[0] {
	case esc:
		s.held, s.state = append(s.held[:0], esc), inEscape
		return nil
	case can, sub:
		s.state = inGround
	}
	return s.yield(Control, raw, raw[0])
}

func (s *Scanner) sequence() *Token {
	firstFinal := byte('0')
	if s.state == inCSI {
		firstFinal = '@'
	}
	n := 0
	for n < len(s.in) && s.in[n] >= ' ' && s.in[n] < firstFinal {
		n++
	}
	s.held = append(s.held, s.take(n)[:min(n, max(0, maxSequence-len(s.held)))]...)
	switch {
	case len(s.in) == 0:
		return nil
	case s.in[0] < ' ' || s.in[0] == del:
		return s.control()
	case s.in[0] > del:
		s.state = inGround
		return nil
	}
	final, was := s.take(1)[0], s.state
	s.held, s.state = append(s.held, final), inGround
	switch {
	case len(s.held) > maxSequence:
		return nil
	case was == inCSI:
		return s.parseCSI(final)
	}
	return s.escape(final)
}

func (s *Scanner) escape(final byte) *Token {
	if len(s.held) == 2 {
		switch final {
		case '[':
			s.state = inCSI
			return nil
		case ']', 'P', '_', '^', 'X', 'k':
			s.state, s.opener, s.tmux = inString, final, false
			return nil
		}
	}
	t := s.yield(Escape, s.held, final)
	if len(s.held) > 2 {
		t.Intermediate = s.held[1]
	}
	return t
}

func (s *Scanner) parseCSI(final byte) *Token {
	t := s.yield(CSI, s.held, final)
	body := s.held[2 : len(s.held)-1]
	if len(body) > 0 && body[0] >= '<' {
		t.Private, body = body[0], body[1:]
	}
	for len(body) > 0 && body[len(body)-1] < '0' {
		t.Intermediate, body = body[len(body)-1], body[:len(body)-1]
	}
	if len(body) == 0 {
		return t
	}
	var p Param
	for _, b := range body {
		switch {
		case b >= '0' && b <= '9':
			p.Value = min(p.Value*10+int(b-'0'), maxParam)
		case b == ';' || b == ':':
			t.Params, p = append(t.Params, p), Param{Sub: b == ':'}
		default:
			return nil
		}
	}
	t.Params = append(t.Params, p)
	return t
}

func (s *Scanner) stringBody() *Token {
	n := 0
	for room := min(len(s.in), maxString-len(s.held)); n < room && !s.endsString(s.in[n]); {
		n++
	}
	s.held = append(s.held, s.take(n)...)
	s.tmux = s.tmux || !s.streaming && bytes.HasPrefix(s.held, []byte("\x1bPtmux;"))
	if len(s.held) >= maxString {
		raw := s.held
		s.held, s.streaming = s.held[:0], true
		return s.yield(Fragment, raw, 0)
	}
	if len(s.in) == 0 {
		return nil
	}
	switch b := s.take(1)[0]; b {
	case esc:
		s.state = inStringEscape
		return nil
	case bel:
		return s.endString("\a")
	default: // CAN or SUB
		if s.state = inGround; s.streaming {
			return s.endString(string(b))
		}
		return nil
	}
}

func (s *Scanner) endsString(b byte) bool {
	return b == esc || b == can || b == sub || b == bel && s.opener == ']'
}

func (s *Scanner) stringEscape() *Token {
	if s.in[0] == '\\' {
		s.take(1)
		return s.endString("\x1b\\")
	}
	if s.tmux {
		s.held, s.state = append(s.held, esc, s.take(1)[0]), inString
		return nil
	}
	// Any other escape ends the string too. Closing it with ST keeps the token
	// whole even if the sequence that follows is never passed on.
	t := s.endString("\x1b\\")
	s.held, s.state = []byte{esc}, inEscape
	return t
}

func (s *Scanner) endString(terminator string) *Token {
	body := len(s.held)
	s.held, s.state = append(s.held, terminator...), inGround
	if s.streaming {
		s.streaming = false
		return s.yield(Fragment, s.held, 0)
	}
	kind := String
	if s.opener == ']' {
		kind = OSC
	}
	t := s.yield(kind, s.held, s.opener)
	t.Data = s.held[2:body]
	return t
}
