package ui

import (
	"fmt"
	"time"

	"lineup/internal/lib/glyph"
	"lineup/prompt"
	"lineup/queue/api"
	"lineup/wrap/display"
	"lineup/wrap/effect"
)

const (
	minCols = 24
	minRows = 8
	// minChildRows is the least in which agents still draw their editor.
	minChildRows = 6
	// Each change of height makes the agent draw itself again, so the panel grows in steps
	// and shrinks late.
	heightStep  = 3
	shrinkDelay = 2 * time.Second
	// alignmentWait is the longest that a resize is kept from the children.
	alignmentWait = 200 * time.Millisecond
)

type size struct{ cols, rows int }

// layout is how the terminal is divided.
type layout struct {
	window     size
	applied    size // the window, as the display last heard of it
	height     int  // of the panel
	roomySince time.Time
	// untoldSince is set while the children have not heard of a resize.
	untoldSince time.Time
	suspended   bool
	drawn       picture
	mouse       bool // the last frame turned mouse reports on
}

// A picture is all that a frame depends on. While it stays the same, as it does through
// most output, nothing is drawn.
type picture struct {
	tab      *tab
	overview api.Overview
	revision int
	window   size
}

// Resized takes the terminal's new size.
func (u *UI) Resized(cols, rows int) { u.layout.window = size{cols, rows} }

func (u *UI) tooSmall() bool {
	return u.layout.window.cols < minCols || u.layout.window.rows < minRows
}

func (o Options) statusRows(windowRows int) int {
	if o.HidePanel || windowRows < 3 { // a scroll region takes two rows
		return 0
	}
	return 1
}

// leastHeight is nothing for a wrapped shell, until there is something to say.
func (u *UI) leastHeight() int {
	t := u.current
	nothingToSay := len(u.tabs) == 1 && !t.panel.InUse() && !t.Snapshot().Stopped()
	if u.ownShell() && nothingToSay {
		return 0
	}
	return u.options.statusRows(u.layout.window.rows)
}

func (u *UI) draw() {
	l := &u.layout
	t := u.current
	u.tellChildrenOnceAligned()
	if u.display.Busy() {
		return
	}
	t.panel.SetScene(u.panelSurroundings(), u.tabList())
	shrinkDue := !l.roomySince.IsZero() && u.clock.ElapsedOrWake(l.roomySince, shrinkDelay)
	if !shrinkDue && l.drawn.shows(t, l.window) {
		return
	}
	t.panel.Resize(l.window.cols, l.height)
	if height := u.chooseHeight(); height != l.height || l.window != l.applied {
		u.changeLayout(height)
	}
	t.panel.Resize(l.window.cols, l.height)

	frame := u.frame()
	u.display.Draw(frame)
	l.mouse = frame.Mouse
	l.drawn = picture{tab: t, overview: t.Snapshot().Overview, revision: t.panel.Revision(), window: l.window}
}

func (p *picture) shows(t *tab, window size) bool {
	return p.tab == t && p.window == window && p.revision == t.panel.Revision() && p.overview == t.Snapshot().Overview
}

// changeLayout applies the window's size and a height for the panel.
func (u *UI) changeLayout(height int) {
	l := &u.layout
	windowChanged := l.window != l.applied
	u.expectRedraw()
	l.applied = l.window
	l.height = height
	u.display.Layout(l.window.cols, l.window.rows, height)
	u.resizePanes()

	if windowChanged && u.redrawExpected() && l.untoldSince.IsZero() {
		l.untoldSince = u.clock.Now()
		u.clock.WakeIn(alignmentWait)
	}
	if l.untoldSince.IsZero() {
		u.tellChildren()
	}
}

func (u *UI) resizePanes() {
	l := &u.layout
	u.panes.Resize(l.applied.cols, l.applied.rows-l.height, u.display.Fit)
}

// tellChildrenOnceAligned lets an agent redraw for a new window only when the terminal has
// said how many of its rows the resize moved to the scrollback.
func (u *UI) tellChildrenOnceAligned() {
	l := &u.layout
	if l.untoldSince.IsZero() {
		return
	}
	if u.display.Aligned() || u.clock.ElapsedOrWake(l.untoldSince, alignmentWait) {
		l.untoldSince = time.Time{}
		u.tellChildren()
	}
}

// tellChildren gives the children's terminals the size of their panes.
func (u *UI) tellChildren() {
	u.out.Add(effect.Resize{})
	for _, t := range u.tabs {
		if a := t.Agent(); a != nil {
			a.Resized()
		}
	}
}

