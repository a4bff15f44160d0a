package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/demo"
	"lineup/wrap/agent/profile"
)

const demoAgent = "demo-agent"

func demoCommand() *cli.Command {
	return &cli.Command{
		Name: "demo", Usage: "try lineup with a scripted agent; no account is needed", Flags: queueFlags(), Before: arguments(0, 0),
		Action: func(c *cli.Context) error {
			if !terminal().Interactive() {
				return errors.New("the demo needs a terminal: run it without a pipe or a redirection")
			}
			if isRemote(c) || text(c, "agent") != "" {
				return misuse(errors.New("the demo takes no --ssh, --via or --agent"))
			}
			settings, err := config.Load(text(c, "config"))
			if err != nil {
				return exit{misused, err}
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			command := profile.Demo().Command([]string{self, demoAgent})
			return converse(c, settings, &command)
		},
	}
}

func demoAgentCommand() *cli.Command {
	return &cli.Command{Name: demoAgent, Hidden: true, Action: func(*cli.Context) error { return demo.Run(terminal()) }}
}
