package session

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"lineup/intercept"
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/prompt"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/wrap/screen"
)

// linkLost is the status with which ssh ends then, too.
const linkLost = 255

// keyboard holds what the user has typed and lineup has not yet routed.
type keyboard struct {
	reader     keys.Reader
	backlog    []keys.Key
	toProgram  bool              // the last press went to the program, so its release does too
	keptOpen   bool              // the input stayed open after Enter, because of a dialog
	listingAt  time.Time         // keys wait while Tab's directory is read
	verdict    intercept.Verdict // on the last key
	keyAt      time.Time         // when the last key was routed
	shellKeyAt time.Time         // when the last one came that went to the wrapped shell
	childDrag  bool              // a mouse button went down over the child
}

// Input takes what the terminal has sent.
func (s *Session) Input(p []byte) {
	s.take(s.keyboard.reader.Feed(p, s.clock.Now()))
	s.inspectForKeys()
}

// take passes on at once what the terminal says of itself, and keeps the rest
// in order.
func (s *Session) take(all []keys.Key) {
	for _, k := range all {
		switch {
		case k.Kind == keys.Reply, k.Kind == keys.Position && s.display.AwaitsPosition():
			s.sendTo(s.display.Reply(k.Raw))
		case k.Kind == keys.Focus:
			if shown := s.display.Shown(); shown != nil && shown.Modes().On(screen.FocusReports) {
				s.sendTo(shown, k.Raw)
			}
		default:
			if s.display.BorrowsKeys() {
				k.Raw = k.Legacy()
			}
			s.keyboard.backlog = append(s.keyboard.backlog, k)
		}
	}
}

func (s *Session) sendTo(shadow *screen.Screen, bytes string) {
	for _, c := range s.convs {
		if sh := c.shell; sh.runner != nil && sh.screen == shadow && sh.runner.Muted() {
			return // it would be read as part of the handshake
		}
	}
	for _, p := range s.panes {
		if p.screen == shadow {
			s.send(p, bytes)
		}
	}
}

// routeKey deals with the first key of the backlog, and reports whether it could.
func (s *Session) routeKey() bool {
	kb := &s.keyboard
	if len(kb.backlog) == 0 || s.view.suspended || s.inspections > 0 || !s.clock.Over(kb.listingAt, listWait) {
		return false
	}
	if runner := s.convs[0].shell.runner; runner != nil && runner.Answering() && !s.clock.Over(kb.backlog[0].At, listWait) {
		return false // keys that were typed before this one are on their way back
	}
	k, used := kb.backlog[0], true
	switch {
	case k.Kind == keys.Mouse:
		s.mouse(k)
	case k.Kind == keys.Release:
		if kb.toProgram {
			s.toProgram(k)
		}
	case s.link == cut && s.editor == nil && k.Chord == "ctrl+c" && s.conv.panel.Idle():
		s.end.reason = "the link to " + s.options.Link.Name + " dropped"
		s.finish(linkLost)
	case s.editor != nil, s.tooSmall() && s.conv.panel.Idle() && k.Chord != "ctrl+z":
		s.toProgram(k)
	default:
		verdict := s.conv.router.Route(kb.backlog, s.scene())
		if verdict == intercept.Wait {
			return false
		}
		if kb.keyAt = s.clock.Now(); verdict != kb.verdict {
			kb.verdict = verdict
			s.trace("keys", verdict.String)
		}
		kb.toProgram, s.changed = false, s.changed || verdict != intercept.ToProgram
		s.changed = s.conv.panel.Seen() || s.changed
		used = s.obey(verdict, k)
	}
	if used {
		kb.backlog = kb.backlog[1:]
	}
	return true
}

func (s *Session) panelScene() intercept.Panel {
	p := s.conv.panel
	return intercept.Panel{Open: p.IsOpen(), Deliberate: p.Deliberate(), Idle: p.Idle()}
}

func (s *Session) scene() intercept.Scene {
	c := s.conv
	a, q := c.agent, c.queue
	scene := intercept.Scene{
		Panel: s.panelScene(),
		Queue: intercept.Queue{
			Words: c.words, CapturesText: q.Auto() && q.Busy() || q.Captures(), CapturesLine: q.Captures(),
			CountingDown: q.CountingDown(),
		},
		Prompt: s.usersShell(), Alone: len(s.convs) == 1,
	}
	if !c.home {
		scene.Agent = intercept.Agent{
			Editor: c.seen.Editor, Draft: func() string { text, _ := a.Draft(); return text },
			Typing: a.Typing(), TakesEnter: a.TakesEnter(), Delivering: c.delivering(), Blank: a.Blank(),
			DialogSince: a.DialogSince(), Blocked: c.seen.Agent == queue.Blocked,
			Suspends: a.Profile().Known() || s.keyboard.backlog[0].Chord == "ctrl+z" && s.mode(c.pane).Signals,
		}
	}
	if s.showsBlock() {
		block := s.block(c.shell)
		scene.Block = &block
	}
	return scene
}

