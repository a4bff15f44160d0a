package session

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/program"
	"lineup/prompt/editor"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/shellhooks"
	"lineup/wrap/vt"
)

const (
	// A starting shell sets modes and draws prompts of its own. Only one that
	// takes longer than this may be asking something.
	startGrace = 2 * time.Second
	// modeInterval is how often a silent command is checked for asking.
	modeInterval = 500 * time.Millisecond
	// leaveAll ends whatever a program that has gone was in the middle of.
	leaveAll = "\x18\x1b[?1049l\x1b[!p\x1b[?2004l"
)

// A shell is the user's shell. Its pane is nil until it is first needed, and
// outlives it, so that a shell's last words can still be shown.
type shell struct {
	*pane
	dir           string
	env, agentEnv []string           // what it starts with, and what the last agent beside it did
	runner        *shellhooks.Runner // nil unless the shell is alive
	startedAt     time.Time
	connecting    bool // the agent waits to be told this shell's environment

	owner   *conversation // whose command is on its way, or running
	engaged bool          // the user is running one of their own
	line    ownLine
	lastKey keys.Chord    // that the command got
	echoed  editor.Buffer // what the user has typed to it, and could see
	output  tail
	mode    program.TerminalState
}

func (s *Session) newShell(dir string, env []string) *shell {
	return &shell{dir: dir, env: env, agentEnv: env}
}

func (s *Session) startShell(sh *shell) {
	if sh.pane == nil {
		sh.pane = s.newPane()
		sh.token = func(t *vt.Token) bool { return s.shellToken(sh, t) }
		sh.run = func(output []byte) int { return s.shellRun(sh, output) }
		sh.exited = func(status int) { s.shellExited(sh, status) }
	}
	o := s.options
	hooks := shellhooks.Hooks{Nonce: o.Nonce, Report: sh.connecting, Login: sh.env == nil && (o.Login || o.Link != nil)}
	if s.wrapsShell() && sh.env == nil {
		hooks.Agents = o.Agents.Names()
	}
	sh.runner, sh.startedAt = shellhooks.NewRunner(o.Nonce, &s.clock), s.clock.Now()
	s.start(sh.pane, Shell, func(login string) program.Program {
		if _, err := shellhooks.For(login); err != nil && !s.wrapsShell() {
			login = "" // the agent can start from the default shell
		}
		shell, err := shellhooks.For(cmp.Or(o.Shell, login, shellhooks.Default))
		if err != nil {
			return program.Program{Args: []string{"sh", "-c", `echo "lineup: $0"; exit 2`, err.Error()}}
		}
		p := shell.Program(hooks)
		p.Dir, p.Env = sh.dir, sh.env
		if o.Link == nil && sh.env == nil {
			p.Env = append(slices.Clip(o.Env), api.EnvID+"="+api.ID{Process: o.Process}.String())
		}
		return p
	})
}

// wraps reports whether sh is the wrapped shell.
func (s *Session) wraps(sh *shell) bool { return s.convs[0].home && s.convs[0].shell == sh }

// shellName returns what to call a shell, which may not have started.
func (s *Session) shellName() string {
	if shell, err := shellhooks.For(s.options.Shell); err == nil {
		return shell.Name
	}
	return "the shell"
}

// shellTaken reports whether a command would have to wait for the shell.
func (s *Session) shellTaken(sh *shell) bool {
	if sh.owner != nil || sh.connecting || s.link == cut {
		return true
	}
	for _, c := range s.convs {
		if _, running := c.queue.Running(); running && c.shell == sh {
			return true
		}
	}
	return sh.runner != nil && (!sh.runner.Free() || sh.screen.Alternate() || s.halfTyped(sh))
}

func (s *Session) shellToken(sh *shell, t *vt.Token) (shows bool) {
	runner := sh.runner
	if t.Kind == vt.OSC {
		number, body := t.Command()
		if number != shellhooks.MarkCommand {
			return true
		}
		switch runner.Mark(body) {
		case shellhooks.EndOfBlock:
			s.endBlock(sh, "")
		case shellhooks.BeforePrompt:
			sh.screen.Settle()
			sh.line.begun = sh.line.begun && runner.Stage() > shellhooks.Engaged // it comes back after lineup's commands
		case shellhooks.NoBoundary:
		}
		return false
	}
	if t.Kind == vt.Text || t.Kind == vt.Control || t.Kind == vt.CSI {
		sh.keep(t.Raw)
	}
	return !runner.Muted() || t.Kind == vt.CSI && (t.Private != 0 || t.Intermediate != 0)
}

