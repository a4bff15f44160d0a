package screen

import (
	"fmt"
	"strings"
)

const (
	resetPen  = "\x1b[0m"
	closeLink = "\x1b]8;;\x1b\\"
)

// AppendMain appends what paints the main buffer on a blank terminal, and puts the
// cursor in its place there.
func (s *Screen) AppendMain(out []byte) []byte {
	return fmt.Appendf(s.appendBuffer(out, &s.main), "\x1b[%d;%dH", s.mainCursor().Y+1, s.mainCursor().X+1)
}

// AppendMainHere is AppendMain from the cursor's row down, which leaves at least
// room blank rows below.
func (s *Screen) AppendMainHere(out []byte, room int) []byte {
	cur := s.mainCursor()
	last := s.lastRow(&s.main, cur.Y)
	for y, l := range s.main.lines[:last+1] {
		if out = s.appendLine(out, l); y < last && (!l.flowsOn(s.cols) || s.blank(s.main.lines[y+1])) {
			out = append(out, "\r\n"...)
		}
	}
	if up := last - cur.Y + room; up > 0 {
		out = fmt.Appendf(out, "%s\x1b[%dA", strings.Repeat("\n", room), up)
	}
	return fmt.Appendf(out, "\x1b[%dG", cur.X+1)
}

// AppendEnter appends, after the main buffer, the rest of what the child has shown
// and set. It leaves the terminal on the buffer in use.
func (s *Screen) AppendEnter(out []byte) []byte {
	out = s.main.kitty.appendPush(out)
	if s.Alternate() {
		out = s.alt.kitty.appendPush(s.appendBuffer(append(out, "\x1b[?1049h"...), &s.alt))
	}
	if s.title != "" {
		out = fmt.Appendf(out, "\x1b]2;%s\a", s.title)
	}
	return out
}

// AppendLeave appends what takes a terminal back to the main buffer, with
// none of this child's keyboard flags.
func (s *Screen) AppendLeave(out []byte) []byte {
	if s.Alternate() {
		out = append(s.alt.kitty.appendPop(out), "\x1b[?1049l"+resetPen...)
	}
	return s.main.kitty.appendPop(out)
}

// AppendRows appends what paints every row of the buffer in use.
func (s *Screen) AppendRows(out []byte) []byte { return s.appendBuffer(out, s.buf) }

// AppendRow appends row y, for printing at the start of a blank row.
func (s *Screen) AppendRow(out []byte, y int) []byte { return s.appendLine(out, s.buf.lines[y]) }

func (s *Screen) appendBuffer(out []byte, b *buffer) []byte {
	flowing := false
	for y, l := range b.lines {
		if !flowing || s.blank(l) {
			out = fmt.Appendf(out, "\x1b[%dH", y+1)
		}
		if b == &s.alt {
			out = append(out, "\x1b[2K"...)
		}
		out, flowing = s.appendLine(out, l), b == &s.main && l.flowsOn(s.cols)
	}
	return out
}

func (s *Screen) appendLine(out []byte, l *line) []byte {
	var current pen
	for x, c := range s.cellsOf(l).cells {
		if c.r == wideTail {
			continue
		}
		if x > 0 && (l.cells[x-1].r >= firstCluster || x > 1 && l.cells[x-2].r >= firstCluster) {
			out = fmt.Appendf(out, "\x1b[%dG", x+1) // terminals disagree about a cluster's width
		}
		out, current = s.appendPenChange(out, current, c.pen), c.pen
		out = s.appendChar(out, c.r)
	}
	return s.appendPenChange(out, current, pen{})
}

func (s *Screen) appendPenChange(out []byte, from, to pen) []byte {
	if from.link != to.link {
		out = s.appendLink(out, to.link)
	}
	if from.link = to.link; from != to {
		out = to.appendSGR(out)
	}
	return out
}

func (s *Screen) appendLink(out []byte, link uint16) []byte {
	if link == 0 {
		return append(out, closeLink...)
	}
	return fmt.Appendf(out, "\x1b]8;%s\x1b\\", s.links.get(link))
}

// AppendNeutral appends what undoes the cursor's pen, link and character set.
func (s *Screen) AppendNeutral(out []byte) []byte {
	out = append(out, resetPen...)
	if s.cur.pen.link != 0 {
		out = append(out, closeLink...)
	}
	if s.cur.drawing != [2]bool{} || s.cur.shift != 0 {
		out = append(out, "\x1b(B\x1b)B\x0f"...)
	}
	return out
}

// AppendPosition appends what moves the cursor to where the shadow has it.
func (s *Screen) AppendPosition(out []byte) []byte {
	row, col := s.Address()
	return fmt.Appendf(out, "\x1b[%d;%dH", row, col)
}

// Address returns the cursor's position as CUP and CPR write it.
func (s *Screen) Address() (row, col int) {
	if s.cur.origin {
		return max(1, s.cur.Y-s.top+1), s.cur.X + 1
	}
	return s.cur.Y + 1, s.cur.X + 1
}

// Origin reports whether rows are counted from the top of the scroll region.
func (c Cursor) Origin() bool { return c.origin }

// Shaded reports whether the cursor's pen has a background.
func (c Cursor) Shaded() bool { return c.pen.bg != 0 }

// AppendStyle undoes AppendNeutral, once the cursor is back in its place. It
// prints the last character again if a wrap is pending, which DECRC forgets in
// tmux and xterm.js.
func (s *Screen) AppendStyle(out []byte) []byte {
	var current pen
	if x, ok := s.lastCell(); ok && s.cur.wrapNext {
		c := s.buf.lines[s.cur.Y].cells[x]
		out = fmt.Appendf(s.AppendNeutral(out), "\x1b[%dG", x+1)
		out, current = s.appendChar(s.appendPenChange(out, current, c.pen), c.r), c.pen
	}
	out = s.appendPenChange(out, current, s.cur.pen)
	for i, drawing := range s.cur.drawing {
		if drawing {
			out = append(out, '\x1b', '('+byte(i), '0')
		}
	}
	if s.cur.shift == 1 {
		out = append(out, '\x0e')
	}
	return out
}
