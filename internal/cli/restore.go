package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/store"
)

func restoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "restore",
		Usage:     "Restore this directory's last unfinished queue, paused",
		ArgsUsage: "[NAME]",
		Flags: []cli.Flag{
			toggle("list", "List all saved queues, with their names"),
			toggle("discard", "Delete the saved queue called NAME"),
			jsonFlag(),
			toFlag(),
		},
		Before: arguments(0, 1),
		Action: restore,
	}
}

func restore(c *cli.Context) error {
	name := c.Args().First()
	if c.Bool("list") {
		return listLeftovers(c)
	}
	if c.Bool("discard") {
		return discardLeftover(name)
	}
	response, err := ask(c, api.Request{Op: api.Restore, Text: name})
	if errors.Is(err, control.ErrNone) {
		return fmt.Errorf("%w and restore there; `lineup restore --list` shows the saved queues", err)
	}
	if err != nil {
		return err
	}
	return show(c, response.Status, showStatus)
}

func discardLeftover(name string) error {
	if name == "" {
		return exit{misused, errors.New("--discard needs a name: `lineup restore --list` shows them")}
	}
	return store.DefaultDir().Discard(name)
}

// listLeftovers prints what can be read, even if some files are damaged.
func listLeftovers(c *cli.Context) error {
	all, damage := store.DefaultDir().Leftovers()
	err := show(c, all, showLeftovers)
	return errors.Join(err, damage)
}

func showLeftovers(w io.Writer, all []api.Leftover) {
	for _, left := range all {
		printLine(w, fmt.Sprintf("%s  %s in %s", left.Name, cmp.Or(left.Agent, "shell"), left.Dir))
		for _, r := range left.Rows {
			printLine(w, "  "+r.Label())
		}
		if left.Draft != "" {
			printLine(w, "  (draft) "+left.Draft)
		}
	}
}
