package display

import (
	"github.com/charmbracelet/x/ansi"

	"lineup/wrap/screen"
)

// eraseDown erases the cursor's row and all below. It steps aside first, as
// tmux copies the screen into its scrollback on an ED at the home position.
const eraseDown = "\r" + ansi.EraseLineRight + ansi.CUF1 + ansi.EraseScreenBelow + "\r"

// Layout changes the terminal's size or the panel's height, and resizes the
// visible child's shadow to the rows that are left.
func (d *Display) Layout(cols, rows, height int) {
	d.resumePanel()
	if cols != d.cols || rows != d.rows {
		d.findCursor(cols, rows, height)
	}
	d.takeTerminal()

	hadPanel := d.height > 0
	d.setSize(cols, rows, height)
	d.Fit(d.shown)
	if !d.shown.Alternate() {
		d.makeRoomForPanel(hadPanel)
		return
	}
	d.out = d.shown.AppendRows(d.out)
	d.setMargins()
	d.placeCursor()
}

// Fit gives a shadow the size of the child's rows, and does to its text what the terminal
// would have done.
func (d *Display) Fit(s *screen.Screen) {
	style := reflowStyleOf(d.name)
	if style == noReflow {
		s.Resize(d.cols, d.childRows())
		return
	}
	s.Reflow(d.cols, d.childRows(), screen.Quirks{
		CutsCursorLine: style == cursorFollowsEveryRow,
		WrapsShading:   isOneOf(d.name, "vte"),
	})
}

func (d *Display) setSize(cols, rows, height int) {
	d.cols = cols
	d.rows = rows
	d.height = height
}

// takeTerminal leaves the cursor where the child has it, but with no margins
// and in a state fit for painting. Flush puts the child's modes back.
func (d *Display) takeTerminal() {
	d.resumePanel()
	d.setMode(screen.Synchronized, true)
	d.returnCursor()
	d.clearStyle()
	d.dropMargins()
	d.setMode(screen.Autowrap, true)
	d.setInsertMode(false)
	d.painted = nil
}

// makeRoomForPanel clears rows for the panel below the child's last row on the main
// screen. It moves only relative to the cursor, so it is right wherever a resize has
// left that; measureAlignment then brings the shadow into line.
func (d *Display) makeRoomForPanel(hadPanel bool) {
	if hadPanel || d.height > 0 || d.shown.RowsBelowCursor() > 0 {
		d.redrawBelowCursor()
	}
	d.reclaimPanel()
	d.alignment = unsure
}

// redrawBelowCursor replaces all that is below the cursor's row with the child's rows
// and then the panel's, blank. It scrolls if they need it, and comes back to the cursor.
func (d *Display) redrawBelowCursor() {
	cursor := d.shown.Cursor()
	childRows := d.shown.RowsNeededBelowCursor()
	rows := max(1, childRows+d.height)

	// The cursor's column is kept by not moving it, unless rows must be printed again.
	d.write(ansi.Index + ansi.EraseEntireLine)
	d.write(ansi.SaveCursor + eraseDown + ansi.RestoreCursor)
	for i := range rows {
		if i > 0 {
			d.write(ansi.Index)
		}
		if i < childRows {
			d.write("\r")
			d.out = d.shown.AppendRow(d.out, cursor.Y+1+i)
			d.write("\r")
		}
	}
	d.moveDown(-rows)
	if childRows > 0 {
		d.moveToColumn(cursor.X)
	}
}
