// Package glyph measures text in terminal cells and makes it safe to show or
// send. Every width in lineup comes from here, so all parts agree.
package glyph

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/mattn/go-runewidth"
)

const emojiPresentation = '\ufe0f'

// RuneWidth returns the cells that r takes: 0, 1 or 2. Ambiguous characters
// count as narrow in any locale, as they do in the agents' own layout.
func RuneWidth(r rune) int {
	switch {
	case r >= ' ' && r <= '~', r >= '─' && r <= '▟':
		return 1
	case r >= 0x4e00 && r <= 0x9fff, r >= 0xac00 && r <= 0xd7a3: // Han and Hangul
		return 2
	}
	var narrow runewidth.Condition // StrictEmojiNeutral would change nothing, and build a table of 1 MiB
	return narrow.RuneWidth(r)
}

// Clusters yields the characters of s as a reader would count them.
func Clusters(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for g := graphemes.FromString(s); g.Next(); {
			if !yield(g.Value()) {
				return
			}
		}
	}
}

// ClusterWidth returns the cells that one of Clusters takes.
func ClusterWidth(cluster string) int {
	r, size := utf8.DecodeRuneInString(cluster)
	if size == len(cluster) {
		return RuneWidth(r)
	}
	isFlag := unicode.Is(regionalIndicators, r)
	if isFlag || strings.ContainsRune(cluster, emojiPresentation) {
		return 2
	}
	return RuneWidth(r)
}

// Widens reports whether r makes the character before it two cells wide.
func Widens(r rune) bool { return r == emojiPresentation }

var regionalIndicators = &unicode.RangeTable{R32: []unicode.Range32{{Lo: 0x1f1e6, Hi: 0x1f1ff, Stride: 1}}}

// Width returns the cells that s takes.
func Width(s string) int {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(s)
	}
	width := 0
	for c := range Clusters(s) {
		width += ClusterWidth(c)
	}
	return width
}

// Cut shortens s to at most width cells, ending in ellipsis if it was longer.
func Cut(s string, width int, ellipsis string) string {
	room := width - Width(ellipsis)
	used := 0   // cells so far
	offset := 0 // bytes so far
	keep := 0   // bytes that leave room for the ellipsis
	for c := range Clusters(s) {
		used += ClusterWidth(c)
		offset += len(c)
		switch {
		case used > width && room < 0:
			return ""
		case used > width:
			return s[:keep] + ellipsis
		case used <= room:
			keep = offset
		}
	}
	return s
}

var sgr = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Plain returns s as text that cannot act as keys: valid UTF-8, with every
// line ending a line feed, and with no control characters but that and tab.
// An SGR sequence is removed whole.
func Plain(s string) string {
	if strings.Contains(s, "\x1b[") {
		s = sgr.ReplaceAllString(s, "")
	}
	s = strings.ReplaceAll(s, "\r\n", "\n")
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, s)
}

// Inert returns s as one line that cannot steer a terminal: white space that
// moves the cursor becomes a space, and control and direction marks are removed.
func Inert(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, s)
}
