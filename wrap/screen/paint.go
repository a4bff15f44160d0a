package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// This file turns the shadow back into output for a terminal.

const (
	newLine = "\r\n"

	// plainCharsets makes G0 and G1 ASCII, and shifts in G0.
	plainCharsets = "\x1b(B\x1b)B\x0f"
)

// AppendMain appends what paints the main buffer on a terminal that is blank below the
// given rows, and puts the cursor in its place there.
func (s *Screen) AppendMain(out []byte) []byte {
	out = s.appendBuffer(out, &s.main)
	cur := s.mainCursor()
	return append(out, ansi.CursorPosition(cur.X+1, cur.Y+1)...)
}

// AppendMainHere is AppendMain from the cursor's row down, which leaves at least
// room blank rows below.
func (s *Screen) AppendMainHere(out []byte, room int) []byte {
	cur := s.mainCursor()
	last := s.lastNeededRow(&s.main, cur.Y)
	for y := range last + 1 {
		if y > 0 && !s.wrapsInto(y) {
			out = append(out, newLine...)
		}
		out = s.appendLine(out, s.main.lines[y])
	}
	out = append(out, strings.Repeat("\n", room)...)
	if up := last - cur.Y + room; up > 0 {
		out = append(out, ansi.CursorUp(up)...)
	}
	return appendColumn(out, cur.X)
}

// wrapsInto reports whether row y of the main buffer, printed straight after the row
// above it, lands in its place by wrapping.
func (s *Screen) wrapsInto(y int) bool {
	return y > 0 && s.main.lines[y-1].flowsOn(s.cols) && !s.blank(s.main.lines[y])
}

// AppendEnter appends, after the main buffer, the rest of what the child has shown
// and set. It leaves the terminal on the buffer in use.
func (s *Screen) AppendEnter(out []byte) []byte {
	out = s.main.kitty.appendPush(out)
	if s.Alternate() {
		out = append(out, ansi.SetModeAltScreenSaveCursor...)
		out = s.appendBuffer(out, &s.alt)
		out = s.alt.kitty.appendPush(out)
	}
	if s.title != "" {
		out = append(out, ansi.SetWindowTitle(s.title)...)
	}
	return out
}

// AppendLeave appends what takes a terminal back to the main buffer, with
// none of this child's keyboard flags.
func (s *Screen) AppendLeave(out []byte) []byte {
	if s.Alternate() {
		out = s.alt.kitty.appendPop(out)
		out = append(out, ansi.ResetModeAltScreenSaveCursor+ansi.ResetStyle...)
	}
	return s.main.kitty.appendPop(out)
}

// AppendRows appends what paints every row of the buffer in use.
func (s *Screen) AppendRows(out []byte) []byte { return s.appendBuffer(out, s.buf) }

// AppendRow appends row y, for printing at the start of a blank row.
func (s *Screen) AppendRow(out []byte, y int) []byte { return s.appendLine(out, s.buf.lines[y]) }

func (s *Screen) appendBuffer(out []byte, b *buffer) []byte {
	first := 0
	if b == &s.main {
		first = s.history.given
	}
	for y := first; y < len(b.lines); y++ {
		if b == &s.alt || y == first || !s.wrapsInto(y) {
			out = append(out, ansi.CursorPosition(1, y+1)...)
		}
		if b == &s.alt {
			out = append(out, ansi.EraseEntireLine...)
		}
		out = s.appendLine(out, b.lines[y])
	}
	return out
}

// appendLines appends rows as running text, in which a line that wrapped wraps again.
func (s *Screen) appendLines(out []byte, lines []*line) []byte {
	for _, l := range lines {
		out = s.appendLine(out, l)
		if !l.flowsOn(s.cols) {
			out = append(out, newLine...)
		}
	}
	return out
}

func (s *Screen) appendLine(out []byte, l *line) []byte {
	var current pen
	afterCluster := false
	for x, c := range s.cellsOf(l).cells {
		if c.r == wideTail {
			continue
		}
		if afterCluster {
			out = appendColumn(out, x) // terminals disagree about a cluster's width
		}
		if c.pen != current {
			out = s.appendPenChange(out, current, c.pen)
			current = c.pen
		}
		out = s.appendChar(out, c.r)
		afterCluster = c.isCluster()
	}
	return s.appendPenChange(out, current, pen{})
}

// appendColumn appends what moves the cursor to column x, counted from zero.
func appendColumn(out []byte, x int) []byte {
	return append(out, ansi.CursorHorizontalAbsolute(x+1)...)
}

func (s *Screen) appendPenChange(out []byte, from, to pen) []byte {
	if from.link != to.link {
		out = s.appendLink(out, to.link)
		from.link = to.link
	}
	if from != to {
		out = to.appendSGR(out)
	}
	return out
}

func (s *Screen) appendLink(out []byte, link uint16) []byte {
	if link == 0 {
		return append(out, ansi.ResetHyperlink()...)
	}
	params, uri, _ := strings.Cut(s.links.get(link), ";")
	return append(out, ansi.SetHyperlink(uri, params)...)
}

// AppendNeutral appends what undoes the cursor's pen, link and character set.
func (s *Screen) AppendNeutral(out []byte) []byte {
	out = append(out, ansi.ResetStyle...)
	if s.cur.pen.link != 0 {
		out = s.appendLink(out, 0)
	}
	if s.cur.drawing != [2]bool{} || s.cur.shift != 0 {
		out = append(out, plainCharsets...)
	}
	return out
}

// AppendPosition appends what moves the cursor to where the shadow has it.
func (s *Screen) AppendPosition(out []byte) []byte {
	row, col := s.Address()
	return append(out, ansi.CursorPosition(col, row)...)
}

// AppendStyle undoes AppendNeutral, once the cursor is back in its place. It
// prints the last character again if a wrap is pending, which DECRC forgets in
// tmux and xterm.js.
func (s *Screen) AppendStyle(out []byte) []byte {
	var current pen
	if x, ok := s.lastCell(); ok && s.cur.wrapNext {
		last := s.buf.lines[s.cur.Y].cells[x]
		out = s.AppendNeutral(out)
		out = appendColumn(out, x)
		out = s.appendPenChange(out, current, last.pen)
		out = s.appendChar(out, last.r)
		current = last.pen
	}
	out = s.appendPenChange(out, current, s.cur.pen)
	for set, drawing := range s.cur.drawing {
		if drawing {
			out = append(out, ansi.SelectCharacterSet('('+byte(set), '0')...)
		}
	}
	if s.cur.shift == 1 {
		out = append(out, ansi.SO)
	}
	return out
}