// obey reports whether the key is used up.
func (s *Session) obey(verdict intercept.Verdict, k keys.Key) bool {
	c := s.conv
	switch verdict {
	case intercept.ToProgram:
		s.toProgram(k)
	case intercept.TakeWord:
		word, _ := c.agent.Draft()
		c.agent.Erase(word)
		c.panel.Insert(word)
		fallthrough
	case intercept.Capture, intercept.ToPanel:
		s.view.typedAt, s.view.unasked = time.Time{}, false
		if c.home && !c.panel.Deliberate() && c.panel.Idle() && k.IsText() && !strings.HasPrefix(k.Text, "!") {
			c.panel.SetDraft(queue.Row{Kind: queue.Command}) // it was typed at a shell
		}
		c.panel.Open()
		return s.grant(c.panel.Key(k), k)
	case intercept.TakeDraft:
		s.takeDraft()
	case intercept.Open:
		c.panel.OpenDeliberately()
	case intercept.PassOpenKey:
		c.panel.Close()
		s.toProgram(k)
	case intercept.ToggleAuto:
		c.note(queue.ToggleAuto{})
	case intercept.SwitchView:
		s.switchView()
	case intercept.HoldQueue:
		c.note(queue.Hold{})
	case intercept.SignalBlock:
		k.Raw = map[keys.Chord]string{"ctrl+c": "\x03", "ctrl+z": "\x1a"}[k.Chord]
		s.toShell(k)
	case intercept.SuspendLineup:
		if s.wrapsShell() {
			s.show(s.convs[0])
		} else {
			s.Suspend()
		}
	case intercept.Drop, intercept.Wait:
	}
	return true
}

func (s *Session) toProgram(k keys.Key) {
	s.keyboard.toProgram = true
	switch to := s.viewed(); to {
	case s.conv.shell.pane:
		s.toShell(k)
	case s.conv.pane:
		if k.Chord == "enter" {
			s.view.typedAt = time.Time{}
		} else if k.IsText() || k.Kind == keys.Press {
			s.view.typedAt = s.clock.Now()
		}
		s.conv.agent.Typed(k)
		fallthrough
	default:
		s.press(to, k)
	}
}

// takeDraft moves the draft from the agent's editor to the queue.
func (s *Session) takeDraft() {
	c := s.conv
	text, exact := c.agent.Draft()
	if !exact {
		c.panel.Tell(fmt.Sprintf("lineup cannot read all of this draft, so it stays here: press Enter after the turn, or now with auto-queue off (%s)",
			s.options.Keymap.Label(keymap.ToggleAuto)))
		return
	}
	if err := c.step(queue.Submit{Text: text}); err == nil || errors.Is(err, queue.ErrBare) {
		c.agent.Erase(text)
		c.panel.Remember(queue.Row{Text: text})
		s.view.typedAt = time.Time{}
	}
}

// grant does what the panel asked for, and reports whether the key is used up.
func (s *Session) grant(request prompt.Request, k keys.Key) bool {
	c := s.conv
	switch request {
	case prompt.Submitted:
		if s.keyboard.keptOpen = !c.agent.DialogSince().IsZero(); !s.keyboard.keptOpen {
			c.panel.Close()
		}
	case prompt.Dismiss:
		if c.panel.Close(); !c.shell.connecting {
			s.leaveShell()
		}
	case prompt.PassKey:
		if c.home || !c.launched || c.seen.Editor == queue.Absent || c.seen.Agent == queue.Blocked || c.agent.Delivering() {
			c.panel.Tell("no agent's editor can take a ! just now")
			break
		}
		c.panel.Close()
		s.leaveShell()
		s.toProgram(k)
	case prompt.OtherView:
		s.switchView()
	case prompt.GiveKeyboard:
		if c.shell.owner == nil {
			c.panel.Tell("no command is running")
			break
		}
		s.view.shell, s.view.blockDue = !c.home, false
		c.router.Grant()
	case prompt.Choose:
		if chosen := s.numbered(c.panel.Chosen()); chosen != nil {
			s.show(chosen)
		}
	case prompt.Restore:
		c.record.job.Recall = &api.Recall{}
	case prompt.Approve, prompt.Refuse:
		s.decide(c, request == prompt.Approve)
	case prompt.External:
		s.startEditor()
	case prompt.Complete:
		s.startListing()
	case prompt.Reroute, prompt.Nothing:
	}
	return request != prompt.Reroute
}
