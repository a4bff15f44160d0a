package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/row"
)

// printable is what can be printed for people or as JSON.
type printable interface {
	api.Status | []row.Row | []checkedRow | []row.ID | []api.Entry | []api.Leftover
}

func show[T printable](c *cli.Context, value T, format func(io.Writer, T)) error {
	if c.Bool("json") {
		encoder := json.NewEncoder(c.App.Writer)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	var out strings.Builder
	format(&out, value)
	_, err := io.WriteString(c.App.Writer, out.String())
	return err
}

// fit cuts a line to the width of a terminal, if that is what file is.
func fit(file *os.File, line string) string {
	if cols, _, err := term.GetSize(int(file.Fd())); err == nil && cols > 0 {
		return glyph.Cut(glyph.Inert(line), cols-1, "...")
	}
	return glyph.Inert(line)
}

// line adds one line to what show prints.
func line(w io.Writer, text string) { _, _ = fmt.Fprintln(w, fit(os.Stdout, text)) }

func lsCommand() *cli.Command {
	return &cli.Command{
		Name: "ls", Usage: "list the waiting rows, head first", Flags: []cli.Flag{jsonFlag(), toFlag()}, Before: arguments(0, 0),
		Action: func(c *cli.Context) error {
			response, err := ask(c, api.Request{Op: api.List})
			if err != nil {
				return err
			}
			return show(c, response.Rows, func(w io.Writer, rows []row.Row) {
				if head := response.Status.Offered; head != nil {
					line(w, fmt.Sprintf("%4d  (in the input) %s", head.ID, head.Label()))
				}
				for _, row := range rows {
					line(w, fmt.Sprintf("%4d  %s", row.ID, row.Label()))
				}
			})
		},
	}
}

func statusLine(s api.Status) string {
	if s.Offered != nil {
		s.Queued++
	}
	line := fmt.Sprintf("%s, %d queued", s.State, s.Queued)
	if s.Reason == s.State.String() {
		return line
	}
	return line + ": " + strings.TrimPrefix(glyph.Inert(s.Reason), s.State.String()+": ")
}

func showStatus(w io.Writer, s api.Status) { line(w, statusLine(s)) }

func statusCommand() *cli.Command {
	return &cli.Command{
		Name: "status", Usage: "say what the queue is doing, and what it waits for", Flags: []cli.Flag{jsonFlag(), toFlag()}, Before: arguments(0, 0),
		Action: func(c *cli.Context) error {
			response, err := ask(c, api.Request{Op: api.Show})
			if err != nil {
				return err
			}
			return show(c, response.Status, showStatus)
		},
	}
}

func waitCommand() *cli.Command {
	return &cli.Command{
		Name: "wait", Usage: "wait until the queue is done (status 0) or has stopped (1)", Flags: []cli.Flag{toFlag()}, Before: arguments(0, 0),
		Action: func(c *cli.Context) error {
			id, err := choose(c)
			if err != nil {
				return err
			}
			call, err := control.DefaultDir().Dial(id, api.Request{Op: api.Watch})
			if err != nil {
				return err
			}
			defer call.Close()
			progress := func(string) {}
			if term.IsTerminal(int(os.Stderr.Fd())) {
				progress = func(line string) { fmt.Fprint(os.Stderr, "\r\x1b[K", fit(os.Stderr, line)) }
			}
			defer progress("")
			for {
				response, err := call.Next()
				if err != nil {
					return err
				}
				switch over, well := response.Status.Outcome(); {
				case over && well:
					return nil
				case over:
					return errors.New(statusLine(response.Status))
				}
				progress(statusLine(response.Status))
			}
		},
	}
}
