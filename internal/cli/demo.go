package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/demo"
	"lineup/wrap/agent/profile"
)

// demoAgent is the hidden subcommand that is the scripted agent.
const demoAgent = "demo-agent"

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:   "demo",
		Usage:  "Try lineup with a scripted agent; no account is needed",
		Flags:  queueFlags(),
		Before: arguments(0, 0),
		Action: runDemo,
	}
}

func runDemo(c *cli.Context) error {
	if !terminal().Interactive() {
		return errors.New("the demo needs a terminal: run it without a pipe or a redirection")
	}
	if isRemote(c) || text(c, "agent") != "" {
		return misuse(errors.New("the demo cannot be used with --ssh, --via or --agent"))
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
	return runSession(c, settings, &command, nil)
}

func demoAgentCommand() *cli.Command {
	return &cli.Command{
		Name:   demoAgent,
		Hidden: true,
		Action: func(*cli.Context) error { return demo.Run(terminal()) },
	}
}
