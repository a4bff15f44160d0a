package cli

import (
	"fmt"
	"io"
	"strconv"

	"github.com/urfave/cli/v2"

	"lineup/queue/api"
	"lineup/queue/row"
)

func rmCommand() *cli.Command {
	return &cli.Command{
		Name:      "rm",
		Usage:     "Remove rows from the queue",
		ArgsUsage: "ID...",
		Flags:     []cli.Flag{jsonFlag(), toFlag()},
		Before:    arguments(1, many),
		Action:    remove,
	}
}

func remove(c *cli.Context) error {
	ids, err := parseIDs(c.Args().Slice()...)
	if err != nil {
		return err
	}
	response, err := ask(c, api.Request{Op: api.Remove, IDs: ids})
	if err != nil {
		return err
	}
	return show(c, response.Rows, func(w io.Writer, rows []row.Row) {
		for _, r := range rows {
			printLine(w, fmt.Sprintf("removed %d: %s", r.ID, r.Label()))
		}
	})
}

func mvCommand() *cli.Command {
	return &cli.Command{
		Name:      "mv",
		Usage:     "Move a row to another position",
		ArgsUsage: "ID POSITION",
		Flags:     []cli.Flag{toFlag()},
		Before:    arguments(2, 2),
		Action:    move,
	}
}

func move(c *cli.Context) error {
	ids, err := parseIDs(c.Args().First())
	if err != nil {
		return err
	}
	position, err := strconv.Atoi(c.Args().Get(1))
	if err != nil || position < 1 {
		return exit{misused, fmt.Errorf("%q is not a position: the front of the queue is 1", c.Args().Get(1))}
	}
	return tell(c, api.Request{Op: api.Move, IDs: ids, Position: position})
}

func pauseCommand() *cli.Command {
	return plainCommand(api.Pause, "Pause the queue")
}

func clearCommand() *cli.Command {
	return plainCommand(api.Clear, "Remove all rows from the queue")
}

// plainCommand returns a subcommand that only sends its operation.
func plainCommand(op api.Op, usage string) *cli.Command {
	return &cli.Command{
		Name:   string(op),
		Usage:  usage,
		Flags:  []cli.Flag{toFlag()},
		Before: arguments(0, 0),
		Action: func(c *cli.Context) error { return tell(c, api.Request{Op: op}) },
	}
}

func parseIDs(words ...string) ([]row.ID, error) {
	var ids []row.ID
	for _, word := range words {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 {
			return nil, exit{misused, fmt.Errorf("%q is not a row's ID: `lineup ls` shows the IDs", word)}
		}
		ids = append(ids, row.ID(n))
	}
	return ids, nil
}
