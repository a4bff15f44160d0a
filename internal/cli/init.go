package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/shellhooks"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:      "init",
		Usage:     "Print the shell integration for your rc file",
		ArgsUsage: strings.Join(shellhooks.Names(), "|"),
		Flags:     []cli.Flag{toggle("completion", "Print only the tab completions"), configFlag()},
		Before:    arguments(1, 1),
		Action:    printInit,
	}
}

func printInit(c *cli.Context) error {
	shell, err := shellhooks.For(c.Args().First())
	if err != nil {
		return misuse(fmt.Errorf("the shell must be one of %s", strings.Join(shellhooks.Names(), ", ")))
	}
	if c.Bool("completion") {
		return write(c, shell.Completion())
	}
	hooks := enclosingHooks()
	hooks.Agents = agentNames(c)
	return write(c, shell.Init(hooks))
}

// agentNames ignores a mistake in the configuration, which starting an agent reports.
func agentNames(c *cli.Context) []string {
	settings, _ := config.Load(text(c, "config"))
	return settings.Catalog().Names()
}

// enclosingHooks asks the lineup that this runs inside, if any, for its hooks. A new
// tmux pane has the variable too, but is not inside.
func enclosingHooks() shellhooks.Hooks {
	var id api.ID
	err := id.UnmarshalText([]byte(os.Getenv(api.EnvID)))
	if err != nil || !control.Descends(id.Process) {
		return shellhooks.Hooks{}
	}
	response, _ := control.DefaultDirs().Ask(id, api.Request{Op: api.Hooks}) // the shell then starts without them
	return shellhooks.Hooks{Nonce: response.Nonce, Process: response.Shell}
}
