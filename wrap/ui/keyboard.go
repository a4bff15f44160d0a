package ui

import (
	"log/slog"
	"time"

	"lineup/intercept"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/agent"
	"lineup/wrap/display"
	"lineup/wrap/screen"
)

// keyboard holds what the user has typed and lineup has not yet routed.
type keyboard struct {
	reader  keys.Reader
	backlog []keys.Key
	verdict intercept.Verdict // on the last key; its release goes the same way
	keyAt   time.Time         // when that was routed

	opening   opening
	granted   bool // the user has given the running command the keyboard
	childDrag bool // a mouse button went down over the child
}

// retype puts keys that a shell has handed back at the front of the backlog.
func (kb *keyboard) retype(raw string, at time.Time) {
	var reader keys.Reader
	kb.backlog = append(reader.Feed([]byte(raw), at), kb.backlog...)
}

// Input takes what the terminal has sent.
func (u *UI) Input(bytes []byte) { u.receive(u.keyboard.reader.Feed(bytes, u.clock.Now())) }

// ExpireInput takes a lone Esc for a key, once nothing more of a sequence can be expected.
func (u *UI) ExpireInput() { u.receive(u.keyboard.reader.Expire(u.clock)) }

// ReturnKeys returns what withdraws the display's request for extended keys, if it has made one.
func (u *UI) ReturnKeys() string {
	if u.display.BorrowsKeys() {
		return display.ReturnKeys
	}
	return ""
}

// receive passes on at once what the terminal says of itself, and keeps the rest in order.
func (u *UI) receive(all []keys.Key) {
	for _, k := range all {
		switch {
		case k.Kind == keys.Reply, k.Kind == keys.Position && u.display.AwaitsPosition():
			u.sendTo(u.display.Reply(k.Raw))
		case k.Kind == keys.Focus:
			if shown := u.display.Shown(); shown != nil && shown.Modes().On(screen.FocusReports) {
				u.sendTo(shown, k.Raw)
			}
		default:
			if u.display.BorrowsKeys() { // no child has asked for this encoding
				k.Raw = k.Legacy()
			}
			u.keyboard.backlog = append(u.keyboard.backlog, k)
		}
	}
}

// sendTo gives a child something that the terminal has said.
func (u *UI) sendTo(shadow *screen.Screen, bytes string) {
	p := u.panes.WithScreen(shadow)
	if p == nil {
		return
	}
	for _, t := range u.tabs {
		if sh := t.Shell(); sh.Pane() == p && sh.Muted() {
			return
		}
	}
	p.Send(bytes)
}

// RouteKey deals with the first key of the backlog, and reports whether it could.
func (u *UI) RouteKey() bool {
	kb := &u.keyboard
	if len(kb.backlog) == 0 || u.keysMustWait() {
		return false
	}
	k := kb.backlog[0]
	panel := u.current.panel
	used := true
	switch {
	case k.Kind == keys.Mouse:
		u.mouse(k)
	case k.Kind == keys.Release:
		if kb.verdict == intercept.ToProgram || kb.verdict == intercept.Aside {
			u.toProgram(k)
		}
	case u.helpers.editor != nil:
		u.toProgram(k)
	case u.panes.LinkLost() && k.Chord == "ctrl+c" && panel.Idle():
		u.quitAfterLostLink()
	case u.tooSmall() && panel.Idle() && k.Chord != "ctrl+z":
		u.toProgram(k)
	default:
		verdict := u.current.router.Route(kb.backlog, u.scene(k))
		if verdict == intercept.Wait {
			return false
		}
		u.noteVerdict(verdict)
		if taken := u.checkForImages(verdict, k); !taken {
			used = u.applyVerdict(verdict, k)
		}
	}
	if used {
		kb.backlog = kb.backlog[1:]
	}
	return true
}

// keysMustWait reports whether something is under way that the next key has to follow.
func (u *UI) keysMustWait() bool {
	if u.Suspended() || u.listing() || u.tabAwaitsFiles() || u.checkingForImages() {
		return true
	}
	earlierKeysOnTheirWay := u.tabs[0].Shell().HoldsKeys()
	return earlierKeysOnTheirWay && !u.clock.ElapsedOrWake(u.keyboard.backlog[0].At, helperWait)
}

func (u *UI) noteVerdict(verdict intercept.Verdict) {
	kb := &u.keyboard
	if verdict != kb.verdict {
		u.options.Debug.Debug("keys", slog.String("verdict", verdict.String()))
	}
	kb.verdict = verdict
	kb.keyAt = u.clock.Now()
	u.current.panel.UserPresent()
}

// scene gathers what the router needs to decide about k. It starts any inspection that
// the decision has to wait for.
func (u *UI) scene(k keys.Key) intercept.Scene {
	t := u.current
	s := t.Snapshot()
	scene := intercept.Scene{
		Panel: u.panelScene(),
		Queue: intercept.Queue{
			Syntax:       t.Options().Syntax,
			Captures:     s.Captures,
			Busy:         s.Busy,
			HasRows:      len(s.Rows) > 0,
			CountingDown: s.CountingDown,
		},
		OwnShell: u.ownShell(),
		Alone:    len(u.tabs) == 1,
	}
	if t.Agent() != nil {
		scene.Agent = u.agentScene(k)
		scene.BringsImages = u.agentCannotHaveImages() && mayBringImages(k)
	}
	if u.showsBlock() {
		checked := t.Shell().CheckFor(k.At)
		block := u.blockScene()
		block.Checked = checked
		scene.Block = &block
	}
	return scene
}

func (u *UI) agentScene(k keys.Key) intercept.Agent {
	a := u.current.Agent()
	s := u.current.Snapshot()
	urgentPrompt := s.Waiting > 0 && s.Head.Pace != row.InTurn && s.Head.Target() == row.Prompt
	aboutToDeliver := s.Delivery.Phase == queue.Saving || (urgentPrompt && s.Wait == reason.Redrawing)
	scene := intercept.Agent{
		Editor: s.Seen.Editor,
		Draft: func() string {
			text, _ := a.Draft()
			return text
		},
		Command:     func() intercept.Command { return commandIn(a) },
		MenuShows:   a.MenuShows,
		Typing:      a.Typing(),
		Editing:     a.Editing(),
		TakesEnter:  a.TakesEnter(),
		Delivering:  a.Delivering() || aboutToDeliver,
		Blank:       a.Blank(),
		DialogSince: a.DialogSince(),
		Blocked:     s.Seen.Agent == queue.Blocked,
	}
	if k.Chord == "ctrl+z" {
		scene.Suspends = u.agentSuspends(k.At)
	}
	return scene
}

func commandIn(a *agent.Agent) intercept.Command {
	switch command := a.SlashCommand(); {
	case command.Line == "":
		return intercept.NotACommand
	case !a.MenuSettled():
		return intercept.Undecided
	case command.Partial:
		return intercept.Partial
	case command.Immediate:
		return intercept.Immediate
	case a.MenuMayBeLate():
		return intercept.Unmatched
	}
	return intercept.Ordinary
}

// agentSuspends says whether Ctrl-Z stops the agent. An unknown program may use it as a key.
func (u *UI) agentSuspends(at time.Time) intercept.Answer {
	if u.current.Agent().Profile().Known() {
		return intercept.Yes
	}
	p := u.current.Pane()
	if p.Inspection().At.Before(at) {
		p.Inspect()
	}
	switch {
	case p.Inspecting():
		return intercept.NotYetKnown
	case p.Inspection().Signals:
		return intercept.Yes
	}
	return intercept.No
}
