package ui

import (
	"errors"
	"time"

	"lineup/intercept"
	"lineup/intercept/keys"
	"lineup/prompt"
	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/engine"
)

// This file does what the router and the panel ask for.

// linkLostStatus is the status with which ssh ends then, too.
const linkLostStatus = 255

// applyVerdict reports whether the key is used up.
func (u *UI) applyVerdict(verdict intercept.Verdict, k keys.Key) (used bool) {
	t := u.current
	switch verdict {
	case intercept.ToProgram:
		u.toProgram(k)
	case intercept.ToPanel:
		return u.toPanel(k)
	case intercept.ToInput:
		t.panel.LeaveRows()
		return u.toPanel(k)
	case intercept.Aside:
		t.Agent().TypedAside(k)
		u.pressInAgent(k)
	case intercept.CompleteCommand:
		u.toAgent(keys.Key{Kind: keys.Press, Chord: "tab", Raw: "\t", At: k.At})
		return false
	case intercept.CloseInput:
		t.panel.Close()
		return false
	case intercept.TakeWord:
		word, _ := t.Agent().Draft()
		t.Agent().Erase(word)
		t.panel.Insert(word)
		return u.toPanel(k)
	case intercept.TakeDraft:
		u.takeDraft()
	case intercept.Open:
		u.keyboard.granted = false
		t.panel.OpenDeliberately()
	case intercept.OpenRows:
		t.panel.OpenRows()
	case intercept.PassOpenKey:
		t.panel.Close()
		u.toProgram(k)
	case intercept.ToggleAuto:
		u.do(queue.ToggleAuto{})
	case intercept.SwitchView:
		u.switchView()
	case intercept.ToggleGrant:
		u.keyboard.granted = !u.keyboard.granted
	case intercept.HoldQueue:
		u.do(queue.Hold{})
	case intercept.SignalCommand:
		k.Raw = k.Legacy()
		t.Shell().Press(k)
	case intercept.SuspendLineup:
		if u.engine.WrapsShell() {
			u.show(u.tabs[0])
		} else {
			u.Suspend()
		}
	case intercept.Drop, intercept.Wait:
	}
	return true
}

func (u *UI) do(command queue.Command) {
	if err := u.current.Do(command); err != nil {
		u.Warn(err)
	}
}

// toProgram gives a key to the child on screen.
func (u *UI) toProgram(k keys.Key) {
	t := u.current
	u.keyboard.verdict = intercept.ToProgram
	switch {
	case u.helpers.editor != nil:
		u.helpers.editor.Press(k)
	case u.ownShell():
		t.Shell().Type(k)
	case u.showsBlock():
		t.Shell().Press(k)
	case t.Agent() != nil:
		u.toAgent(k)
	}
}

func (u *UI) toAgent(k keys.Key) {
	u.current.Agent().Typed(k)
	u.pressInAgent(k)
}

func (u *UI) pressInAgent(k keys.Key) {
	if k.Chord == "enter" {
		u.view.typedAt = time.Time{}
	} else if k.IsText() || k.Kind == keys.Press {
		u.view.typedAt = u.clock.Now()
	}
	u.current.Pane().Press(k)
}

func (u *UI) toPanel(k keys.Key) (used bool) {
	t := u.current
	u.view.typedAt = time.Time{}
	if u.keyboard.opening == forBlock {
		u.keyboard.opening = notForced
	}
	if k.IsText() && t.MayAskForSecret() && !t.panel.Deliberate() {
		t.draft.riskyKeyAt = k.At
	}
	t.panel.SetScene(u.panelSurroundings(), u.tabList())
	t.panel.Open()
	request := t.panel.Key(k)
	u.applyRequest(request, k)
	return request != prompt.Reroute
}

// takeDraft moves the draft from the agent's editor to the queue.
func (u *UI) takeDraft() {
	t := u.current
	text, exact := t.Agent().Draft()
	if !exact {
		t.panel.Refuse(prompt.DraftUnreadable)
		return
	}
	line := row.Row{Text: text}
	if command := t.Agent().SlashCommand(); command.Line != "" && !t.Options().Syntax.StartsWithWord(text) {
		line.Text = command.Line
	}
	err := t.Do(queue.Submit{Row: line})
	if err != nil {
		u.Warn(err)
	}
	if err == nil || errors.Is(err, row.ErrBare) {
		t.Agent().Erase(text)
		t.panel.Remember(line)
		u.view.typedAt = time.Time{}
	}
}

func (u *UI) applyRequest(request prompt.Request, k keys.Key) {
	t := u.current
	switch request {
	case prompt.Finished:
		if u.dialogShows() {
			u.keyboard.opening = forDialog
		} else {
			t.panel.Close()
		}
	case prompt.Dismiss:
		t.panel.Close()
		if !u.connecting() {
			u.leaveShell()
		}
	case prompt.PassBang:
		u.passBang(k)
	case prompt.PassKey:
		actsAsEnter := k.Raw == "\r" // Ctrl-Enter, in the encoding that the agent has asked for
		if !u.showsBlock() && !actsAsEnter {
			u.current.passing = append(u.current.passing, k)
			u.passKeys(u.current)
		}
	case prompt.OtherView:
		u.switchView()
	case prompt.GiveKeyboard:
		u.giveKeyboard()
	case prompt.Choose:
		for _, other := range u.tabs {
			if other.ID().Number == t.panel.Chosen() {
				u.show(other)
			}
		}
	case prompt.ExternalEditor:
		u.startEditor()
	case prompt.ListDir:
		u.startListing()
	case prompt.Reroute, prompt.Nothing:
	}
}

// agentTakesKeys reports whether a key from the panel could go to the agent without
// answering a dialog or getting into a prompt of lineup's.
func (u *UI) agentTakesKeys() bool {
	a := u.current.Agent()
	return a != nil && !a.Delivering() && u.current.Snapshot().Seen.Agent != queue.Blocked
}

// passKeys gives the agent the keys that the panel has had no use for, once lineup has finished
// typing any prompt. They were not meant for a dialog, so one that has opened gets none.
func (u *UI) passKeys(t *tab) {
	a := t.Agent()
	if a != nil && a.Delivering() {
		return
	}
	passing := t.passing
	t.passing = nil
	if t == u.current && u.agentTakesKeys() {
		for _, k := range passing {
			u.toAgent(k)
		}
	}
}

func (u *UI) passBang(k keys.Key) {
	t := u.current
	if !u.agentTakesKeys() || t.Snapshot().Seen.Editor == queue.Absent {
		t.panel.Refuse(prompt.NoEditorForBang)
		return
	}
	t.panel.Close()
	u.leaveShell()
	u.toProgram(k)
}

func (u *UI) giveKeyboard() {
	t := u.current
	if t.Shell().Job() == nil {
		t.panel.Refuse(prompt.NoCommandRunning)
		return
	}
	if t.HasAgent() && !u.view.onShell() {
		u.view.showing = block
	}
	u.keyboard.granted = true
}

func (u *UI) quitAfterLostLink() {
	u.engine.End(engine.Ending{Status: linkLostStatus, Cause: prompt.DescribeLostLink(u.current.Snapshot())})
}
