package prompt

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lineup/internal/lib/glyph"
)

// A Theme is what the terminal can show.
type Theme struct {
	NoColor bool
	ASCII   bool
}

// A style is how a span looks.
type style uint8

const (
	plain style = iota
	bold
	faint
	selected
	underlined
	blue
	green
	red
	warning
)

// sequence returns the SGR that starts a style. Colours are from the terminal's own palette,
// so that they suit its background. Yellow is left out, as it cannot be read on a light one.
func (t Theme) sequence(s style) string {
	var sgr ansi.Style
	coloured := s == blue || s == green || s == red || s == warning
	switch {
	case s == bold, coloured && t.NoColor:
		sgr = sgr.Bold()
	case s == faint:
		sgr = sgr.Faint()
	case s == selected:
		sgr = sgr.Reverse(true)
	case s == underlined:
		sgr = sgr.Underline(true)
	case s == blue:
		sgr = sgr.Bold().ForegroundColor(ansi.BrightBlue) // plain blue is lost on a dark background
	case s == green:
		sgr = sgr.ForegroundColor(ansi.Green)
	case s == red:
		sgr = sgr.ForegroundColor(ansi.Red)
	case s == warning:
		sgr = sgr.ForegroundColor(ansi.Magenta) // bold would brighten it, too much for a light background
	}
	return sgr.String()
}

// A span is text in one style. Ours is drawn in ASCII if need be; theirs, which is anyone
// else's, as it is.
type span struct {
	text  string
	style style
	own   bool
}

func ours(text string, s style) span { return span{text, s, true} }

func theirs(text string, s style) span { return span{glyph.Inert(text), s, false} }

// A line is one row of the panel.
type line []span

var toASCII = strings.NewReplacer("─", "-", "·", "|", "▾", "v", "▸", ">", "›", ">", "…", "~", "↑", "^", "↓", "v", "↵", "/", "✗", "x")

func (l line) width() int {
	total := 0
	for _, s := range l {
		total += glyph.Width(s.text)
	}
	return total
}

// cut shortens the line to width cells.
func (l line) cut(width int) line {
	for i, s := range l {
		spanWidth := glyph.Width(s.text)
		overflows := spanWidth > width || (spanWidth == width && l[i+1:].width() > 0)
		switch {
		case overflows && width <= 0:
			return slices.Clip(l[:i])
		case overflows:
			s.text = glyph.Cut(s.text, width-1, "")
			return append(slices.Clip(l[:i]), s, ours("…", s.style))
		}
		width -= spanWidth
	}
	return l
}

// with returns the line with right at its far end, if there is room for that.
func (l line) with(right line, width int) line {
	gap := width - l.width() - right.width()
	if gap < 2 || len(right) == 0 {
		return l
	}
	return slices.Concat(l, line{ours(strings.Repeat(" ", gap), plain)}, right)
}

// fill pads the line to width cells, and gives all of it one style.
func (l line) fill(width int, s style) line {
	filled := slices.Concat(l, line{ours(strings.Repeat(" ", max(0, width-l.width())), s)})
	for i := range filled {
		filled[i].style = s
	}
	return filled
}

func (t Theme) draw(l line) string {
	var out strings.Builder
	for _, s := range l {
		if s.own && t.ASCII {
			s.text = toASCII.Replace(s.text)
		}
		if s.style == plain {
			out.WriteString(s.text)
		} else if s.text != "" {
			out.WriteString(t.sequence(s.style) + s.text + ansi.ResetStyle)
		}
	}
	return out.String()
}
