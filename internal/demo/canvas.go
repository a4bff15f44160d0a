package demo

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lineup/internal/lib/glyph"
)

type style ansi.Attr

const (
	plain = style(ansi.AttrReset)
	bold  = style(ansi.AttrBold)
	faint = style(ansi.AttrFaint)
	red   = style(ansi.AttrRedForegroundColor)

	guideTitle = style(ansi.AttrReverse)
	guideText  = style(ansi.AttrCyanForegroundColor)
)

func (s style) apply(text string) string {
	return ansi.SGR(ansi.Attr(s)) + text + ansi.ResetStyle
}

// eraseDown erases from the start of the cursor's row down. It does so in two steps,
// because some terminals take an erase from the top left corner for a cleared screen.
const eraseDown = "\r" + ansi.EraseLineRight + ansi.CUF1 + ansi.EraseScreenBelow + "\r"

// A canvas is a transcript that scrolls away, above live rows that are drawn
// again whenever they change.
type canvas struct {
	cols, rows int

	output []byte
	// transcript holds the rows that are yet to be drawn.
	transcript string
	// live is what drew the live rows last, and caretY the caret's row among them.
	live   string
	caretY int
}

func (c *canvas) resize(cols, rows int) {
	c.cols = cols
	c.rows = rows
	c.live = ""
}

func (c *canvas) write(s string) {
	c.output = append(c.output, s...)
}

// say adds text to the transcript.
func (c *canvas) say(s style, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		c.transcript += s.apply(glyph.Inert(line)) + "\r\n"
	}
}

// flush returns all that is to be written, with f as the live rows.
func (c *canvas) flush(f frame) []byte {
	rowsBelowCaret := len(f.rows) - 1 - f.caretY
	live := strings.Join(f.rows, "\r\n") + cursorUp(rowsBelowCaret) + ansi.CursorHorizontalAbsolute(f.caretX+1)
	if live != c.live || c.transcript != "" {
		c.write(ansi.SetModeSynchronizedOutput)
		c.write(cursorUp(c.caretY) + eraseDown)
		c.write(c.transcript + live)
		c.write(ansi.ResetModeSynchronizedOutput)
		c.transcript = ""
		c.live = live
		c.caretY = f.caretY
	}

	output := c.output
	c.output = nil
	return output
}

// cursorUp is ansi.CursorUp, except that zero rows is no move.
func cursorUp(rows int) string {
	if rows <= 0 {
		return ""
	}
	return ansi.CursorUp(rows)
}
