package session

import (
	"fmt"
	"time"

	"lineup/intercept"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/shellhooks"
	"lineup/wrap/vt"
)

const (
	// A starting shell sets modes and draws prompts of its own. Only one that
	// takes longer than this may be asking something.
	startGrace = 2 * time.Second
	// modeInterval is how often a silent command is checked for asking.
	modeInterval = 500 * time.Millisecond
)

// shell is the user's shell. Its pane is nil until it is first needed, and
// outlives it, so that a shell's last words can still be shown.
type shell struct {
	*pane
	runner      *shellhooks.Runner // nil unless the shell is alive
	startedAt   time.Time
	busy        bool // a command of ours is on its way, or running
	interrupted bool // the last key that it got was Ctrl-C
	unflushed   bool // a block that nobody has seen is not yet in the scrollback
	mode        Mode
}

func (s *Session) startShell() {
	sh := &s.shell
	if sh.pane == nil {
		sh.pane = s.hiddenPane()
	} else {
		s.lastID++
		sh.id = s.lastID
	}
	sh.runner, sh.startedAt = s.options.Shell.NewRunner(s.options.Nonce, &s.clock), s.clock.Now()
	s.act(StartShell{sh.id})
}

func (s *Session) run(command string) {
	sh := &s.shell
	if sh.runner == nil {
		s.startShell()
	}
	sh.runner.Run(command)
	sh.busy, sh.interrupted, s.view.blockDue = true, false, true
}

func (s *Session) shellToken(t *vt.Token) (shows bool) {
	runner := s.shell.runner
	if t.Kind == vt.OSC {
		number, body := t.Command()
		if number == shellhooks.MarkCommand && runner != nil && runner.Mark(body) {
			s.endBlock("")
		}
		return number != shellhooks.MarkCommand
	}
	return runner == nil || !runner.Muted() || t.Kind == vt.CSI && (t.Private != 0 || t.Intermediate != 0)
}

// endBlock hands the shell's rows so far over to the terminal, after reset.
func (s *Session) endBlock(reset string) {
	sh := &s.shell
	own := pane{id: sh.id, screen: sh.screen} // the shell's scanner is in use
	all := func(*vt.Token) bool { return true }
	if s.relay(&own, []byte(reset), all); sh.screen.Cursor().X > 0 {
		s.relay(&own, []byte("\r\n"), all)
	}
	sh.screen.Settle()
	sh.unflushed = s.display.Shown() != sh.screen
}

// advanceShell reports whether a command has ended.
func (s *Session) advanceShell() bool {
	sh := &s.shell
	if rows := s.conv.queue.Rows(); sh.pane == nil && len(rows) > 0 && rows[len(rows)-1].Kind == queue.Command {
		s.startShell() // so that it is at its prompt when the row fires
	}
	var result *shellhooks.Result
	if sh.runner != nil {
		var keys []byte
		keys, result = sh.runner.Advance()
		s.send(sh.id, string(keys))
	}
	if result != nil {
		s.commandEnded(s.judge(*result))
	}
	if sh.mode = (Mode{}); sh.busy {
		sh.mode = s.options.Mode(sh.id)
		s.clock.Over(s.clock.Now(), modeInterval)
	}
	s.router.Watch(s.block())
	return result != nil
}

// judge says what a result means for the queue, and tells the user if the
// command did not run.
func (s *Session) judge(result shellhooks.Result) queue.CommandEnded {
	name, panel := s.options.Shell.Name, s.conv.panel
	row, _ := s.conv.queue.Running()
	switch result.Outcome {
	case shellhooks.Stopped:
		return queue.Suspended
	case shellhooks.Unheard:
		panel.Warn(name + " did not take the command, so it is back in the queue; resuming starts a new shell")
		s.dropShell()
		return queue.NeverRan
	case shellhooks.Invalid:
		panel.Warn(fmt.Sprintf("%s ran nothing: a syntax error, or only a comment, in %.200s", name, row.Text))
	case shellhooks.Incomplete:
		panel.Warn(fmt.Sprintf("%s ran nothing: a quote or a block is left open in %.200s", name, row.Text))
	case shellhooks.Exited:
		if s.shell.interrupted {
			return queue.Interrupted
		}
		s.view.lastStatus = result.Status
	}
	return queue.Finished
}

func (s *Session) commandEnded(how queue.CommandEnded) {
	s.shell.busy, s.conv.interruptedAt = false, s.clock.Now()
	s.conv.note(how)
}

// dropShell gives up on a shell that does not answer.
func (s *Session) dropShell() {
	s.act(HangUp{s.shell.id})
	s.forgetShell()
}

func (s *Session) forgetShell() {
	const reset = "\x18\x1b[?1049l\x1b[!p\x1b[?2004l" // whatever it was in the middle of
	s.shell.runner, s.shell.id, s.shell.scanner = nil, 0, vt.Scanner{}
	s.endBlock(reset)
}

func (s *Session) shellExited(status int) {
	sh, name := &s.shell, s.options.Shell.Name
	stage := sh.runner.Stage()
	s.forgetShell()
	how := queue.ShellExited
	if stage == shellhooks.Starting {
		s.conv.panel.Warn(fmt.Sprintf("%s exited with status %d before its first prompt: check its startup files, or use --shell", name, status))
	} else {
		s.conv.panel.Warn(fmt.Sprintf("%s exited with status %d: the next command gets a new shell, without this one's directory and variables", name, status))
	}
	if stage < shellhooks.Loaded && sh.busy {
		how = queue.NeverRan
	}
	if sh.busy || stage != shellhooks.Starting {
		s.commandEnded(how)
	}
}

// starting reports whether a command waits for the shell's first prompt.
func (sh *shell) starting() bool { return sh.busy && sh.runner.Stage() == shellhooks.Starting }

func (s *Session) block() intercept.Block {
	sh := &s.shell
	if !sh.busy {
		return intercept.Block{}
	}
	if stage := sh.runner.Stage(); stage != shellhooks.Running && stage != shellhooks.Starting {
		return intercept.Block{Handshake: true}
	}
	password := sh.mode.Hidden && !sh.mode.Raw
	if sh.starting() && !password && !s.clock.Over(sh.startedAt, startGrace) {
		return intercept.Block{Running: true}
	}
	return intercept.Block{
		Running: true, Hidden: sh.mode.Hidden, Raw: sh.mode.Raw,
		Alternate: sh.screen.Alternate(), MidLine: sh.screen.Cursor().X > 0, OutputAt: sh.outputAt,
	}
}

// toCommand gives a key to the command, if there is one to read it.
func (s *Session) toCommand(k keys.Key) {
	sh := &s.shell
	switch {
	case !s.block().Running:
	case sh.starting() && k.Chord == "ctrl+c":
		s.dropShell()
		s.commandEnded(queue.NeverRan)
	default:
		if k.Kind != keys.Release && k.Kind != keys.Mouse {
			sh.interrupted = k.Chord == "ctrl+c"
		}
		s.press(sh.pane, k)
	}
}

func (s *Session) commandHasKeyboard() bool {
	return s.view.shell && s.router.CommandHasKeyboard(s.panelScene())
}
