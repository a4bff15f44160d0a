package session

import (
	"fmt"
	"slices"
	"time"

	"lineup/intercept"
	"lineup/internal/lib/program"
	"lineup/prompt"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/wrap/agent"
	"lineup/wrap/agent/profile"
	"lineup/wrap/vt"
)

// countdown is how long the user has, after interrupting a command, to stop the
// rest of the queue too.
const countdown = 3 * time.Second

// A conversation is one running agent with its queue. A wrapped shell's own queue
// is one too, whose pane is the shell's and whose agent never runs.
type conversation struct {
	*pane
	number    int
	words     []string // lineup's slash words
	home      bool
	launched  bool
	dir       string
	hideTitle bool
	// caller, if set, is the shell that waits for the agent's exit status.
	caller *shell

	agent  *agent.Agent
	shell  *shell
	queue  *queue.Queue
	panel  *prompt.Panel
	router *intercept.Router

	seen          queue.Observe
	status        prompt.Status
	fired         []queue.Row // until they are saved as sent
	interruptedAt time.Time
	record        record
	script        script
	attention     attention
}

// begin makes the first conversation.
func (s *Session) begin() (c *conversation) {
	o := s.options
	sh := s.newShell(o.Dir, nil)
	switch {
	case s.wrapsShell():
		s.startShell(sh)
		c = s.newConversation(profile.Profile{}, sh, sh.pane, o.Dir)
	case o.Link != nil:
		sh.connecting, s.view.shell = true, true
		s.startShell(sh)
		c = s.newConversation(o.Agent.Profile, sh, s.newPane(), o.Dir)
	default:
		c = s.newConversation(o.Agent.Profile, sh, s.newPane(), o.Dir)
		s.launch(c, *o.Agent, o.Dir, o.Env)
	}
	c.note(queue.Add{Rows: o.Plan})
	return c
}

func (s *Session) newConversation(known profile.Profile, sh *shell, p *pane, dir string) *conversation {
	c := &conversation{pane: p, number: s.lastNumber, home: p == sh.pane, shell: sh, dir: dir}
	s.lastNumber++
	options := s.options.Queue
	options.NoAgent, c.words = c.home, options.Words()
	c.agent, c.queue = agent.New(known, p.screen, &s.clock), queue.New(options)
	c.panel = prompt.New(c.queue, s.options.Keymap, s.options.Theme, &s.clock)
	c.router = intercept.NewRouter(s.options.Keymap, &s.clock)
	s.convs = append(s.convs, c)
	return c
}

func (s *Session) launch(c *conversation, command profile.Command, dir string, env []string) {
	l, id := command.Launch(dir, env), s.id(c).String()
	l.Set = append(l.Set, api.EnvID+"="+id, api.EnvAgent+"="+id)
	c.agent = agent.New(command.Profile, c.screen, &s.clock)
	c.launched, c.dir, c.hideTitle = true, command.Dir(dir), l.HideTitle
	c.token = func(t *vt.Token) bool { return s.agentToken(c, t) }
	c.run = func(output []byte) int {
		n := s.display.Run(c.screen, output)
		if n > 0 {
			c.agent.Drawing()
		}
		return n
	}
	c.drew = c.agent.Drew
	c.exited = func(status int) { s.agentExited(c, status) }
	s.start(c.pane, Agent, func(string) program.Program { return l.Program })
	c.record.job.Recall = &api.Recall{Peek: true}
	s.trace("launch", func() string {
		return fmt.Sprintf("conversation %d, profile known: %t", c.number, command.Profile.Known())
	})
}

func (s *Session) id(c *conversation) api.ID {
	return api.ID{Process: s.options.Process, Number: c.number}
}

func (c *conversation) name() string {
	if c.home {
		return "shell"
	}
	return c.agent.Profile().Name
}

// step gives the queue an event, and shows why if it is refused.
func (c *conversation) step(e queue.Event) error {
	err := c.queue.Step(e)
	if err != nil {
		c.panel.Warn(err.Error())
	}
	return err
}

// note gives the queue an event that it cannot refuse.
func (c *conversation) note(e queue.Event) { _ = c.step(e) }

func (s *Session) agentToken(c *conversation, t *vt.Token) (shows bool) {
	if t.Kind != vt.OSC {
		if c.agent.Drawing(); c.agent.Repaints(t) {
			s.print(c.pane, "\x1b[r")
		}
		return t.Kind != vt.Control || t.Final != '\a' || !c.attention.batch
	}
	switch number, body := t.Command(); {
	case number == agent.StatusCommand && string(body) == "?":
		s.send(c.pane, agent.ProbeAnswer)
		return false // the terminal's answer too would land in the agent's editor
	case number == agent.StatusCommand:
		c.agent.Report(body)
		s.trace("report", func() string { return fmt.Sprintf("%d: %s", c.number, agent.Redact(body)) })
		return false // lineup reports for it
	case number == "0" || number == "2":
		return !c.hideTitle
	}
	return !c.attention.batch || !isNotification(t)
}

