package ui

import (
	"lineup/intercept"
	"lineup/queue"
	"lineup/wrap/shell"
)

// This file says who has the keyboard. Package intercept has the rules for single keys.

// A holder is who gets the next ordinary key.
type holder uint8

const (
	// theProgram is the agent, or the user's wrapped shell.
	theProgram holder = iota
	// thePanel is lineup's input, or its rows.
	thePanel
	// theCommand is a command of lineup's that is reading, or that the user has given it to.
	theCommand
	// theEditor is the user's own editor.
	theEditor
)

// An opening is a reason for the input to be open although the user has not asked for it.
type opening uint8

const (
	notForced opening = iota
	// forBlock has opened it because the shell came on screen, and it has had no key since.
	forBlock
	// forDialog has kept it open after Enter, so that the next line does not go to a dialog.
	forDialog
	// forRetype has kept it open after a refused password, which the user may type again.
	forRetype
)

func (u *UI) holder() holder {
	t := u.current
	switch {
	case u.helpers.editor != nil:
		return theEditor
	case u.showsBlock() && t.router.CommandHasKeyboard(u.panelScene(), u.blockScene()):
		return theCommand
	case t.panel.IsOpen():
		return thePanel
	}
	return theProgram
}

// placeKeyboard opens and closes the input where no key does.
func (u *UI) placeKeyboard() {
	kb := &u.keyboard
	t := u.current
	if t.Shell().Job() == nil && !u.connecting() {
		kb.granted = false
	}
	switch {
	case u.view.onShell() && !t.panel.IsOpen():
		kb.opening = forBlock
		t.panel.Open()
	case kb.opening == forDialog && !u.view.onShell() && !u.dialogMayShow():
		u.closeUnusedInput()
	case kb.opening == forRetype && !u.view.onShell() && !t.Snapshot().SecretRisk:
		u.closeUnusedInput()
	}

	// An input that the user opened before they could see a password prompt has no special
	// claim to what they type next.
	showsPasswordPrompt := u.showsBlock() && t.Shell().Question().Kind.Sensitive()
	promptIsNew := showsPasswordPrompt && !t.draft.underPasswordPrompt
	t.draft.underPasswordPrompt = showsPasswordPrompt
	if promptIsNew || u.holder() == theCommand {
		t.panel.Yield()
	}
}

func (u *UI) dialogShows() bool {
	a := u.current.Agent()
	return a != nil && !a.DialogSince().IsZero()
}

func (u *UI) dialogMayShow() bool {
	return u.dialogShows() || u.current.Snapshot().Seen.Editor == queue.Unsettled
}

// closeUnusedInput closes an input that was open only for lineup's own reasons.
func (u *UI) closeUnusedInput() {
	panel := u.current.panel
	if panel.IsOpen() && u.current.Snapshot().SecretRisk {
		u.keyboard.opening = forRetype
		return
	}
	unused := panel.Idle() || u.keyboard.opening == forBlock
	if unused && !panel.Deliberate() && !u.current.Snapshot().Offered {
		panel.Close()
	}
	u.keyboard.opening = notForced
}

func (u *UI) panelScene() intercept.Panel {
	p := u.current.panel
	return intercept.Panel{
		Open:       p.IsOpen(),
		Deliberate: p.Deliberate(),
		Idle:       p.Idle(),
		Composing:  p.Composing(),
		Editing:    p.Composing() && u.current.Snapshot().Editing != 0,
		OnRows:     p.OnRows(),
	}
}

func (u *UI) blockScene() intercept.Block {
	sh := u.current.Shell()
	b := intercept.Block{Granted: u.keyboard.granted}
	switch {
	case sh.TakesKeys():
		b.Phase = intercept.Running
	case sh.Job() != nil:
		b.Phase = intercept.Handshake
	}
	question := sh.Question()
	b.Since = question.Since
	switch question.Kind {
	case shell.Secret:
		b.Reads = intercept.Password
	case shell.MaybeSecret:
		b.Reads = intercept.MaybePassword
	case shell.Line, shell.Keys:
		b.Reads = intercept.Input
	case shell.NoQuestion:
	}
	return b
}
