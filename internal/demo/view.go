package demo

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/internal/lib/glyph"
)

// editorFrameRows is how many rows the editor's view needs besides its text.
const editorFrameRows = 5

// A frame is the live rows under the transcript, and the caret's place in them.
type frame struct {
	rows           []string
	caretX, caretY int
}

func (a *Agent) view() frame {
	switch a.phase {
	case exited:
		return frame{}
	case asking:
		return a.dialogView(" May the demo pretend to change a file?", " ❯ 1. Yes", "   2. No")
	case inMenu:
		return a.dialogView(" A menu", " ❯ 1. Close it")
	default:
		return a.editorView()
	}
}

func (a *Agent) dialogView(title string, choices ...string) frame {
	rows := []string{a.fit(bold, title)}
	for _, choice := range choices {
		rows = append(rows, a.fit(plain, choice))
	}
	return frame{rows: rows, caretX: 1, caretY: 1}
}

func (a *Agent) editorView() frame {
	const indent = "  "
	var rows []string
	if a.phase == working {
		seconds := int(a.elapsed() / time.Second)
		rows = append(rows, a.fit(faint, fmt.Sprintf("  Working for %d s. Esc cancels.", seconds)))
	}

	guide := a.guideRows()
	rows = append(rows, guide...)

	maxHeight := max(1, a.canvas.rows-editorFrameRows-len(guide))
	text := a.editor.View(max(4, a.canvas.cols-4), maxHeight)
	rule := strings.Repeat("─", a.canvas.cols)
	topRule := rule
	if len(text.Rows) == maxHeight {
		topRule = "── ↑ " + rule
	}
	rows = append(rows, a.fit(faint, topRule))

	top := len(rows)
	marker := "❯\u00a0"
	for _, row := range text.Rows {
		rows = append(rows, marker+row)
		marker = indent
	}
	rows = append(rows, a.fit(faint, rule), a.fit(faint, "  scripted demo · Ctrl-C quits"))
	return frame{rows: rows, caretX: len(indent) + text.CaretX, caretY: top + text.CaretY}
}

// guideRows draws as much of the tour's current step as fits above the editor.
func (a *Agent) guideRows() []string {
	if a.tour == nil {
		return nil
	}
	var rows []string
	look := guideTitle
	for line := range strings.SplitSeq(ansi.Wrap(a.tour.guide(), a.canvas.cols-1, ""), "\n") {
		rows = append(rows, a.fit(look, line))
		look = guideText
	}
	room := max(0, a.canvas.rows-editorFrameRows-1)
	return rows[:min(len(rows), room)]
}

// fit cuts text short of the last column, so that it cannot wrap.
func (a *Agent) fit(s style, text string) string {
	return s.apply(glyph.Cut(text, a.canvas.cols-1, ""))
}
