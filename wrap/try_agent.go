package wrap

import (
	"context"
	"syscall"
	"time"

	"github.com/creack/pty"

	"lineup/internal/lib/deadline"
	"lineup/wrap/agent"
	"lineup/wrap/agent/profile"
	"lineup/wrap/child"
	"lineup/wrap/pane"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

const (
	trialCols, trialRows = 100, 30
	trialTick            = 50 * time.Millisecond
	// An agent gets this long after a hang-up to put its files in order.
	trialExitWait = 2 * time.Second
)

// TryAgent starts an agent out of sight, and checks its profile without sending a prompt.
// It returns the agent's last screen too.
func TryAgent(command profile.Command, env []string) (agent.Verdict, *screen.Screen, error) {
	terminal := child.Terminal{Size: pty.Winsize{Cols: trialCols, Rows: trialRows}}
	c, privateDir, err := startProgram(command.Launch("", env).Program, terminal)
	defer removePrivateDir(privateDir)
	if err != nil {
		return agent.Verdict{}, nil, err
	}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	output := make(chan []byte)
	go readChunks(ctx, c, output)
	defer endTrial(c, output)

	t := &agentTrial{child: c, screen: screen.New(trialCols, trialRows)}
	t.clock.Set(time.Now())
	t.agent = agent.New(command.Profile, t.screen, &t.clock)
	return t.run(output), t.screen, nil
}

// An agentTrial plays the parts of lineup and the terminal for one check.
type agentTrial struct {
	child    *child.Child
	agent    *agent.Agent
	screen   *screen.Screen
	terminal pane.Unseen
	scanner  vt.Scanner
	clock    deadline.Clock
}

func (t *agentTrial) run(output <-chan []byte) agent.Verdict {
	check := agent.NewCheck(t.agent)
	ticker := time.NewTicker(trialTick)
	defer ticker.Stop()
	for {
		select {
		case chunk, open := <-output:
			if !open {
				return check.Exited()
			}
			t.clock.Set(time.Now())
			t.take(chunk)
		case <-ticker.C:
			t.clock.Set(time.Now())
		}
		keys, verdict := check.Advance()
		if verdict != nil {
			return *verdict
		}
		t.send(string(keys))
	}
}

func (t *agentTrial) take(output []byte) {
	t.scanner.Feed(output)
	for token := t.scanner.Next(); token != nil; token = t.scanner.Next() {
		number, body := token.Command()
		wrapped, isWrapped := agent.ReportForTmux(token)
		switch {
		case isWrapped:
			t.agent.Report(wrapped)
		case token.Kind != vt.OSC:
			t.agent.Drawing()
		case number == agent.StatusCommand && string(body) == "?":
			t.send(agent.ProbeAnswer)
		case number == agent.StatusCommand:
			t.agent.Report(body)
		}
		t.send(t.terminal.Output(t.screen, token, false))
	}
	t.agent.Drew()
}

func (t *agentTrial) send(bytes string) {
	if bytes != "" {
		t.child.Send([]byte(bytes))
	}
}

// endTrial hangs up on the agent, and kills it if it stays.
func endTrial(c *child.Child, output <-chan []byte) {
	defer c.Signal(syscall.SIGKILL)
	c.HangUp()
	late := time.After(trialExitWait)
	for {
		select {
		case <-late:
			return
		case _, open := <-output:
			if !open {
				return
			}
		}
	}
}
