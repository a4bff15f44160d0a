package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/demo"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/wrap/agent/profile"
)

// demoAgent is the hidden subcommand that is the scripted agent.
const demoAgent = "demo-agent"

func demoCommand() *cli.Command {
	here := toggle("here", "Skip the tour, and run the scripted agent in this directory")
	here.EnvVars = []string{"LINEUP_DEMO_HERE"}
	return &cli.Command{
		Name:   "demo",
		Usage:  "Take a one-minute tour; it needs no agent or account",
		Flags:  append([]cli.Flag{here}, queueFlags()...),
		Before: arguments(0, 0),
		Action: runDemo,
	}
}

// isTour reports whether this is `lineup demo` without flags. Any flag asks for the user's
// own directory, plan or settings, which the tour never uses.
func isTour(c *cli.Context) bool {
	return c.Command.Name == "demo" && !c.Bool("here") && !anyGiven(c, runFlags())
}

func runDemo(c *cli.Context) error {
	if !terminal().Interactive() {
		return errors.New("the demo needs a terminal: run it without a pipe or a redirection")
	}
	if isRemote(c) || text(c, "agent") != "" {
		return misuse(errors.New("the demo cannot be used with --ssh, --via or --agent"))
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if isTour(c) {
		return runTour(c, self)
	}
	settings, err := config.Load(text(c, "config"))
	if err != nil {
		return exit{misused, err}
	}
	command := profile.Demo().Command([]string{self, demoAgent})
	return runSession(c, settings, &command, nil)
}

func runTour(c *cli.Context, self string) error {
	scratch, err := demo.NewScratch(self)
	if err != nil {
		return err
	}
	defer scratch.Remove()
	err = scratch.Enter()
	if err != nil {
		return err
	}
	command := profile.Demo().Command([]string{self, demoAgent, "--tour"})
	err = runSession(c, config.Default(), &command, nil)
	warn("that was the tour; now try `lineup claude` in your own project")
	return err
}

func demoAgentCommand() *cli.Command {
	return &cli.Command{
		Name:   demoAgent,
		Hidden: true,
		Flags:  []cli.Flag{toggle("tour", "Guide the user through the tour")},
		Action: runDemoAgent,
	}
}

func runDemoAgent(c *cli.Context) error {
	if !c.Bool("tour") {
		return demo.Run(terminal())
	}
	var project tourProject
	err := project.conversation.UnmarshalText([]byte(os.Getenv(api.EnvID)))
	if err != nil {
		return errors.New("start the tour with `lineup demo`")
	}
	return demo.RunTour(terminal(), project)
}

// A tourProject is the working directory of the tour's agent, and the queue in front of it.
type tourProject struct{ conversation api.ID }

func (tourProject) Write(name, text string) error {
	return os.WriteFile(name, []byte(text), 0o600)
}

func (p tourProject) Queued() int {
	response, _ := control.DefaultDirs().Ask(p.conversation, api.Request{Op: api.Show}) // the turn also ends by itself
	return response.Status.Queued
}
