package profile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lineup/wrap/screen"
)

// A Layout says how an agent draws its editor. Most draw a marker at the start of the
// first row, indent the other rows, and keep the terminal's cursor at the caret.
type Layout struct {
	// Markers lists what the first row may start with.
	Markers []string
	// AnySymbol lets another symbol stand for the first of a marker, where the rest of
	// the layout is enough to tell the editor from a dialog.
	AnySymbol bool
	// ShellMarker starts the first row in the agent's own shell mode.
	ShellMarker string
	// Indent is the column where the text starts.
	Indent int
	// Above and Below list what the rows next to the editor may start with. An empty
	// list allows anything.
	Above []string
	Below []string
	// BlankEdges is set if those rows may also both be blank.
	BlankEdges bool
	// Placeholders list how the text of an empty editor starts, where it is not dim.
	Placeholders []string

	// MaxRows is the height at which the editor scrolls, if nothing shows that it has.
	MaxRows int
	// ScrollArrows is set if arrows above and below the editor show that it has scrolled.
	ScrollArrows bool

	// ShowsCursor is set if the cursor is visible in the editor, and hidden in menus.
	ShowsCursor bool
	// CaretNeedsFocus is set if the cursor hides or leaves the editor when the terminal
	// loses focus. The editor is then found as the last thing above the footer.
	CaretNeedsFocus bool

	// Find reads an editor that these fields cannot describe alone.
	Find func(Layout, *screen.Screen) Editor
}

// rule starts a horizontal line across the screen.
const rule = "──"

// ReadEditor finds the agent's editor on the screen.
func (p Profile) ReadEditor(s *screen.Screen) Editor {
	switch {
	case p.Patterns != nil:
		return p.Patterns.readEditor(s)
	case p.Editor.Find != nil:
		return p.Editor.Find(p.Editor, s)
	}
	editor := p.Editor.readAtCursor(s)
	if !editor.Showing && p.Editor.CaretNeedsFocus {
		return p.Editor.readAboveFooter(s)
	}
	return editor
}

func (l Layout) readAtCursor(s *screen.Screen) Editor {
	cursor := s.Cursor()
	b := l.boxAround(s, cursor.Y)
	if !l.cursorFits(s) || !l.frames(s, b) {
		return Editor{}
	}
	return l.read(s, b, cell{x: cursor.X, y: cursor.Y})
}

// readAboveFooter finds the editor without the cursor's help. A prompt in the transcript
// can look the same, but has a reply or a dialog below it.
func (l Layout) readAboveFooter(s *screen.Screen) Editor {
	for y := lastUsedRow(s); y > 0; y-- {
		if !l.hasMarker(s.Text(y)) {
			continue
		}
		b := l.boxAround(s, y)
		if !l.frames(s, b) {
			continue
		}
		if !isFooter(s, b.end+1) || !hasSurroundings(s, b) {
			break
		}
		editor := l.read(s, b, b.start())
		editor.WithoutCaret = true
		return editor
	}
	return Editor{}
}

// isFooter reports whether the rows from top down are all indented, and hold no dialog.
func isFooter(s *screen.Screen, top int) bool {
	const dialogBorders = "╭│╰"
	last := lastUsedRow(s)
	for y := top; y <= last; y++ {
		indented := s.Span(y, 0, 1) == ""
		first, _ := utf8.DecodeRuneInString(strings.TrimSpace(s.Text(y)))
		if !indented || strings.ContainsRune(dialogBorders, first) {
			return false
		}
	}
	return true
}

// hasSurroundings reports whether the box has a footer below it, or a rule close above.
// In a frame that arrives in pieces, a prompt is for a moment the last thing on the
// screen, and has neither.
func hasSurroundings(s *screen.Screen, b box) bool {
	const ruleReach = 3
	v := View{Screen: s}
	footer := strings.Join(v.rows(b.end+1, lastUsedRow(s)+1), "")
	return footer != "" || slices.ContainsFunc(v.rows(b.top-ruleReach, b.top), isRule)
}

func lastUsedRow(s *screen.Screen) int {
	return s.Cursor().Y + s.RowsBelowCursor()
}

func (l Layout) cursorFits(s *screen.Screen) bool {
	return !l.ShowsCursor || s.Modes().On(screen.CursorVisible)
}

func (l Layout) hasMarker(row string) bool {
	if hasAnyPrefix(row, l.Markers) || l.hasShellMarker(row) {
		return true
	}
	return l.AnySymbol && slices.ContainsFunc(l.Markers, func(marker string) bool { return hasShapeOf(row, marker) })
}

