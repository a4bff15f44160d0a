package session

import (
	"lineup/intercept/keys"
	"lineup/wrap/screen"
)

// mouse gives a report to whoever is under the pointer. A drag stays with
// whoever it began on.
func (s *Session) mouse(k keys.Key) {
	kb, panel, at := &s.keyboard, s.conv.panel, k.Pointer
	_, childRows := s.ChildSize()
	at.Y -= childRows
	inCells := s.layout.mouse || !s.viewed().screen.Modes().On(screen.MousePixels)
	if inCells && (at.Y >= 0 && !kb.childDrag || panel.Dragging()) {
		if s.editor == nil && !s.tooSmall() {
			s.changed = true
			s.grant(panel.Mouse(at), k)
		}
		return
	}
	s.changed = panel.MouseLeft() || s.changed
	switch at.Action {
	case keys.Click:
		kb.childDrag = true
	case keys.Lift, keys.Hover:
		kb.childDrag = false
	case keys.Drag, keys.OtherButton, keys.WheelUp, keys.WheelDown:
	}
	if !s.layout.mouse || wants(s.viewed().screen.Modes(), at.Action) {
		s.toProgram(k)
	}
}

// wants reports whether a child asked for this report, in the form that the
// panel has turned on.
func wants(modes screen.Modes, action keys.Action) bool {
	switch {
	case modes.Mouse == 0 || !modes.On(screen.MouseSGR) || modes.On(screen.MousePixels):
		return false
	case action == keys.Hover:
		return modes.Mouse == screen.MouseMotion
	case action == keys.Drag:
		return modes.Mouse >= screen.MouseDrags
	}
	return true
}