// resizeMustWait reports whether keys are on their way to the agent. Codex leaves keys that
// arrive together with a resize unread, until more come.
func (u *UI) resizeMustWait(height int) bool {
	a := u.current.Agent()
	if a == nil {
		return false
	}
	shrinks := height < u.layout.height // which is never urgent
	return a.HasKeysToRead() || (shrinks && a.Delivering())
}

// chooseHeight returns the panel's next height.
func (u *UI) chooseHeight() int {
	l := &u.layout
	panel := u.current.panel
	most := max(2, min(u.options.MaxHeight, l.window.rows/2, l.window.rows-minChildRows))
	want := min(roundUpToStep(panel.WantedHeight()), most)
	if least := u.leastHeight(); u.tooSmall() || (least == 0 && !panel.IsOpen()) {
		want = least
	}
	if l.window == l.applied && u.resizeMustWait(want) {
		return l.height
	}
	mustChange := want >= l.height || l.height > most || u.tooSmall()
	if l.roomySince.IsZero() || panel.Dragging() {
		l.roomySince = u.clock.Now()
	}
	if mustChange || u.clock.ElapsedOrWake(l.roomySince, shrinkDelay) {
		l.roomySince = time.Time{}
		return want
	}
	return l.height
}

// roundUpToStep returns 1, 4, 7 and so on.
func roundUpToStep(height int) int {
	steps := (height - 1 + heightStep - 1) / heightStep
	return 1 + steps*heightStep
}

func (u *UI) frame() display.Frame {
	l := &u.layout
	panel := u.current.panel
	switch {
	case l.height == 0:
		return display.Frame{}
	case u.tooSmall():
		return display.Frame{Lines: []string{glyph.Cut(prompt.TooSmall(minCols, minRows), l.window.cols, "")}}
	}
	view := panel.View()
	frame := display.Frame{Lines: view.Lines, Keyboard: panel.HasKeyboard(), Mouse: view.Mouse}
	if view.Caret {
		frame.Caret = &display.Position{X: view.CaretX, Y: view.CaretY}
	}
	return frame
}

// panelSurroundings returns what the panel must know of the rest of the screen.
func (u *UI) panelSurroundings() prompt.Scene {
	var scene prompt.Scene
	switch u.holder() {
	case theEditor:
		scene.Keyboard = prompt.WithEditor
	case theCommand:
		scene.Keyboard = prompt.WithCommand
	case theProgram, thePanel:
	}
	switch {
	case u.view.showing == shellPrompt:
		scene.Showing = prompt.TheShell
	case u.showsBlock():
		scene.Showing = prompt.ABlock
	}
	for i, t := range u.tabs {
		s := t.Snapshot()
		calls := s.NeedsAnswer || (s.Progress == api.Halted && !s.Stop.ByUser())
		if t != u.current && calls {
			scene.Caller = fmt.Sprintf("%d %s", i, prompt.Name(s))
			break
		}
	}
	return scene
}

// tabList returns the conversations to choose from, if there are several.
func (u *UI) tabList() []prompt.Tab {
	if len(u.tabs) == 1 {
		return nil
	}
	var list []prompt.Tab
	for _, t := range u.tabs {
		s := t.Snapshot()
		list = append(list, prompt.Tab{
			Number: s.ID.Number,
			Name:   prompt.Name(s),
			Queued: s.Waiting,
			Shown:  t == u.current,
			Alert:  s.NeedsAnswer || s.Progress == api.Halted,
		})
	}
	return list
}

// Suspended reports whether the terminal has been given back.
func (u *UI) Suspended() bool { return u.layout.suspended }

// Suspend gives the terminal back, as Ctrl-Z does.
func (u *UI) Suspend() {
	if !u.options.JobControl {
		u.current.panel.Refuse(prompt.NoJobControl)
		return
	}
	if u.Suspended() {
		return
	}
	u.layout.suspended = true
	u.report(unreported)
	u.display.Suspend()
	u.out.Add(effect.Suspend{})
}

// Continued takes the terminal again after a Suspend.
func (u *UI) Continued(cols, rows int) {
	u.layout = layout{window: size{cols, rows}, applied: size{cols, rows}}
	u.layout.height = u.leastHeight()
	u.display.Resume(cols, rows, u.layout.height)
	u.resizePanes()
	u.tellChildren()
	u.display.Show(u.viewed().Screen)
}
