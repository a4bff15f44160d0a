package cli

import (
	"errors"
	"os"

	"github.com/urfave/cli/v2"

	"lineup/queue/api"
	"lineup/queue/control"
)

// This file is what the subcommands that reach a running lineup have in common.

var errPending = errors.New("this request comes from an agent, so it is waiting for the user's approval in the panel; do not send it again")

// choose returns the conversation that an operation is for.
func choose(c *cli.Context, op api.Op) (api.ID, error) {
	readsOnly := op == api.Show || op == api.List || op == api.Watch
	return control.DefaultDirs().Choose(control.Choice{
		To:      text(c, "to"),
		Inside:  os.Getenv(api.EnvID),
		Dir:     workingDir(),
		Changes: !readsOnly,
	})
}

// ask sends a request to the conversation that the subcommand is for.
func ask(c *cli.Context, request api.Request) (api.Response, error) {
	id, err := choose(c, request.Op)
	if err != nil {
		return api.Response{}, err
	}
	return askOf(id, request)
}

// tell is ask for a subcommand that prints nothing.
func tell(c *cli.Context, request api.Request) error {
	_, err := ask(c, request)
	return err
}

func askOf(id api.ID, request api.Request) (api.Response, error) {
	response, err := control.DefaultDirs().Ask(id, request)
	if response.Warning != "" {
		warn(response.Warning)
	}
	if err == nil && response.Pending {
		return response, exit{pending, errPending}
	}
	return response, err
}