// advanceConversation reports whether anything happened.
func (s *Session) advanceConversation(c *conversation) bool {
	c.note(queue.ShellTaken(s.shellTaken(c.shell)))
	events := s.advanceAgent(c)
	if seen := s.observe(c); seen != c.seen {
		s.changed, c.seen = true, seen
		s.traceEvent(c, seen)
	}
	c.note(c.seen)
	if c.queue.CountingDown() && s.clock.Over(c.interruptedAt, countdown) {
		c.note(queue.CountdownOver{})
	}
	s.followSchedule(c)
	fired := c.queue.Fired()
	for _, row := range fired {
		s.logSent(c, row)
	}
	if c.fired = append(c.fired, fired...); len(c.fired) > 0 {
		s.save()
	}
	if len(c.fired) == 0 || !s.savedUpTo(c.record.sentAt) {
		return events || len(fired) > 0
	}
	row := c.fired[0]
	c.fired = c.fired[1:]
	s.dispatch(c, row)
	return true
}

func (s *Session) advanceAgent(c *conversation) bool {
	if !c.launched || s.link == cut {
		return false
	}
	events, keys := c.agent.Advance()
	s.send(c.pane, string(keys))
	for _, e := range events {
		s.traceEvent(c, e)
		switch e := e.(type) {
		case queue.Entered:
			c.panel.Remember(queue.Row{Text: string(e)})
			s.startAfresh(c, string(e))
		case queue.TurnEnded:
			c.attention.ran = true
			s.logEnded(c, queue.Prompt, e.String(), nil)
		case queue.Undelivered:
			s.logEnded(c, queue.Prompt, "not delivered", nil)
		}
		c.note(e)
	}
	probe, due := c.agent.SubagentProbe()
	if due {
		probe.Dir = c.dir
		probe.Env = c.shell.agentEnv
		s.errand(probe, func(_ []string, status int) { c.agent.Counted(status) })
	}
	return len(events) > 0
}

func (s *Session) observe(c *conversation) queue.Observe {
	seen := queue.Observe{InputFree: c == s.conv && c.panel.InputEmpty() && s.editor == nil && !s.tooSmall()}
	switch {
	case s.link == cut:
		seen.Agent, seen.Editor = queue.Cut, queue.Absent
	case c.home:
		seen.Agent, seen.Editor = queue.Ready, queue.Empty
	case c.launched:
		seen.Agent, seen.Editor = c.agent.State(), c.agent.Editor()
	}
	return seen
}

// dispatch sends a row that has fired. The agent may have moved on while that was
// being saved, so a prompt is checked once more.
func (s *Session) dispatch(c *conversation, row queue.Row) {
	s.trace("fire", func() string {
		return fmt.Sprintf("%d: %s %d, %d bytes", c.number, row.Kind, int(row.ID), len(row.Text))
	})
	if row.Pace == queue.Forced {
		c.agent.GoOn()
	}
	switch {
	case row.Kind == queue.Command:
		s.run(c, row.Text)
		return
	case !c.agent.Takes(row):
		s.logEnded(c, queue.Prompt, "not delivered", nil)
		c.note(queue.Undelivered{Retracted: true})
		return
	case row.Pace == queue.AtOnce:
		s.startAfresh(c, row.Text)
	}
	if c.agent.Deliver(row); c != s.conv {
		return
	}
	if s.view.blockDue = false; s.view.shell && !s.commandHasKeyboard() {
		s.leaveShell()
	}
}

// takeBack returns to the queue what has fired and is known not to have gone out.
func (s *Session) takeBack(c *conversation) {
	c.note(queue.Observe{Agent: queue.Starting})
	c.note(queue.ShellTaken(true))
	for _, row := range append(c.fired, c.queue.Fired()...) {
		if row.Kind == queue.Command {
			c.note(queue.CommandEnded{How: queue.NeverRan})
		} else {
			c.note(queue.Undelivered{})
		}
	}
	if c.fired = nil; c.agent.Delivering() && !c.agent.Entered() {
		c.note(queue.Undelivered{})
	}
}

// delivering reports whether lineup is typing into the agent, or is about to.
func (c *conversation) delivering() bool {
	rows := c.queue.Rows()
	urgent := len(rows) > 0 && rows[0].Pace != queue.InTurn && rows[0].Kind == queue.Prompt
	return c.agent.Delivering() || urgent && c.queue.Wait() == queue.ForScreen ||
		slices.ContainsFunc(c.fired, func(r queue.Row) bool { return r.Kind == queue.Prompt })
}
