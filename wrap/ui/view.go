package ui

import (
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"lineup/internal/lib/glyph"
	"lineup/prompt"
	"lineup/queue"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/engine"
	"lineup/wrap/pane"
)

// typingPause is how long after a key to the agent the view stays as it is.
const typingPause = 2 * time.Second

// view says what is above the panel.
type view struct {
	showing showing
	typedAt time.Time  // when the user last typed into the agent
	blank   *pane.Pane // stands in for the shell after a block, to keep its prompt off screen
	// resizedAt is when the agent was last resized, while the display expects it to redraw.
	resizedAt time.Time
}

type showing uint8

const (
	// mainPane is the conversation's agent or, if it has none, its shell.
	mainPane showing = iota
	// blockDue is the same, but a command has fired. It is shown once the user is not typing.
	blockDue
	// block is the output of a command. Text typed there is a prompt, so the shell's own
	// prompt is not shown afterwards.
	block
	// shellPrompt is the shell, at the user's wish. Text typed there is a command.
	shellPrompt
)

func (v *view) onShell() bool { return v.showing == block || v.showing == shellPrompt }

func (u *UI) connecting() bool {
	return u.current.HasAgent() && u.current.Agent() == nil && !u.panes.LinkLost()
}

// ownShell reports whether the wrapped shell is on screen, with nothing of lineup's in it.
func (u *UI) ownShell() bool { return !u.current.HasAgent() && u.current.Shell().Job() == nil }

// showsBlock reports whether the shell is on screen for lineup's sake.
func (u *UI) showsBlock() bool {
	return u.view.onShell() || (!u.current.HasAgent() && !u.ownShell())
}

// viewed returns the pane that should be on screen.
func (u *UI) viewed() *pane.Pane {
	sh := u.current.Shell()
	commandOver := sh.Job() == nil && !u.connecting() && !u.panes.LinkLost()
	switch {
	case u.helpers.editor != nil:
		return u.helpers.editor
	case u.view.showing == block && commandOver && u.view.blank != nil:
		return u.view.blank
	case u.view.onShell():
		return sh.Pane()
	}
	return u.current.Pane()
}

// followRow turns the view to where a row has gone.
func (u *UI) followRow(t *tab, r row.Row) {
	atOnce := r.Pace != row.InTurn
	if r.Kind == row.Command && atOnce {
		t.router.ExpectQuestion()
	}
	if t != u.current || !t.HasAgent() {
		return
	}
	switch showing := u.view.showing; {
	case r.Kind == row.Command && showing == mainPane:
		u.view.showing = blockDue
		t.settleTranscript()
	case r.Kind == row.Command: // the shell is on screen already, or about to be
	case showing == blockDue:
		u.view.showing = mainPane
	case showing == shellPrompt && !atOnce: // the user may be about to type another command
	case u.view.onShell() && u.holder() != theCommand:
		u.leaveShell()
	}
}

// settleTranscript leaves the conversation so far with the terminal, so that a command's
// output comes after it.
func (t *tab) settleTranscript() {
	if a := t.Agent(); a != nil {
		t.Pane().Screen.SettleAbove(a.TranscriptEnd())
	}
}

func (u *UI) chooseView() {
	v := &u.view
	if v.showing == blockDue && u.mayLeaveAgent() {
		v.showing = block
	}
	if v.showing == block && v.blank == nil {
		v.blank = u.panes.New()
	}
	if v.onShell() && u.tooSmall() && u.current.Shell().Job() == nil && !u.connecting() {
		u.leaveShell()
	}
	u.placeKeyboard()
	if u.display.Busy() {
		return
	}
	if v.showing != blockDue && u.helpers.editor == nil {
		u.showReleased()
	}
	u.followRedraw()
	if !u.awaitsRedraw() {
		u.display.Show(u.viewed().Screen)
	}
}

// mayLeaveAgent reports whether the agent can go off screen without the rest of what the
// user is typing there going somewhere else.
func (u *UI) mayLeaveAgent() bool {
	s := u.current.Snapshot()
	a := u.current.Agent()
	hasDraft := a != nil && a.MayHoldDraft()
	inUse := hasDraft || (s.Seen.Agent == queue.Blocked && !u.current.panel.IsOpen())
	usersOwnCommand := s.Command.Row.Pace != row.InTurn
	return u.helpers.editor == nil && u.clock.ElapsedOrWake(u.view.typedAt, typingPause) && (!inUse || usersOwnCommand)
}

// showReleased shows each pane that has finished rows, which leaves them with the terminal.
func (u *UI) showReleased() {
	for _, p := range u.panes.TakeReleased() {
		if p.Screen != u.display.Shown() {
			u.display.Fit(p.Screen) // one that is closed has missed any change
			u.display.Show(p.Screen)
		}
	}
}

func (u *UI) leaveShell() {
	u.view.showing = mainPane
	u.closeUnusedInput()
}

// show brings a conversation on screen.
func (u *UI) show(t *tab) {
	u.current.panel.Close()
	u.current = t
	u.keyboard.opening = notForced
	u.keyboard.granted = false
	u.view.typedAt = time.Time{}
	u.view.showing = mainPane
	if t.HasAgent() && t.OwnsJob() {
		u.view.showing = block
	}
}

// switchView goes between an agent and its shell or, if there are several, round the conversations.
func (u *UI) switchView() {
	t := u.current
	hiddenJob := t.HasAgent() && t.OwnsJob() && !u.view.onShell()
	switch {
	case t.Snapshot().Reason == reason.Connecting:
	case hiddenJob:
		u.view.showing = block
	case u.engine.WrapsShell(), len(u.tabs) > 1:
		next := (slices.Index(u.tabs, t) + 1) % len(u.tabs)
		u.show(u.tabs[next])
	case u.view.onShell():
		t.panel.Close()
		u.leaveShell()
	case t.Shell().Pane() == nil:
		t.panel.Refuse(prompt.NoShellYet)
	default:
		u.view.showing = shellPrompt
	}
}

// closeTab leaves the last screen of an agent that has exited in the scrollback, with what
// it left undone.
func (u *UI) closeTab(t *tab, summary engine.Summary) {
	p := t.Pane()
	p.ResetModes()
	if below := p.Screen.RowsBelowCursor(); below > 0 || p.Screen.Cursor().X > 0 {
		p.Print(strings.Repeat("\n", below) + "\r\n")
	}
	cols, _ := u.panes.Size()
	for _, line := range prompt.DescribeClosed(t.Snapshot().Agent, summary.Failures, len(summary.Unsent)) {
		p.Print(glyph.Cut("lineup: "+glyph.Inert(line), 2*cols, "...") + "\r\n")
	}
	p.Release()
	if t == u.current {
		u.show(u.tabs[0])
	}
	u.tabs = slices.DeleteFunc(u.tabs, func(other *tab) bool { return other == t })
}

// Close leaves the terminal as the agent or the wrapped shell left it, with every block above.
func (u *UI) Close() {
	u.TakeEvents()
	for _, t := range u.tabs {
		if p := t.Pane(); t.HasAgent() && p.Running() && p.Screen.Title() != "" {
			u.display.Tell(ansi.SetWindowTitle("")) // the agent will have no chance to
		}
	}
	first := u.tabs[0]
	last := first.Pane()
	if first.Agent() == nil {
		last = first.Shell().Pane()
	}
	u.showReleased()
	u.display.Show(last.Screen)
	u.report(u.reported.afterExit())
	u.display.Close()
}

// AwaitsReply reports whether the terminal still owes lineup an answer, which would
// otherwise be typed into whatever runs next.
func (u *UI) AwaitsReply() bool { return u.display.AwaitsReply() }