// hasShapeOf reports whether a row starts as the marker does, but for its first symbol.
func hasShapeOf(row, marker string) bool {
	symbol, size := utf8.DecodeRuneInString(row)
	_, markerSize := utf8.DecodeRuneInString(marker)
	drawsBoxes := symbol >= '─' && symbol <= '▟'
	isSymbol := size > 0 && !drawsBoxes && (unicode.IsSymbol(symbol) || unicode.IsPunct(symbol))
	return isSymbol && strings.HasPrefix(row[size:]+" ", cmp.Or(marker[markerSize:], " "))
}

func (l Layout) hasShellMarker(row string) bool {
	return l.ShellMarker != "" && strings.HasPrefix(row, l.ShellMarker)
}

// boxAround returns the box of row y: from a row that is not indented, down to the next.
func (l Layout) boxAround(s *screen.Screen, y int) box {
	indent := strings.Repeat(" ", l.Indent)
	continues := func(y int) bool {
		row := s.Text(y)
		return row == "" || strings.HasPrefix(row, indent)
	}

	width, _ := s.Size()
	b := box{top: y, end: y + 1, left: l.Indent, right: width}
	for b.top > 0 && continues(b.top) && !isRule(s.Text(b.top-1)) {
		b.top--
	}
	last := lastUsedRow(s)
	for b.end <= last && continues(b.end) {
		b.end++
	}
	b.padded = l.BlankEdges && b.end > y+1 && s.Text(b.top-1) == "" && s.Text(b.end-1) == ""
	if b.padded {
		b.end--
	}
	return b
}

// frames reports whether the box has the editor's marker and edges.
func (l Layout) frames(s *screen.Screen, b box) bool {
	above := s.Text(b.top - 1)
	if !b.padded && !isEdge(above, l.Above) {
		return false
	}
	if !isEdge(s.Text(b.end), l.Below) {
		return false
	}
	markerScrolledAway := l.ScrollArrows && strings.Contains(above, "↑")
	return markerScrolledAway || l.hasMarker(s.Text(b.top))
}

// isEdge reports whether a row is one of the edges, if there are any. A title may cover
// all of a rule but its end.
func isEdge(row string, edges []string) bool {
	isTitledRule := slices.Contains(edges, rule) && strings.HasSuffix(row, " ─")
	return len(edges) == 0 || isTitledRule || hasAnyPrefix(row, edges)
}

// A box is the cells that hold an editor's text. Row end and column right are outside it.
type box struct {
	padded      bool // its edges are blank rows
	top, end    int
	left, right int
}

type cell struct{ x, y int }

func (b box) start() cell {
	return cell{x: b.left, y: b.top}
}

// read returns the editor in a box, if the caret is in it.
func (l Layout) read(s *screen.Screen, b box, caret cell) Editor {
	if caret.x < b.left {
		return Editor{}
	}
	editor := Editor{
		Showing:  true,
		Shell:    l.hasShellMarker(s.Text(b.top)),
		Scrolled: l.scrolled(s, b),
		AtStart:  caret == b.start(),
		Top:      b.top,
		End:      b.end,
	}
	for y := b.top; y < b.end; y++ {
		line := strings.TrimRight(s.Span(y, b.left, b.right), " \u200b") // some draw the caret on a zero-width space
		editor.Lines = append(editor.Lines, line)
	}
	editor.BeforeCaret = append(slices.Clone(editor.Lines[:caret.y-b.top]), s.Span(caret.y, b.left, caret.x))
	if editor.AtStart && l.holdsNoText(s, b, editor.Lines) {
		editor.Lines = nil
	}
	return editor
}

func (l Layout) scrolled(s *screen.Screen, b box) bool {
	if l.ScrollArrows {
		return strings.Contains(s.Text(b.top-1), "↑") || strings.Contains(s.Text(b.end), "↓")
	}
	return l.MaxRows > 0 && b.end-b.top >= l.MaxRows
}

// holdsNoText reports whether the lines are blank, a placeholder or a suggestion. Those
// are dim, except perhaps for the character under the caret.
func (l Layout) holdsNoText(s *screen.Screen, b box, lines []string) bool {
	first := strings.TrimSpace(lines[0])
	if hasAnyPrefix(first, l.Placeholders) {
		return true
	}
	solid := 0
	for y := b.top; y < b.end; y++ {
		solid += utf8.RuneCountInString(strings.TrimSpace(s.SolidSpan(y, b.left, b.right)))
	}
	switch solid {
	case 0:
		onlyNewlines := len(lines) > 1 && first == ""
		return !onlyNewlines
	case 1:
		return utf8.RuneCountInString(first) > 1
	default:
		return false
	}
}

func isRule(row string) bool {
	return strings.HasPrefix(row, rule)
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
