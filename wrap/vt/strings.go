package vt

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"
)

// This file scans the sequences that carry a string: OSC, DCS, APC, PM and SOS.

const (
	// ST is the string terminator.
	ST = "\x1b\\"

	tmuxPassthrough = "\x1bPtmux;"
)

// An openString describes the string that the scanner is inside.
type openString struct {
	introducer byte // the byte after its ESC
	streaming  bool // it is too long to hold, and a Fragment of it has been yielded
	tmux       bool // it is tmux's passthrough
}

// endsAt reports whether b may end the string.
func (o openString) endsAt(b byte) bool {
	if b == ansi.BEL {
		return o.introducer == ']'
	}
	return b == esc || b == ansi.CAN || b == ansi.SUB
}

func (s *Scanner) stringBody() *Token {
	room := min(len(s.in), maxString-len(s.held))
	n := 0
	for n < room && !s.str.endsAt(s.in[n]) {
		n++
	}
	s.held = append(s.held, s.take(n)...)
	if !s.str.streaming && bytes.HasPrefix(s.held, []byte(tmuxPassthrough)) {
		s.str.tmux = true
	}
	if len(s.held) >= maxString {
		return s.fragment()
	}
	if len(s.in) == 0 {
		return nil
	}

	end := s.take(1)[0]
	switch {
	case end == esc:
		s.state = inStringEscape
		return nil
	case end == ansi.BEL, s.str.streaming:
		return s.endString(string(end))
	}
	s.state = inGround // cancelled before any of it was passed on
	return nil
}

func (s *Scanner) fragment() *Token {
	raw := s.held
	s.held = s.held[:0]
	s.str.streaming = true
	return s.yield(Fragment, raw, 0)
}

// stringEscape reads the byte after an ESC inside a string.
func (s *Scanner) stringEscape() *Token {
	if s.in[0] == '\\' {
		s.take(1)
		return s.endString(ST)
	}
	if s.str.tmux {
		s.held = append(s.held, esc, s.take(1)[0])
		s.state = inString
		return nil
	}
	// Any other escape ends the string too. Closing it with ST keeps the token
	// whole even if the sequence that follows is never passed on.
	t := s.endString(ST)
	s.held = []byte{esc} // a new slice, as the token has the old one
	s.state = inEscape
	return t
}

func (s *Scanner) endString(terminator string) *Token {
	bodyEnd := len(s.held)
	s.held = append(s.held, terminator...)
	s.state = inGround
	if s.str.streaming {
		s.str.streaming = false
		return s.yield(Fragment, s.held, 0)
	}
	kind := String
	if s.str.introducer == ']' {
		kind = OSC
	}
	t := s.yield(kind, s.held, s.str.introducer)
	t.Data = s.held[2:bodyEnd]
	return t
}
