// Package keys turns the terminal's bytes into keys, pastes, mouse reports and
// replies, in the legacy, kitty and modifyOtherKeys encodings. Every byte ends
// up in the Raw of exactly one Key, so input can be passed on unchanged.
package keys

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"

	"lineup/internal/lib/deadline"
)

// The brackets around a paste.
const (
	PasteStart = "\x1b[200~"
	PasteEnd   = "\x1b[201~"
)

const (
	// An Esc, or Alt with a key such as [, may also be the start of a sequence.
	escapeWait = 25 * time.Millisecond
	// A sequence that has clearly begun may be held up by a slow link.
	sequenceWait = time.Second
	// The rest of a paste must not be taken for keys, so it gets longest.
	pasteWait = 10 * time.Second

	esc = 0x1b
)

// A Reader frames and decodes input. Its zero value is ready to use.
type Reader struct {
	held     []byte
	searched int // how much of a held paste is known to hold no end
	at       time.Time
}

// Feed returns the keys that p completes.
func (r *Reader) Feed(p []byte, now time.Time) []Key {
	r.held, r.at = append(r.held, p...), now
	var out []Key
	for len(r.held) > 0 {
		n := r.frame(r.held)
		if n == 0 {
			break
		}
		out = append(out, r.take(n))
	}
	return out
}

// Expire returns the held bytes as a key, once no more of it can be expected.
func (r *Reader) Expire(clock *deadline.Clock) []Key {
	wait := sequenceWait
	switch {
	case len(r.held) == 0:
		return nil
	case bytes.HasPrefix(r.held, []byte(PasteStart)):
		wait = pasteWait
	case r.held[0] == esc && len(r.held) <= 2:
		wait = escapeWait
	}
	if !clock.Over(r.at, wait) {
		return nil
	}
	if string(r.held) == "\x1b\x1b" {
		return []Key{r.take(1), r.take(1)}
	}
	return []Key{r.take(len(r.held))}
}

func (r *Reader) take(n int) Key {
	k := classify(string(r.held[:n]))
	k.At, r.held, r.searched = r.at, r.held[n:], 0
	if len(r.held) == 0 {
		r.held = nil
	}
	return k
}

// frame returns the length of the first key in p, or 0 if it is unfinished.
func (r *Reader) frame(p []byte) int {
	switch {
	case p[0] != esc:
		return frameRune(p)
	case len(p) == 1:
		return 0
	case bytes.HasPrefix(p, []byte(PasteStart)):
		if i := bytes.Index(p[r.searched:], []byte(PasteEnd)); i >= 0 {
			return r.searched + i + len(PasteEnd)
		}
		r.searched = len(p) - len(PasteEnd)
		return 0
	case p[1] == esc:
		return frameDoubleEscape(p)
	case p[1] == '[' || p[1] == 'O':
		return frameCSI(p)
	case p[1] == ']' || p[1] == 'P' || p[1] == '_':
		return frameString(p)
	}
	if n := frameRune(p[1:]); n > 0 {
		return 1 + n
	}
	return 0
}

func frameRune(p []byte) int {
	if !utf8.FullRune(p) {
		return 0
	}
	_, n := utf8.DecodeRune(p)
	return n
}

// frameDoubleEscape tells Alt with an arrow, as macOS terminals send it, from
// an Esc that is followed by something else.
func frameDoubleEscape(p []byte) int {
	switch {
	case len(p) == 2, len(p) == 3 && p[2] == '[':
		return 0
	case p[2] == '[' && (p[3] == 'C' || p[3] == 'D'):
		return 4
	}
	return 1
}

func frameCSI(p []byte) int {
	const legacyMouse, legacyMouseLength = "\x1b[M", 6
	if bytes.HasPrefix(p, []byte(legacyMouse)) {
		if len(p) < legacyMouseLength {
			return 0
		}
		return legacyMouseLength
	}
	for i := 2; i < len(p); i++ {
		if p[i] < ' ' || p[i] > '~' {
			return i
		}
		if p[i] >= '@' {
			return i + 1
		}
	}
	return 0
}

// frameString frames a reply such as a colour. The same two bytes are Alt with
// a key, unless they go on as some terminal's reply does.
func frameString(p []byte) int {
	if len(p) == 2 {
		return 0
	}
	if !strings.ContainsRune("0123456789>!G", rune(p[2])) {
		return 2
	}
	for i := 3; i < len(p); i++ {
		if p[i] == '\a' || p[i] == '\\' && p[i-1] == esc {
			return i + 1
		}
	}
	return 0
}

func classify(raw string) Key {
	if text, ok := strings.CutPrefix(raw, PasteStart); ok {
		return Key{Kind: Paste, Text: strings.TrimSuffix(text, PasteEnd), Raw: raw}
	}
	last := raw[len(raw)-1]
	switch {
	case raw[0] >= ' ' && raw[0] != 0x7f:
		return Key{Kind: Text, Text: raw, Chord: Chord(raw), Raw: raw}
	case len(raw) < 4 || raw[1] == 'O' || raw[2] == 'M':
	case raw[1] == ']' || raw[1] == 'P' || raw[1] == '_':
		return Key{Kind: Reply, Raw: raw}
	case raw[1] != '[':
	case raw[2] == '?' || raw[2] == '>' || last == 'n' || last == 't' || last == 'y':
		return Key{Kind: Reply, Raw: raw}
	case last == 'R':
		return Key{Kind: Position, Raw: raw}
	}
	return decode(raw)
}