func (s *Session) shellRun(sh *shell, output []byte) (n int) {
	if !sh.runner.Muted() {
		n = s.display.Run(sh.screen, output)
		sh.keep(output[:n])
	}
	return n
}

func (sh *shell) keep(output []byte) {
	if sh.runner.Stage() == shellhooks.Running && !sh.screen.Alternate() {
		sh.output.add(output)
	}
}

// endBlock hands the shell's rows so far over to the terminal, after reset.
func (s *Session) endBlock(sh *shell, reset string) {
	if s.print(sh.pane, reset); sh.screen.Cursor().X > 0 {
		s.print(sh.pane, "\r\n")
	}
	s.release(sh.pane)
}

// advanceShell reports whether a command has ended or an agent begun.
func (s *Session) advanceShell(c *conversation) (moved bool) {
	sh := c.shell
	if rows := c.queue.Rows(); sh.pane == nil && len(rows) > 0 && rows[len(rows)-1].Kind == queue.Command && s.link != cut {
		s.startShell(sh) // so that it is at its prompt when the row fires
	}
	if runner := sh.runner; runner != nil {
		if call := runner.Call(); call != nil {
			s.answerCall(sh, call)
			moved = true
		}
		if unread := runner.Unread(); unread != "" {
			s.retype(unread)
		}
		keys, result := runner.Advance()
		if s.send(sh.pane, string(keys)); result != nil {
			s.commandEnded(sh, s.judge(sh, *result), result.Status)
			moved = true
		}
		s.followUser(sh, runner.Stage() == shellhooks.Engaged)
	}
	if sh.mode = (program.TerminalState{}); sh.owner != nil || sh.connecting {
		if s.inspections == 0 && (sh.outputAt.After(sh.inspectedAt) || s.clock.Over(sh.inspectedAt, modeInterval)) {
			s.inspect(sh.pane)
		}
		sh.mode = s.mode(sh.pane)
	} else if sh.pane != nil {
		sh.state = program.TerminalState{}
	}
	c.router.Watch(s.block(sh))
	return moved
}

// followUser treats the end of the user's own command as that of a queued one, for
// the rows that wait behind it.
func (s *Session) followUser(sh *shell, engaged bool) {
	if home := s.convs[0]; sh.engaged && !engaged && home.home && sh.owner == nil && len(home.queue.Rows()) > 0 {
		if how, ok := map[keys.Chord]queue.Ending{"ctrl+c": queue.Interrupted, "ctrl+z": queue.Suspended}[sh.lastKey]; ok {
			home.interruptedAt = s.clock.Now()
			home.note(queue.CommandEnded{How: how})
		}
	}
	sh.engaged = engaged
}

// dropShell gives up on a shell.
func (s *Session) dropShell(sh *shell) {
	s.hangUp(sh.pane)
	sh.runner = nil
	s.endBlock(sh, leaveAll)
}

func (s *Session) shellExited(sh *shell, status int) {
	if sh.connecting || s.wraps(sh) {
		if sh.owner != nil && sh.runner.Stage() >= shellhooks.Loaded {
			s.commandEnded(sh, queue.ShellExited, status)
		}
		s.finish(status)
		return
	}
	c := s.convs[slices.IndexFunc(s.convs, func(c *conversation) bool { return c.shell == sh })]
	stage, how := sh.runner.Stage(), queue.ShellExited
	if s.dropShell(sh); stage == shellhooks.Starting {
		c.panel.Warn(fmt.Sprintf("%s exited with status %d before its first prompt: check its startup files, or use --shell", s.shellName(), status))
	} else {
		c.panel.Warn(fmt.Sprintf("%s exited with status %d: the next command gets a new shell, without this one's directory and variables", s.shellName(), status))
	}
	if stage < shellhooks.Loaded && sh.owner != nil {
		how = queue.NeverRan
	}
	if sh.owner != nil {
		s.commandEnded(sh, how, status)
	} else if stage != shellhooks.Starting {
		c.note(queue.CommandEnded{How: how})
	}
}

// starting reports whether something waits for the shell's first prompt.
func (sh *shell) starting() bool {
	return sh.connecting || sh.owner != nil && sh.runner.Stage() == shellhooks.Starting
}
