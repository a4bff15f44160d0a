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
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	maxString   = 16 << 10
	maxSequence = 512
	maxParam    = 65535

	esc = ansi.ESC
	del = ansi.DEL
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
	in    []byte
	held  []byte // the unfinished character or sequence
	token Token
	state state
	str   openString // valid in the states inString and inStringEscape
}

// Feed gives the scanner more input, once Next has returned nil.
func (s *Scanner) Feed(p []byte) { s.in = p }

// InString reports whether the tokens so far leave a terminal inside a string,
// where nothing else may be written.
func (s *Scanner) InString() bool { return s.str.streaming }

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
	t.Kind = kind
	t.Private = 0
	t.Intermediate = 0
	t.Final = final
	t.Raw = raw
	t.Data = nil
	t.Params = t.Params[:0]
	return t
}

func (s *Scanner) ground() *Token {
	if isControl(s.in[0]) {
		return s.control()
	}
	text := s.take(TextLength(s.in))
	if len(s.in) == 0 {
		text = s.holdUnfinishedRune(text)
	}
	if len(text) == 0 {
		return nil
	}
	return s.yield(Text, text, 0)
}

// holdUnfinishedRune returns text without a last character that is cut short. That
// character is held until the rest of it comes.
func (s *Scanner) holdUnfinishedRune(text []byte) []byte {
	start := len(text) - 1
	for start > max(0, len(text)-utf8.UTFMax) && !utf8.RuneStart(text[start]) {
		start--
	}
	if utf8.FullRune(text[start:]) {
		return text
	}
	s.held = append(s.held[:0], text[start:]...)
	s.state = inRune
	return text[:start]
}

func (s *Scanner) restOfRune() *Token {
	if !utf8.RuneStart(s.in[0]) {
		s.held = append(s.held, s.take(1)...)
		if !utf8.FullRune(s.held) {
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
		s.held = append(s.held[:0], esc)
		s.state = inEscape
		return nil
	case ansi.CAN, ansi.SUB:
		s.state = inGround
	}
	return s.yield(Control, raw, raw[0])
}

// sequence reads an escape sequence or a CSI, up to its final byte.
func (s *Scanner) sequence() *Token {
	isCSI := s.state == inCSI
	lowestFinal := byte('0')
	if isCSI {
		lowestFinal = '@'
	}
	n := 0
	for n < len(s.in) && s.in[n] >= ' ' && s.in[n] < lowestFinal {
		n++
	}
	body := s.take(n)
	room := max(0, maxSequence-len(s.held))
	s.held = append(s.held, body[:min(n, room)]...)

	switch {
	case len(s.in) == 0:
		return nil
	case isControl(s.in[0]):
		return s.control()
	case s.in[0] > del: // malformed, and the byte is read again as text
		s.state = inGround
		return nil
	}

	final := s.take(1)[0]
	s.held = append(s.held, final)
	s.state = inGround
	switch {
	case len(s.held) > maxSequence:
		return nil
	case isCSI:
		return s.parseCSI(final)
	}
	return s.escape(final)
}

func (s *Scanner) escape(final byte) *Token {
	if hasIntermediate := len(s.held) > 2; hasIntermediate {
		t := s.yield(Escape, s.held, final)
		t.Intermediate = s.held[1]
		return t
	}
	switch final {
	case '[':
		s.state = inCSI
		return nil
	case ']', 'P', '_', '^', 'X', 'k':
		s.state = inString
		s.str = openString{introducer: final}
		return nil
	}
	return s.yield(Escape, s.held, final)
}

// parseCSI returns nil if the held CSI is malformed.
func (s *Scanner) parseCSI(final byte) *Token {
	t := s.yield(CSI, s.held, final)
	body := s.held[2 : len(s.held)-1]
	if len(body) > 0 && body[0] >= '<' {
		t.Private = body[0]
		body = body[1:]
	}
	for len(body) > 0 && body[len(body)-1] < '0' {
		t.Intermediate = body[len(body)-1]
		body = body[:len(body)-1]
	}
	if len(body) == 0 {
		return t
	}

	var param Param
	for _, b := range body {
		switch {
		case isDigit(b):
			param.Value = appendDigit(param.Value, b)
		case b == ';' || b == ':':
			t.Params = append(t.Params, param)
			param = Param{Sub: b == ':'}
		default:
			return nil
		}
	}
	t.Params = append(t.Params, param)
	return t
}
