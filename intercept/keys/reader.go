// Package keys turns the terminal's bytes into keys, pastes, mouse reports and
// replies, in the legacy, kitty and modifyOtherKeys encodings. Every byte ends
// up in the Raw of exactly one Key, so input can be passed on unchanged.
package keys

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"lineup/internal/lib/deadline"
)

// The brackets around a paste.
const (
	PasteStart = ansi.BracketedPasteStart
	PasteEnd   = ansi.BracketedPasteEnd
)

// MaxLength is the most bytes that one Key has, and so the most that a Reader holds.
const MaxLength = 4 << 20

// How long the rest of something unfinished is waited for.
const (
	// An Esc, or Alt with a key such as [, may also be the start of a sequence.
	escapeWait = 25 * time.Millisecond
	// A sequence that has clearly begun may be held up by a slow link.
	sequenceWait = time.Second
	// The rest of a paste must not be taken for keys, so it gets longest.
	pasteWait = 10 * time.Second
)

// A readerState says what the held bytes are part of.
type readerState uint8

const (
	betweenKeys readerState = iota
	inPaste
	inString
)

// A Reader frames and decodes input. Its zero value is ready to use.
type Reader struct {
	held []byte
	at   time.Time // when the last bytes came

	state     readerState
	searched  int  // how many held bytes are known not to start the paste's or string's end
	continued bool // a part of the paste or string has been returned
}

// Feed returns the keys that p completes.
func (r *Reader) Feed(p []byte, now time.Time) []Key {
	r.held = append(r.held, p...)
	r.at = now
	var out []Key
	for len(r.held) > 0 {
		k, ok := r.next()
		if !ok {
			break
		}
		out = append(out, k)
	}
	return out
}

// Expire returns the held bytes as a key, once no more of it can be expected.
func (r *Reader) Expire(clock *deadline.Clock) []Key {
	if len(r.held) == 0 || !clock.ElapsedOrWake(r.at, r.wait()) {
		return nil
	}
	switch {
	case r.state != betweenKeys:
		return []Key{r.takeToEnd(len(r.held))}
	case string(r.held) == "\x1b\x1b":
		return []Key{r.takeKey(1), r.takeKey(1)}
	}
	return []Key{r.takeKey(len(r.held))}
}

func (r *Reader) wait() time.Duration {
	switch {
	case r.state == inPaste:
		return pasteWait
	case r.held[0] == esc && len(r.held) <= 2:
		return escapeWait
	}
	return sequenceWait
}

// next takes the first key from the held bytes, if it is complete.
func (r *Reader) next() (k Key, ok bool) {
	switch {
	case r.state != betweenKeys:
	case bytes.HasPrefix(r.held, []byte(PasteStart)):
		r.state = inPaste
	case startsString(r.held):
		r.state = inString
	}
	if r.state != betweenKeys {
		return r.nextPart()
	}
	n := frame(r.held)
	if n == unfinished {
		return Key{}, false
	}
	return r.takeKey(n), true
}

// nextPart takes the current paste or string up to its end, or as much as a Key may hold.
func (r *Reader) nextPart() (k Key, ok bool) {
	window := r.held[:min(len(r.held), MaxLength)]
	findEnd := frameString
	if r.state == inPaste {
		findEnd = framePaste
	}
	if n := findEnd(window[r.searched:]); n != unfinished {
		return r.takeToEnd(r.searched + n), true
	}
	r.searched = max(0, len(window)-len(PasteEnd)) // the last bytes may be the start of the end
	if len(window) < MaxLength {
		return Key{}, false
	}

	k = r.takePart(textBoundary(window, r.searched))
	k.Part = First
	if r.continued {
		k.Part = Middle
	}
	r.continued = true
	return k, true
}

// textBoundary moves i back until it splits neither a character nor a CR LF.
func textBoundary(p []byte, i int) int {
	for range utf8.UTFMax - 1 {
		if !utf8.RuneStart(p[i]) {
			i--
		}
	}
	if p[i-1] == '\r' {
		i--
	}
	return i
}

// takeToEnd takes the n bytes that are left of the current paste or string.
func (r *Reader) takeToEnd(n int) Key {
	k := r.takePart(n)
	if r.continued {
		k.Part = Last
	}
	r.state = betweenKeys
	r.continued = false
	return k
}

func (r *Reader) takePart(n int) Key {
	raw := r.take(n)
	if r.state == inString {
		return Key{Kind: Reply, Raw: raw, At: r.at}
	}
	text := strings.TrimSuffix(raw, PasteEnd)
	if !r.continued {
		text = strings.TrimPrefix(text, PasteStart)
	}
	return Key{Kind: Paste, Text: text, Raw: raw, At: r.at}
}

func (r *Reader) takeKey(n int) Key {
	k := classify(r.take(n))
	k.At = r.at
	return k
}

func (r *Reader) take(n int) string {
	raw := string(r.held[:n])
	r.held = r.held[n:]
	r.searched = 0
	if len(r.held) == 0 {
		r.held = nil // a paste's buffer is not worth keeping
	}
	return raw
}
