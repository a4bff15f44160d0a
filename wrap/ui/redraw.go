package ui

import (
	"time"

	"lineup/wrap/display"
)

// This file tells the display when an agent's redraw is its answer to a resize, and when
// that redraw is over.

const (
	// redrawWindow is how long after a resize the answer may come.
	redrawWindow = 2 * time.Second
	// redrawPause is the silence that ends a redraw, if no editor has appeared.
	redrawPause = 400 * time.Millisecond
)

// expectRedraw comes before each resize of the children.
func (u *UI) expectRedraw() {
	t := u.current
	if a := t.Agent(); a == nil || !a.MayRedraw() {
		return
	}
	// An agent erases the scrollback to wrap its conversation again. That is worth the
	// output of earlier commands only if the width is new, and that output is out of sight.
	s := t.Pane().Screen
	newWidth := u.layout.window.cols != u.layout.applied.cols
	mayErase := !s.Interleaved() || (newWidth && s.GivenRows() == 0)

	u.view.resizedAt = u.clock.Now()
	u.display.ExpectRedraw(display.Redraw{Screen: s, MayEraseScrollback: mayErase})
}

func (u *UI) redrawExpected() bool { return !u.view.resizedAt.IsZero() }

// followRedraw keeps the agent's screen ready for a redraw, and stops expecting one that is overdue.
func (u *UI) followRedraw() {
	t := u.current
	if a := t.Agent(); a != nil && a.MayRedraw() {
		t.Pane().Screen.KeepBookmark()
	}
	v := &u.view
	if u.redrawExpected() && u.clock.ElapsedOrWake(v.resizedAt, redrawWindow) {
		v.resizedAt = time.Time{}
		u.display.ExpectRedraw(display.Redraw{})
	}
}

// awaitsRedraw reports whether the agent should be on screen, but is part-way through a redraw.
func (u *UI) awaitsRedraw() bool {
	t := u.current
	a := t.Agent()
	if a == nil || u.viewed() != t.Pane() || !u.display.Redrawing(t.Pane().Screen) {
		return false
	}
	return !a.ShowsEditor() && !u.clock.ElapsedOrWake(t.Pane().OutputAt(), redrawPause)
}
