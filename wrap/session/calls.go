package session

import (
	"fmt"
	"slices"
	"strings"

	"lineup/intercept/keys"
	"lineup/shellhooks"
)

// This file starts and ends the conversations that a shell asks for.

func (s *Session) answerCall(sh *shell, call *shellhooks.Call) {
	if sh.connecting {
		sh.connecting, sh.agentEnv, sh.dir = false, call.Env, call.Dir
		sh.runner.Return(0)
		s.launch(s.conv, *s.options.Agent, call.Dir, call.Env)
		s.endBlock(sh, "")
		s.leaveShell()
		return
	}
	command := s.options.Agents.Recognise(call.Args)
	if !command.Profile.Known() || !command.Interactive() {
		sh.runner.Decline()
		return
	}
	own, caller := sh, (*shell)(nil)
	if sh.owner == nil && call.Whole(sh.lastRows()) {
		sh.runner.Return(0)
	} else { // the rest of the line waits, so commands need a shell of their own
		own, caller = s.newShell(call.Dir, call.Env), sh
		sh.runner.Block()
	}
	s.endBlock(sh, "")
	c := s.newConversation(command.Profile, own, s.newPane(), call.Dir)
	c.caller, own.agentEnv = caller, call.Env
	s.launch(c, command, call.Dir, call.Env)
	s.show(c)
}

// lastRows returns the text just above the cursor.
func (sh *shell) lastRows() string {
	const enough = 10
	var text strings.Builder
	for y := sh.screen.Cursor().Y - enough; y < sh.screen.Cursor().Y; y++ {
		text.WriteString(sh.screen.Text(y))
	}
	return text.String()
}

// retype routes again the keys that a shell read while it was starting an agent.
func (s *Session) retype(unread string) {
	var reader keys.Reader
	s.keyboard.backlog = append(reader.Feed([]byte(unread), s.keyboard.shellKeyAt), s.keyboard.backlog...)
}

func (s *Session) agentExited(c *conversation, status int) {
	if status == 0 {
		c.agent.Exited()
		s.advanceAgent(c)
	}
	if !s.wrapsShell() {
		s.finish(status)
		return
	}
	s.close(c)
	home := s.convs[0]
	if c.shell != home.shell && c.shell.pane != nil {
		s.dropShell(c.shell)
		s.retire(c.shell.pane)
	} else if c.shell.owner == c { // the command is now as good as the user's own
		c.shell.owner = home
	}
	if c.caller != nil && c.caller.runner != nil {
		c.caller.runner.Return(status)
	}
	s.print(c.pane, leaveAll)
	if below := c.screen.RowsBelowCursor(); below > 0 || c.screen.Cursor().X > 0 {
		s.print(c.pane, strings.Repeat("\n", below)+"\r\n")
	}
	if n := len(c.queue.Waiting()); n > 0 {
		s.print(c.pane, fmt.Sprintf("lineup: %s exited with %s queued; start it again and use `lineup restore`\r\n", c.name(), rowCount(n)))
	}
	s.retire(c.pane)
	s.convs = slices.DeleteFunc(s.convs, func(other *conversation) bool { return other == c })
	if s.conv == c {
		s.show(home)
	}
}

func rowCount(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}
