package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"lineup/internal/lib/glyph"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/row"
)

func lsCommand() *cli.Command {
	return &cli.Command{
		Name:   "ls",
		Usage:  "List the queued rows, in order",
		Flags:  []cli.Flag{jsonFlag(), toFlag()},
		Before: arguments(0, 0),
		Action: list,
	}
}

func list(c *cli.Context) error {
	response, err := ask(c, api.Request{Op: api.List})
	if err != nil {
		return err
	}
	offered := response.Status.Offered
	return show(c, response.Rows, func(w io.Writer, rows []row.Row) {
		if offered == nil && len(rows) == 0 {
			return
		}
		printLine(w, "  ID  ROW")
		if offered != nil {
			printLine(w, fmt.Sprintf("%4d  (in the input) %s", offered.ID, offered.Label()))
		}
		for _, r := range rows {
			printLine(w, fmt.Sprintf("%4d  %s", r.ID, r.Label()))
		}
	})
}

func statusCommand() *cli.Command {
	return &cli.Command{
		Name:   "status",
		Usage:  "Show what the queue is doing or waiting for",
		Flags:  []cli.Flag{jsonFlag(), toFlag()},
		Before: arguments(0, 0),
		Action: status,
	}
}

func status(c *cli.Context) error {
	response, err := ask(c, api.Request{Op: api.Show})
	if err != nil {
		return err
	}
	return show(c, response.Status, showStatus)
}

func showStatus(w io.Writer, s api.Status) {
	printLine(w, statusLine(s))
}

func statusLine(s api.Status) string {
	queued := s.Queued
	if s.Offered != nil {
		queued++
	}
	state := s.State.String()
	if s.State == queue.Held { // only the JSON tells the two kinds of stop apart
		state = queue.Paused.String()
	}
	summary := fmt.Sprintf("%s, %d queued", state, queued)
	if s.Reason == state {
		return summary
	}
	return summary + ": " + strings.TrimPrefix(glyph.Inert(s.Reason), state+": ")
}

func waitCommand() *cli.Command {
	return &cli.Command{
		Name:   "wait",
		Usage:  "Wait until the queue is done or paused",
		Flags:  []cli.Flag{toFlag()},
		Before: arguments(0, 0),
		Action: wait,
	}
}

func wait(c *cli.Context) error {
	id, err := choose(c, api.Watch)
	if err != nil {
		return err
	}
	call, err := control.DefaultDirs().Dial(id, api.Request{Op: api.Watch})
	if err != nil {
		return err
	}
	defer call.Close()
	defer showProgress("")
	for {
		response, err := call.Next()
		if err != nil {
			return err
		}
		over, succeeded := response.Status.Outcome()
		if over && succeeded {
			return nil
		}
		if over {
			return unsuccessful(response.Status)
		}
		showProgress(statusLine(response.Status))
	}
}

// unsuccessful says why a queue that has come to rest has not succeeded.
func unsuccessful(s api.Status) error {
	switch {
	case s.State != queue.Idle || s.Failures == 0:
		return errors.New(statusLine(s))
	case s.Failures == 1:
		return errors.New("the queue is done, but 1 row failed: `lineup log` shows it")
	}
	return fmt.Errorf("the queue is done, but %d rows failed: `lineup log` shows them", s.Failures)
}

// showProgress replaces the last line of standard error, if that is a terminal.
func showProgress(line string) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprint(os.Stderr, "\r", ansi.EraseLineRight, fit(os.Stderr, line))
	}
}
