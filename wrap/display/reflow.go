package display

import (
	"strconv"

	"lineup/internal/lib/glyph"
)

// When the window changes size, the terminal moves its rows before lineup hears of it.
// Most terminals reflow: a row that is too long for the new width becomes several. That
// includes the panel's rows, and terminals differ in where it leaves the cursor.

// A reflowStyle is what a terminal does with its rows and its cursor on a resize.
type reflowStyle uint8

const (
	// The cursor stays on its character.
	cursorFollowsText reflowStyle = iota
	// Rows are cut, and nothing moves.
	noReflow
	// Each row that is added moves the cursor down, even one below it. The cursor's own
	// row is not reflowed.
	cursorFollowsEveryRow
	// The last row of text stays on screen. So rows that are added below the cursor, or a
	// shorter window, may scroll the screen, without the cursor.
	cursorMissesScrolling
)

func reflowStyleOf(name string) reflowStyle {
	switch {
	case isOneOf(name, "xterm.js", "vscode"):
		return cursorFollowsEveryRow
	case isOneOf(name, "xterm("):
		return noReflow
	case isOneOf(name, "kitty"):
		return cursorMissesScrolling
	}
	return cursorFollowsText
}

// findCursor takes the cursor back to the child's, after the terminal has moved its
// rows to suit a new size. The saved cursor has not moved with them.
func (d *Display) findCursor(cols, rows, height int) {
	style := reflowStyleOf(d.name)
	if d.shown.Alternate() {
		style = noReflow
	}
	width := cols // that the rows are now wrapped to
	if style == noReflow {
		width = max(cols, d.cols)
	}

	d.dropMargins()
	down := 0 // from the terminal's cursor to the child's
	switch style {
	case cursorFollowsEveryRow:
		d.moveDown(-d.panelRowsAddedBelowCursor(width, rows))
	case cursorMissesScrolling:
		down = d.undoScrolling(width, rows, height)
	default:
	}
	if d.cursor != cursorBorrowed {
		d.moveDown(down)
		return
	}

	d.moveDown(down - d.caretBelowCursor(width, style))
	column := d.shown.Cursor().X
	if style == cursorFollowsText || style == cursorMissesScrolling {
		column = d.shown.ColumnAfterReflow(width)
	}
	d.moveToColumn(column)
	d.cursor = cursorReturned
}

// undoScrolling brings back the child's rows that kitty has scrolled away only to keep the
// old panel in sight. It returns how far below the cursor its text has then gone.
func (d *Display) undoScrolling(width, rows, height int) (down int) {
	// No text is lost, so the cursor belongs at least this far from the bottom.
	below := d.rowsOfTextBelowCursor(width)
	d.moveDown(below)
	d.moveDown(-below)

	row := rows - 1 - below // which may be above the screen
	childRow := row
	if d.cursor == cursorBorrowed {
		childRow -= d.caretBelowCursor(width, cursorMissesScrolling)
	}
	lowestRow := rows - height - 1 - d.shown.RowsNeededBelowCursor()
	scrolled := min(d.shown.Cursor().Y, lowestRow) - childRow
	if scrolled <= 0 {
		return 0
	}
	d.write(unscroll(scrolled))
	return scrolled + min(row, 0)
}

// unscroll is kitty's form of SD, which takes the new rows from the scrollback.
func unscroll(rows int) string { return "\x1b[" + strconv.Itoa(rows) + "+T" }

// caretBelowCursor returns how far the caret is below the child's cursor, once the terminal
// has wrapped its rows to width.
func (d *Display) caretBelowCursor(width int, style reflowStyle) int {
	rows := 1 + reflowedHeight(d.panelAbove(d.caret.Y), width) + d.childRowsBelowCursor()
	if style != noReflow {
		rows += d.shown.RowsAddedBelowCursor(width)
	}
	if style != cursorFollowsEveryRow {
		rows += d.caret.X / width
	}
	return rows
}

// panelAbove returns the panel's rows above row y, as they were painted.
func (d *Display) panelAbove(y int) []string {
	if d.painted == nil {
		return make([]string, y)
	}
	return d.painted[:min(y, len(d.painted))]
}

// panelRowsAddedBelowCursor counts only the rows that a shorter window still has.
func (d *Display) panelRowsAddedBelowCursor(width, rows int) int {
	first := 0
	if d.cursor == cursorBorrowed {
		first = d.caret.Y + 1
	}
	end := min(len(d.painted), rows-d.childRows())
	if first >= end {
		return 0
	}
	return reflowedHeight(d.painted[first:end], width) - (end - first)
}

// rowsOfTextBelowCursor returns how far the panel's last text is below the cursor, once
// all is wrapped to width.
func (d *Display) rowsOfTextBelowCursor(width int) int {
	lines := d.painted
	for len(lines) > 0 && glyph.Plain(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	if len(lines) == 0 {
		return 0
	}
	if d.cursor == cursorBorrowed {
		fromCaret := lines[min(d.caret.Y, len(lines)):]
		return max(0, reflowedHeight(fromCaret, width)-1-d.caret.X/width)
	}
	return d.childRowsBelowCursor() + d.shown.RowsAddedBelowCursor(width) + reflowedHeight(lines, width)
}

// childRowsBelowCursor includes the blank ones.
func (d *Display) childRowsBelowCursor() int { return d.childRows() - 1 - d.shown.Cursor().Y }

// reflowedHeight returns how many rows some lines of the panel take when wrapped to width.
func reflowedHeight(lines []string, width int) (rows int) {
	for _, line := range lines {
		cells := glyph.Width(glyph.Plain(line))
		rows += max(1, (cells+width-1)/width)
	}
	return rows
}
