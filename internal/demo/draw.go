package demo

import (
	"fmt"
	"strings"
	"time"

	"lineup/internal/lib/glyph"
)

// A style is the parameters of an SGR sequence.
type style string

const (
	plain style = "0"
	bold  style = "1"
	faint style = "2"
	red   style = "31"
)

func (s style) on(text string) string { return "\x1b[" + string(s) + "m" + text + "\x1b[0m" }

// A canvas is a transcript that scrolls away, above live rows that are drawn
// again whenever they change.
type canvas struct {
	cols, rows int
	out        []byte
	said       string
	shown      string // the live rows
	caretY     int
}

func (c *canvas) write(s string) { c.out = append(c.out, s...) }

func (c *canvas) say(s style, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		c.said += s.on(glyph.Inert(line)) + "\r\n"
	}
}

func (c *canvas) flush(lines []string, caretX, caretY int) []byte {
	live := strings.Join(lines, "\r\n") + up(len(lines)-1-caretY) + fmt.Sprintf("\x1b[%dG", caretX+1)
	if live != c.shown || c.said != "" {
		c.write("\x1b[?2026h" + up(c.caretY) + "\r\x1b[K\x1b[C\x1b[J\r" + c.said + live + "\x1b[?2026l")
		c.said, c.shown, c.caretY = "", live, caretY
	}
	out := c.out
	c.out = nil
	return out
}

func up(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%dA", n)
}

func (a *Agent) draw() []byte {
	c := &a.canvas
	cut := func(s style, text string) string { return s.on(glyph.Cut(text, c.cols-1, "")) }
	var lines []string
	switch a.phase {
	case exited:
		c.write("\x1b[?2004l")
		return c.flush(nil, 0, 0)
	case asking:
		return c.flush([]string{cut(bold, " May the demo pretend to change a file?"), cut(plain, " ❯ 1. Yes"), cut(plain, "   2. No")}, 1, 1)
	case inMenu:
		return c.flush([]string{cut(bold, " A menu"), cut(plain, " ❯ 1. Close it")}, 1, 1)
	case working:
		seconds := a.clock.Now().Sub(a.since) / time.Second
		a.clock.Over(a.since, (seconds+1)*time.Second)
		lines = []string{cut(faint, fmt.Sprintf("  Working for %d s. Esc cancels.", seconds))}
	case idle:
	}
	height := max(1, c.rows-5)
	view, rule := a.editor.View(max(4, c.cols-4), height), strings.Repeat("─", c.cols)
	top := rule
	if len(view.Rows) == height {
		top = "── ↑ " + rule
	}
	lines = append(lines, cut(faint, top))
	caretY, marker := len(lines)+view.CaretY, "❯\u00a0"
	for _, row := range view.Rows {
		lines, marker = append(lines, marker+row), "  "
	}
	return c.flush(append(lines, cut(faint, rule), cut(faint, "  scripted demo · Ctrl-C quits")), 2+view.CaretX, caretY)
}
