package session

import (
	"fmt"
	"slices"
	"strings"

	"lineup/intercept"
	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/prompt/editor"
	"lineup/queue"
	"lineup/shellhooks"
)

// This file follows one command of lineup's through a shell.

// judge says what a result means for the queue, and tells the user if the
// command did not run.
func (s *Session) judge(sh *shell, result shellhooks.Result) queue.Ending {
	name, panel := sh.runner.Name(), sh.owner.panel
	row, _ := sh.owner.queue.Running()
	switch result.Outcome {
	case shellhooks.Stopped:
		return queue.Suspended
	case shellhooks.Unheard:
		if s.wraps(sh) {
			panel.Warn(name + " did not take the command, so it is back in the queue: get to a plain prompt, then resume")
		} else {
			panel.Warn(name + " did not take the command, so it is back in the queue; resuming starts a new shell")
			s.dropShell(sh)
		}
		return queue.NeverRan
	case shellhooks.Invalid:
		panel.Warn(fmt.Sprintf("%s ran nothing: a syntax error, or only a comment, in %.200s", name, row.Text))
	case shellhooks.Incomplete:
		panel.Warn(fmt.Sprintf("%s ran nothing: a quote or a block is left open in %.200s", name, row.Text))
	case shellhooks.Exited:
		if sh.lastKey == "ctrl+c" {
			return queue.Interrupted
		}
		if typed := strings.TrimSpace(sh.echoed.String()); sh.runner.Dropped() && typed != "" {
			panel.Remember(queue.Typed(typed))
			m := s.options.Keymap
			panel.Warn(fmt.Sprintf("the command did not read what you typed: %s %s brings it back", m.Label(keymap.Open), m.Label(keymap.Previous)))
		} else if sh.runner.Dropped() {
			panel.Warn("the command did not read all that you typed, so the rest was dropped")
		}
		s.view.lastStatus = result.Status
	}
	return queue.Finished
}

func (s *Session) commandEnded(sh *shell, how queue.Ending, status int) {
	c := sh.owner
	e := queue.CommandEnded{How: how, Result: sh.output.result(status)}
	sh.owner, sh.lastKey, sh.output, c.interruptedAt, c.attention.ran = nil, "", tail{}, s.clock.Now(), true
	s.view.turn = slices.Index(s.convs, c) + 1
	s.traceEvent(c, e)
	if how == queue.Finished && status == shellhooks.NoStatus {
		s.logEnded(c, queue.Command, "no status", nil)
	} else {
		s.logEnded(c, queue.Command, how.String(), &status)
	}
	c.note(e)
}

func (s *Session) run(c *conversation, command string) {
	sh := c.shell
	if sh.runner == nil {
		s.startShell(sh)
	}
	sh.runner.Run(shellhooks.Command{Text: command})
	sh.owner, sh.lastKey, sh.output, sh.echoed = c, "", tail{}, editor.Buffer{}
	s.view.blockDue = s.view.blockDue || c == s.conv && !c.home
}

func (s *Session) block(sh *shell) intercept.Block {
	if sh.owner == nil && !sh.connecting {
		return intercept.Block{}
	}
	if stage := sh.runner.Stage(); stage != shellhooks.Running && stage != shellhooks.Starting && stage != shellhooks.Engaged {
		return intercept.Block{Handshake: true}
	}
	password, remote := sh.mode.Hidden && !sh.mode.Raw, s.options.Link != nil
	if sh.starting() && !password && !remote && !s.clock.Over(sh.startedAt, startGrace) {
		return intercept.Block{Running: true}
	}
	return intercept.Block{
		Running: true, Hidden: sh.mode.Hidden, Raw: sh.mode.Raw, Blind: remote,
		Alternate: sh.screen.Alternate(), MidLine: sh.screen.Cursor().X > 0, OutputAt: sh.outputAt,
	}
}

// toShell gives a key to the command, if there is one to read it, or to the user's
// own prompt.
func (s *Session) toShell(k keys.Key) {
	sh, pressed := s.conv.shell, k.Kind != keys.Release && k.Kind != keys.Mouse
	switch {
	case s.usersShell():
		if pressed && sh.runner != nil {
			sh.runner.Typed(k.Chord == "enter" || k.Chord == "ctrl+j" || k.Chord == "ctrl+c" || k.Chord == "ctrl+z")
			sh.typedOwn(k)
			s.keyboard.shellKeyAt = k.At
		}
	case !s.block(sh).Running:
		return
	case sh.starting() && k.Chord == "ctrl+c" && !sh.connecting && !s.conv.home:
		s.dropShell(sh)
		s.commandEnded(sh, queue.NeverRan, shellhooks.NoStatus)
		return
	}
	if pressed {
		sh.lastKey = k.Chord
	}
	if sh.owner != nil && s.options.Link == nil && !sh.mode.Hidden {
		sh.echo(k)
	}
	s.press(sh.pane, k)
}

func (sh *shell) echo(k keys.Key) {
	switch {
	case k.IsText():
		sh.echoed.Insert(k.Text)
	case k.Chord == "enter":
		sh.echoed.Insert("\n")
	case k.Chord == "backspace":
		sh.echoed.Press(k.Chord)
	}
}

// usersShell reports whether the wrapped shell is on screen, with nothing of ours in it.
func (s *Session) usersShell() bool { return s.conv.home && s.conv.shell.owner == nil }

func (s *Session) showsBlock() bool { return s.view.shell || s.conv.home && !s.usersShell() }

func (s *Session) commandHasKeyboard() bool {
	return s.showsBlock() && s.conv.router.CommandHasKeyboard(s.panelScene())
}
