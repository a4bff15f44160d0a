package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"lineup/queue/api"
	"lineup/queue/control"
)

// This file is what the subcommands that reach a running lineup have in common.

func toFlag() cli.Flag {
	return &cli.StringFlag{Name: "to", Usage: "reach the conversation with this `ID` or agent name"}
}

func jsonFlag() cli.Flag { return toggle("json", "print JSON") }

func choose(c *cli.Context) (api.ID, error) {
	return control.DefaultDir().Choose(control.Choice{To: text(c, "to"), Inside: os.Getenv(api.EnvID), Dir: workingDir()})
}

// ask sends a request to the conversation that the subcommand is for.
func ask(c *cli.Context, request api.Request) (api.Response, error) {
	id, err := choose(c)
	if err != nil {
		return api.Response{}, err
	}
	return askOf(id, request)
}

func askOf(id api.ID, request api.Request) (api.Response, error) {
	response, err := control.DefaultDir().Ask(id, request)
	if response.Warning != "" {
		fmt.Fprintln(os.Stderr, "lineup:", response.Warning)
	}
	if err == nil && response.Pending {
		err = exit{pending, errors.New("this comes from an agent's tool, so it waits for the user's approval in the panel; do not send it again")}
	}
	return response, err
}

func tell(c *cli.Context, request api.Request) error {
	_, err := ask(c, request)
	return err
}
