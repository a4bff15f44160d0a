package ui

import (
	"lineup/intercept/keys"
	"lineup/wrap/screen"
)

// mouse gives a report to whoever is under the pointer. A drag stays with whoever it began on.
func (u *UI) mouse(k keys.Key) {
	panel := u.current.panel
	childModes := u.viewed().Screen.Modes()
	_, childRows := u.panes.Size()
	at := k.Pointer
	at.Y -= childRows

	inCells := u.layout.mouse || !childModes.On(screen.MousePixels)
	overPanel := at.Y >= 0 && !u.keyboard.childDrag
	if inCells && (overPanel || panel.Dragging()) {
		if u.helpers.editor == nil && !u.tooSmall() && u.layout.height > 0 {
			u.applyRequest(panel.Mouse(at), k)
		}
		return
	}
	panel.MouseLeft()
	switch at.Action {
	case keys.Click:
		u.keyboard.childDrag = true
	case keys.Lift, keys.Hover:
		u.keyboard.childDrag = false
	case keys.Drag, keys.OtherButton, keys.WheelUp, keys.WheelDown:
	}
	if !u.layout.mouse || askedFor(childModes, at.Action) {
		u.toProgram(k)
	}
}

// askedFor reports whether a child asked for this report, in the form that the panel has turned on.
func askedFor(modes screen.Modes, action keys.Action) bool {
	sameForm := modes.On(screen.MouseSGR) && !modes.On(screen.MousePixels)
	switch {
	case modes.Mouse == 0 || !sameForm:
		return false
	case action == keys.Hover:
		return modes.Mouse == screen.MouseMotion
	case action == keys.Drag:
		return modes.Mouse == screen.MouseDrags || modes.Mouse == screen.MouseMotion
	}
	return true
}
