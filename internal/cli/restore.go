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
		Name: "restore", Usage: "bring back, held, the rows last left over in this directory", ArgsUsage: "[NAME]", Before: arguments(0, 1),
		Flags: []cli.Flag{toggle("list", "show all that is left over, by name"), toggle("discard", "delete what is named"), jsonFlag(), toFlag()},
		Action: func(c *cli.Context) error {
			switch name := c.Args().First(); {
			case c.Bool("list"):
				all, damage := store.DefaultDir().Leftovers()
				return errors.Join(show(c, all, showLeftovers), damage)
			case c.Bool("discard") && name == "":
				return misuse(errors.New("name what to discard: `lineup restore --list` shows the names"))
			case c.Bool("discard"):
				return store.DefaultDir().Discard(name)
			}
			response, err := ask(c, api.Request{Op: api.Restore, Text: c.Args().First()})
			if errors.Is(err, control.ErrNone) {
				return fmt.Errorf("%w and restore there; `lineup restore --list` shows what is left over", err)
			} else if err != nil {
				return err
			}
			return show(c, response.Status, showStatus)
		},
	}
}

func showLeftovers(w io.Writer, all []api.Leftover) {
	for _, left := range all {
		line(w, fmt.Sprintf("%s  %s in %s", left.Name, cmp.Or(left.Agent, "shell"), left.Dir))
		for _, row := range left.Rows {
			line(w, fmt.Sprintf("  %s", row.Label()))
		}
		if left.Draft != "" {
			line(w, fmt.Sprintf("  (draft) %s", left.Draft))
		}
	}
}
