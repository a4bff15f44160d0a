package session

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"lineup/intercept/keymap"
	"lineup/prompt"
	"lineup/queue"
)

// slowShell is how long a shell may take to its first prompt without comment.
const slowShell = 5 * time.Second

// currentStatus returns the status of the conversation on screen.
func (s *Session) currentStatus() prompt.Status {
	c := s.conv
	status := s.statusOf(c)
	if s.editor != nil {
		status = prompt.Status{Text: "in your editor", Key: "save and quit to come back"}
	}
	for i, other := range s.convs {
		if other != c && status.Other == "" && (s.needsUser(other) || other.attention.stopped && !byUser(other.queue.Wait())) {
			status.Other = fmt.Sprintf("%d %s needs you", i, other.name())
		}
	}
	status.Suspended = s.editor != nil || s.commandHasKeyboard()
	status.Block, status.Running = s.showsBlock(), c.shell.owner != nil
	status.Unsaved = s.storage.failing
	return status
}

func (s *Session) tabs() (tabs []prompt.Tab) {
	for _, c := range s.convs {
		tabs = append(tabs, prompt.Tab{
			Number: c.number, Name: c.name(), Queued: len(c.queue.Waiting()), Shown: c == s.conv,
			Alert: s.needsUser(c) || c.attention.stopped,
		})
	}
	return tabs
}

// statusOf says what a queue waits for, and which key moves it on.
func (s *Session) statusOf(c *conversation) prompt.Status {
	sh, shown := c.shell, c == s.conv && s.showsBlock()
	switch wait := c.queue.Wait(); {
	case sh.connecting:
		c.status = prompt.Status{Text: "connecting to " + s.options.Link.Name}
		if s.commandHasKeyboard() {
			c.status.Key, c.status.Alert = "it has the keyboard", true
		}
	case len(c.script.proposals) > 0 && !c.router.Asking():
		c.status = prompt.Status{Text: "an agent asks to change the queue", Key: s.rowKeys(keymap.Review) + " reviews", Alert: true}
	case sh.owner != nil && (shown && wait != queue.ForDialog || wait == queue.ForCommand || sh.owner == c && c.router.Asking()):
		c.status = s.commandStatus(c)
	case !c.script.resumeAt.IsZero():
		c.status = prompt.Status{Text: "resuming at " + c.script.resumeAt.Format("15:04:05"), Key: s.goOnKey(c, "resumes now")}
	case wait >= queue.PausedByError:
		c.status = s.stoppedStatus(c, wait)
	case s.heldUpByOwnLine(c):
		c.status = prompt.Status{Text: "a command waits for your line at the prompt", Key: "finish or clear it"}
	case wait != queue.ForScreen || len(c.queue.Rows()) == 0: // a screen about to be redrawn is no news
		c.status = s.agentStatus(c, wait)
	}
	return c.status
}

func (s *Session) agentStatus(c *conversation, wait queue.Wait) prompt.Status {
	name, waiting := c.name(), len(c.queue.Rows()) > 0
	switch wait {
	case queue.ForStart:
		return prompt.Status{Text: name + " starting", Key: only(waiting && !c.agent.Blank(), "answer it if it asks")}
	case queue.ForDialog:
		return prompt.Status{Text: name + " needs your answer", Key: only(c.panel.IsOpen(), "Esc to answer"), Alert: waiting || c.panel.IsOpen()}
	case queue.ForTurn:
		if c.agent.Tasks() > 0 {
			return prompt.Status{Text: name + " working, with background work", Key: s.goOnKey(c, "goes on")}
		}
		return prompt.Status{Text: name + " working"}
	case queue.ForCompaction:
		return prompt.Status{Text: name + " compacting"}
	case queue.ForBackground:
		return prompt.Status{Text: name + " has background work running", Key: s.goOnKey(c, "goes on")}
	case queue.ForDelivery:
		return prompt.Status{Text: "sending to " + name}
	case queue.ForCommand, queue.ForShell:
		return prompt.Status{Text: "the shell is in use"}
	case queue.ForCountdown:
		return prompt.Status{Text: fmt.Sprintf("interrupted: going on in %d", s.secondsLeft(c)), Key: "Ctrl-C or Esc holds", Alert: true}
	case queue.ForEdit:
		return prompt.Status{Text: "waiting for your edit"}
	case queue.ForDraft:
		return prompt.Status{Text: "a draft is in " + name + "'s editor", Key: "Enter queues it, or clear it", Alert: true}
	default:
		return s.restingStatus(c, wait, waiting)
	}
}

