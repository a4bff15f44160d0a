package cli

import (
	"errors"
	"os"
	"os/exec"

	"github.com/urfave/cli/v2"

	"lineup/internal/demo"
	"lineup/wrap/agent"
)

const demoAgent = "demo-agent"

func demoCommand() *cli.Command {
	return &cli.Command{
		Name: "demo", Usage: "try lineup with a scripted agent; no account is needed", Flags: runFlags(), Before: noArguments,
		Action: func(c *cli.Context) error {
			if !terminal().Interactive() {
				return errors.New("the demo needs a terminal: run it without a pipe or a redirection")
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			return converse(c, agent.Demo(), exec.Command(self, demoAgent))
		},
	}
}

func demoAgentCommand() *cli.Command {
	return &cli.Command{Name: demoAgent, Hidden: true, Action: func(*cli.Context) error { return demo.Run(terminal()) }}
}
