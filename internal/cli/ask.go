package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/row"
)

func askCommand() *cli.Command {
	return &cli.Command{
		Name:      "ask",
		Usage:     "Queue a prompt, wait for it, and print the agent's reply",
		ArgsUsage: "TEXT|-",
		Flags:     []cli.Flag{frontFlag(), jsonFlag(), toFlag()},
		Before:    arguments(1, many),
		Action:    askAgent,
	}
}

func askAgent(c *cli.Context) error {
	typed, err := textArgument(c.Args().Slice())
	if err != nil {
		return err
	}
	if strings.TrimSpace(typed) == "" {
		return exit{misused, errors.New("the text is empty, so nothing was queued")}
	}
	id, err := choose(c, api.Add)
	if err != nil {
		return err
	}
	request := api.Request{Op: api.Add, Rows: []row.Row{{Text: typed, Literal: true}}, Front: c.Bool("front"), Await: true}
	call, err := control.DefaultDirs().Dial(id, request)
	if err != nil {
		return err
	}
	defer call.Close()

	queued, err := call.Next()
	switch {
	case queued.Refused > 0:
		return exit{misused, err}
	case err != nil:
		return err
	case queued.Pending:
		return exit{pending, errPending}
	}
	answered, err := call.Next()
	if err != nil {
		return errors.New(glyph.Inert(err.Error()))
	}
	return show(c, answered.Reply, showReply)
}