func (s *Session) restingStatus(c *conversation, wait queue.Wait, waiting bool) prompt.Status {
	switch name, block := c.name(), c == s.conv && s.view.shell; {
	case wait == queue.ForSignal && waiting:
		return prompt.Status{Text: "cannot tell if " + name + " is ready", Key: s.goOnKey(c, "sends the next"), Alert: true}
	case wait == queue.ForSignal:
		return prompt.Status{Text: name}
	case wait == queue.ForMenu && waiting:
		return prompt.Status{Text: name + "'s editor is not showing", Key: "close its menu to go on", Alert: true}
	case block && s.view.lastStatus > 0:
		return prompt.Status{Text: fmt.Sprintf("command ended with status %d", s.view.lastStatus)}
	case block:
		return prompt.Status{Text: "command ended"}
	case c.queue.Failed():
		return prompt.Status{Text: name + " idle, its last turn unfinished"}
	default:
		return prompt.Status{Text: name + " idle"}
	}
}

func only(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

func (s *Session) secondsLeft(c *conversation) int {
	left := int(countdown / time.Second)
	for passed := time.Second; left > 1 && s.clock.Over(c.interruptedAt, passed); passed += time.Second {
		left--
	}
	return left
}

func (s *Session) stoppedStatus(c *conversation, wait queue.Wait) prompt.Status {
	status := prompt.Status{Alert: true, Key: s.goOnKey(c, "resumes"), Text: map[queue.Wait]string{
		queue.PausedByError:   "paused: " + c.name() + "'s turn failed",
		queue.PausedByCancel:  "paused: the turn was cancelled or denied",
		queue.PausedUnsure:    "paused: cannot tell how the turn ended",
		queue.HeldByUser:      "held",
		queue.HeldUndelivered: "held: " + c.name() + " did not take the prompt",
		queue.HeldStopped:     "held: the command is stopped, and !fg continues it",
		queue.HeldNoShell:     "held: the shell did not run the command",
		queue.HeldShellExited: "held: the shell exited",
		queue.HeldByGate:      "held: the gate failed",
		queue.HeldRestored:    "held: restored",
		queue.HeldUnknown:     "held: the first row may have been sent already",
		queue.HeldNoOutput:    "held: no command has run for " + queue.OutputMark,
		queue.HeldCut:         "held: the link has dropped",
	}[wait]}
	switch m := s.options.Keymap; wait {
	case queue.HeldByGate:
		status.Key = s.goOnKey(c, "runs it again")
	case queue.HeldUnknown:
		status.Key = fmt.Sprintf("on that row, %s sends it and %s deletes it", m.Label(keymap.Send), m.Label(keymap.Delete))
	case queue.HeldNoOutput:
		status.Key = "run one, or edit the row"
	case queue.HeldCut:
		status.Key = "Ctrl-C quits and keeps the rows"
	default:
	}
	return status
}

func (s *Session) commandStatus(c *conversation) prompt.Status {
	sh, m, shown := c.shell, s.options.Keymap, c == s.conv && s.showsBlock()
	row, _ := sh.owner.queue.Running()
	switch hasKeyboard := shown && s.commandHasKeyboard(); {
	case sh.starting() && s.clock.Over(sh.startedAt, slowShell):
		key := cmp.Or(only(shown, "Ctrl-C gives up"), m.Label(keymap.Switch)+" shows it")
		return prompt.Status{Text: s.shellName() + " has not reached its prompt", Key: key, Alert: true}
	case hasKeyboard && sh.mode.Leader && sh.mode.Raw && strings.Contains(row.Text, "exec "):
		return prompt.Status{Text: "exec replaced the shell", Key: "exit it to go on", Alert: true}
	case hasKeyboard:
		return prompt.Status{Text: "the command has the keyboard", Key: m.Label(keymap.Open) + " queue", Alert: true}
	case c.router.Asking():
		return prompt.Status{Text: "the command is asking", Key: m.Label(keymap.Switch) + " to answer", Alert: true}
	case sh.owner != c:
		return prompt.Status{Text: fmt.Sprintf("running for %s: %.40s", sh.owner.name(), row.Text)}
	}
	return prompt.Status{Text: fmt.Sprintf("running %.40s", row.Text)}
}

// goOnKey names the keys that move a waiting queue on from where the keyboard is.
func (s *Session) goOnKey(c *conversation, does string) string {
	m := s.options.Keymap
	switch _, lent := c.queue.Lent(); {
	case lent, len(c.queue.Rows()) == 0 && !c.queue.Stopped(), !c.panel.Idle() && c.panel.IsOpen():
		return "" // the footer has the keys
	case c.panel.IsOpen():
		return m.Label(keymap.SendNow) + " " + does
	case !c.panel.Idle() && c.queue.Stopped():
		return s.rowKeys(keymap.Pause) + " " + does
	case !c.panel.Idle():
		return s.rowKeys(keymap.Send) + " " + does
	}
	return fmt.Sprintf("%s %s %s", m.Label(keymap.Open), m.Label(keymap.SendNow), does)
}

// rowKeys names the keys that lead to an action of the rows.
func (s *Session) rowKeys(action keymap.Action) string {
	m := s.options.Keymap
	return only(s.conv == nil || !s.conv.panel.IsOpen(), m.Label(keymap.Open)+" ") + "Up " + m.Label(action)
}
