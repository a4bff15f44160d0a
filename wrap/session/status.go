package session

import (
	"fmt"
	"strings"
	"time"

	"lineup/intercept/keymap"
	"lineup/prompt"
	"lineup/queue"
)

// slowShell is how long a shell may take to its first prompt without comment.
const slowShell = 5 * time.Second

// A Report is the state of the queue, for the subcommands.
type Report struct {
	State  queue.State
	Reason string
	Auto   bool
	// Rows must be copied before the next event.
	Rows []queue.Row
	// Offered is the head, while it is in the input; Running is the command.
	Offered, Running *queue.Row
}

// Report returns the state of the queue.
func (s *Session) Report() Report {
	q := s.conv.queue
	r := Report{State: q.State(), Reason: s.currentStatus().Text, Auto: q.Auto(), Rows: q.Rows()}
	if row, ok := q.Lent(); ok {
		r.Offered = &row
	}
	if row, ok := q.Running(); ok {
		r.Running = &row
	}
	return r
}

// currentStatus says what the queue waits for, and which key moves it on.
func (s *Session) currentStatus() prompt.Status {
	status := s.status // a screen about to be redrawn is no news
	switch wait := s.conv.queue.Wait(); {
	case s.editor != nil:
		status = prompt.Status{Text: "in your editor", Key: "save and quit to come back"}
	case s.shell.busy && (s.view.shell && wait != queue.ForDialog || wait == queue.ForCommand || s.router.Asking()):
		status = s.commandStatus()
	case wait >= queue.PausedByError:
		status = s.stoppedStatus(wait)
	case wait != queue.ForScreen || len(s.conv.queue.Rows()) == 0:
		status = s.agentStatus(wait)
	}
	status.Suspended = s.editor != nil || s.commandHasKeyboard()
	status.Block, status.Running = s.view.shell, s.shell.busy
	return status
}

func (s *Session) agentStatus(wait queue.Wait) prompt.Status {
	c := s.conv
	name, waiting := c.agent.Profile().Name, len(c.queue.Rows()) > 0
	switch {
	case wait == queue.ForStart:
		return prompt.Status{Text: name + " starting"}
	case wait == queue.ForDialog:
		return prompt.Status{Text: name + " needs your answer", Key: s.escapeKey("to answer"), Alert: waiting || c.panel.IsOpen()}
	case wait == queue.ForTurn && c.agent.Activity() != "":
		return prompt.Status{Text: name + ": " + c.agent.Activity(), Key: s.goOnKey("goes on")}
	case wait == queue.ForTurn:
		return prompt.Status{Text: name + " working"}
	case wait == queue.ForCompaction:
		return prompt.Status{Text: name + " compacting"}
	case wait == queue.ForBackground:
		return prompt.Status{Text: name + " has background work running", Key: s.goOnKey("goes on")}
	case wait == queue.ForDelivery:
		return prompt.Status{Text: "sending to " + name}
	case wait == queue.ForSignal && waiting:
		return prompt.Status{Text: name + " does not report its state", Key: s.goOnKey("sends the next"), Alert: true}
	case wait == queue.ForSignal:
		return prompt.Status{Text: name}
	case wait == queue.ForCountdown:
		return prompt.Status{Text: fmt.Sprintf("interrupted: going on in %d", s.secondsLeft()), Key: "Ctrl-C or Esc holds", Alert: true}
	case wait == queue.ForEdit:
		return prompt.Status{Text: "waiting for your edit"}
	case wait == queue.ForMenu && waiting:
		return prompt.Status{Text: name + "'s editor is not showing", Key: "close its menu to go on", Alert: true}
	case wait == queue.ForDraft:
		return prompt.Status{Text: "a draft is in " + name + "'s editor", Key: "Enter queues it, or clear it", Alert: true}
	case s.view.shell && s.view.lastStatus > 0:
		return prompt.Status{Text: fmt.Sprintf("command ended with status %d", s.view.lastStatus)}
	case s.view.shell:
		return prompt.Status{Text: "command ended"}
	}
	return prompt.Status{Text: name + " idle"}
}

func (s *Session) secondsLeft() int {
	left := int(countdown / time.Second)
	for passed := time.Second; left > 1 && s.clock.Over(s.conv.interruptedAt, passed); passed += time.Second {
		left--
	}
	return left
}

func (s *Session) stoppedStatus(wait queue.Wait) prompt.Status {
	name := s.conv.agent.Profile().Name
	return prompt.Status{Alert: true, Key: s.goOnKey("resumes"), Text: map[queue.Wait]string{
		queue.PausedByError:   "paused: " + name + "'s turn failed",
		queue.PausedByCancel:  "paused: the turn was cancelled",
		queue.HeldByUser:      "held",
		queue.HeldUndelivered: "held: " + name + " did not take the prompt",
		queue.HeldStopped:     "held: the command is stopped, and !fg continues it",
		queue.HeldNoShell:     "held: the shell did not run the command",
		queue.HeldShellExited: "held: the shell exited",
	}[wait]}
}

func (s *Session) commandStatus() prompt.Status {
	sh, m := &s.shell, s.options.Keymap
	row, _ := s.conv.queue.Running()
	switch {
	case sh.starting() && s.clock.Over(sh.startedAt, slowShell):
		key := "Ctrl-C gives up"
		if !s.view.shell {
			key = m.Label(keymap.Switch) + " shows it"
		}
		return prompt.Status{Text: s.options.Shell.Name + " has not reached its prompt", Key: key, Alert: true}
	case s.commandHasKeyboard() && sh.mode.Leader && sh.mode.Raw && strings.Contains(row.Text, "exec "):
		return prompt.Status{Text: "exec replaced the shell", Key: "exit it to go on", Alert: true}
	case s.commandHasKeyboard():
		return prompt.Status{Text: "the command has the keyboard", Key: m.Label(keymap.Open) + " queue", Alert: true}
	case s.router.Asking():
		return prompt.Status{Text: "the command is asking", Key: m.Label(keymap.Switch) + " to answer", Alert: true}
	}
	return prompt.Status{Text: fmt.Sprintf("running %.40s", row.Text)}
}

// goOnKey names the keys that move a waiting queue on from where the keyboard is.
func (s *Session) goOnKey(does string) string {
	c, m := s.conv, s.options.Keymap
	switch _, lent := c.queue.Lent(); {
	case lent, len(c.queue.Rows()) == 0 && !c.queue.Stopped(), !c.panel.Idle() && c.panel.IsOpen():
		return "" // the footer has the keys
	case c.panel.IsOpen():
		return m.Label(keymap.SendNow) + " " + does
	case !c.panel.Idle():
		return fmt.Sprintf("%s Up %s %s", m.Label(keymap.Open), m.Label(map[bool]keymap.Action{true: keymap.Pause, false: keymap.Send}[c.queue.Stopped()]), does)
	}
	return fmt.Sprintf("%s %s %s", m.Label(keymap.Open), m.Label(keymap.SendNow), does)
}

func (s *Session) escapeKey(does string) string {
	if s.conv.panel.IsOpen() {
		return "Esc " + does
	}
	return ""
}
