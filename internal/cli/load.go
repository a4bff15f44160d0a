package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/textfile"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/plan"
	"lineup/queue/row"
)

func loadCommand() *cli.Command {
	return &cli.Command{
		Name: "load", Usage: "queue every row of a plan, or none if one is wrong", ArgsUsage: "FILE|-", Before: arguments(1, 1),
		Flags: []cli.Flag{frontFlag(), toggle("check", "only print the rows that the plan holds"), jsonFlag(), toFlag()},
		Action: func(c *cli.Context) error {
			path := c.Args().First()
			p, err := readPlan(path)
			if err != nil {
				return exit{misused, err}
			}
			if c.Bool("check") {
				return printPlan(c, path, p)
			}
			response, err := ask(c, api.Request{Op: api.Add, Rows: p.Rows, Front: c.Bool("front")})
			if response.Refused > 0 {
				return exit{misused, fmt.Errorf("%s:%d: %w", path, p.Lines[response.Refused-1], err)}
			} else if err != nil {
				return err
			}
			return show(c, append([]row.ID{}, response.Added...), func(w io.Writer, ids []row.ID) { _, _ = fmt.Fprintln(w, len(ids), "queued") })
		},
	}
}

func readPlan(path string) (p plan.Plan, err error) {
	var text string
	if path == "-" {
		text, err = textArgument([]string{path})
	} else {
		text, err = textfile.Read(path)
	}
	if err != nil {
		return p, err
	}
	if p, err = plan.Parse(text); err != nil {
		return p, fmt.Errorf("%s:%w", path, err)
	}
	if len(p.Rows) == 0 {
		return p, fmt.Errorf("%s has no rows: every line is blank, ticked or starts with #", path)
	}
	return p, nil
}

// rowsOf returns a plan's rows as a queue with these options would hold them.
func rowsOf(path string, p plan.Plan, o queue.Options) ([]row.Row, error) {
	rows, err := queue.Add{Rows: p.Rows}.Check(o)
	var refused queue.RowError
	if errors.As(err, &refused) {
		return nil, fmt.Errorf("%s:%d: %w", path, p.Lines[refused.Index], err)
	}
	return rows, err
}

// checkPlan returns a plan's rows as they are written, if all can be queued.
func checkPlan(path string, o queue.Options) ([]row.Row, error) {
	p, err := readPlan(path)
	if err == nil {
		_, err = rowsOf(path, p, o)
	}
	return p.Rows, err
}

func printPlan(c *cli.Context, path string, p plan.Plan) error {
	rows, err := rowsOf(path, p, queue.Options{Word: row.QueueWord})
	if err != nil {
		return exit{misused, err}
	}
	return show(c, rows, func(w io.Writer, rows []row.Row) {
		for _, row := range rows {
			_, _ = fmt.Fprintf(w, "%-7s  %s\n", row.Kind, strings.ReplaceAll(row.Prefix()+row.Text, "\n", "\n         "))
		}
	})
}
