package prompt

import (
	"strings"

	"lineup/internal/lib/glyph"
)

// A Theme is what the terminal can show. Colours are from its own palette of
// eight, so they suit a dark background and a light one.
type Theme struct {
	NoColor bool
	ASCII   bool
}

// A style is the parameters of an SGR sequence.
type style string

const (
	plain    style = ""
	bold     style = "1"
	faint    style = "2"
	inverse  style = "7"
	blue     style = "1;34"
	yellow   style = "33"
	red      style = "31"
	selected       = inverse
)

// A span is text in one style. Ours is drawn in ASCII if need be; theirs, which
// is anyone else's, as it is.
type span struct {
	text  string
	style style
	own   bool
}

func ours(text string, s style) span { return span{text, s, true} }

func theirs(text string, s style) span { return span{glyph.Inert(text), s, false} }

// A line is one row of the panel.
type line []span

var toASCII = strings.NewReplacer("─", "-", "·", "|", "▾", "v", "▸", ">", "›", ">", "…", "~", "↑", "^", "↓", "v", "↵", "/")

func (l line) width() (n int) {
	for _, s := range l {
		n += glyph.Width(s.text)
	}
	return n
}

// cut shortens the line to width cells.
func (l line) cut(width int) line {
	for i, s := range l {
		w := glyph.Width(s.text)
		if w > width || w == width && l[i+1:].width() > 0 {
			if width <= 0 {
				return l[:i:i]
			}
			s.text = glyph.Cut(s.text, width-1, "")
			return append(l[:i:i], s, ours("…", s.style))
		}
		width -= w
	}
	return l
}

// with returns the line with right at its far end, if there is room for that.
func (l line) with(right line, width int) line {
	gap := width - l.width() - right.width()
	if gap < 2 || len(right) == 0 {
		return l
	}
	return append(append(l[:len(l):len(l)], ours(strings.Repeat(" ", gap), plain)), right...)
}

func (t Theme) draw(l line) string {
	var out strings.Builder
	for _, s := range l {
		if s.own && t.ASCII {
			s.text = toASCII.Replace(s.text)
		}
		if t.NoColor && (s.style == blue || s.style == yellow || s.style == red) {
			s.style = bold
		}
		if s.style == plain {
			out.WriteString(s.text)
		} else if s.text != "" {
			out.WriteString("\x1b[" + string(s.style) + "m" + s.text + "\x1b[0m")
		}
	}
	return out.String()
}
