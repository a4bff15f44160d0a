package engine

import (
	"bytes"

	"github.com/charmbracelet/x/ansi"

	"lineup/queue/api"
	"lineup/wrap/agent"
	"lineup/wrap/agent/reply"
	"lineup/wrap/vt"
)

// An agentReader sees the agent's output on its way to the screen.
type agentReader struct{ *agentTarget }

func (r agentReader) Muted() bool { return false }

func (r agentReader) Plain([]byte) { r.Drawing() }

func (r agentReader) Drew() {
	r.Agent.Drew()
	r.conversation.commands.place.agentActed()
}

func (r agentReader) Exited(status int) {
	r.replies.becomeSearch(searchesOff)
	r.conversation.engine.agentExited(r.conversation, status)
}

func (r agentReader) Token(t *vt.Token) bool {
	if t.Kind == vt.OSC {
		return r.takeCommand(t)
	}
	if body, wrapped := agent.ReportForTmux(t); wrapped {
		r.takeReport(body)
		return false
	}
	r.Drawing()
	if r.Repaints(t) {
		r.pane.Print(ansi.SetTopBottomMargins(0, 0))
	}
	bell := t.Kind == vt.Control && t.Final == ansi.BEL
	return !bell || !r.quiet()
}

// takeCommand takes an OSC, and reports whether the user's terminal should get it too.
func (r agentReader) takeCommand(t *vt.Token) bool {
	number, body := t.Command()
	switch {
	case number == agent.StatusCommand && string(body) == "?":
		r.pane.Send(agent.ProbeAnswer)
		return false // the terminal's answer too would land in the agent's editor
	case number == agent.StatusCommand:
		r.takeReport(body)
		return false // lineup reports in the agent's place
	case reply.FromHook(number, body):
		r.replies.takeHook(body)
		return false
	case number == "0", number == "2":
		r.Retitling()
		return !r.hideTitle
	case isNotification(number, body):
		return !r.quiet()
	}
	return true
}

func (r agentReader) takeReport(body []byte) {
	r.Report(body)
	r.conversation.debugReport(body)
}

// quiet reports whether the agent's own notifications are dropped. While rows are
// draining, the end of a turn is no reason to call the user.
func (r agentReader) quiet() bool { return r.conversation.progress == api.Draining }

func isNotification(number string, body []byte) bool {
	if number == "9" {
		return !bytes.HasPrefix(body, []byte("4;")) // that is a progress bar
	}
	return number == "777" || number == "99"
}
