package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/glyph"
	"lineup/queue"
	"lineup/queue/control"
)

func toFlag() cli.Flag {
	return &cli.StringFlag{Name: "to", Usage: "reach the lineup with this `ID` or agent name"}
}

func jsonFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}
}

// ask sends a request to the lineup that the subcommand is for.
func ask(c *cli.Context, request control.Request) (control.Response, error) {
	sockets := control.DefaultDir()
	dir, _ := os.Getwd() // none matches no lineup's
	id, err := sockets.Choose(control.Choice{To: c.String("to"), Inside: os.Getenv(control.EnvID), Dir: dir})
	if err != nil {
		return control.Response{}, err
	}
	return sockets.Ask(id, request)
}

// inspection makes a subcommand that prints a part of the response.
func inspection[T control.Status | []queue.Row](name, usage string, op control.Op, part func(control.Response) T, show func(T) string) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, Flags: []cli.Flag{jsonFlag(), toFlag()}, Before: noArguments,
		Action: func(c *cli.Context) error {
			response, err := ask(c, control.Request{Op: op})
			if err != nil {
				return err
			}
			if !c.Bool("json") {
				_, err = io.WriteString(c.App.Writer, show(part(response)))
				return err
			}
			encoder := json.NewEncoder(c.App.Writer)
			encoder.SetEscapeHTML(false)
			return encoder.Encode(part(response))
		},
	}
}

func lsCommand() *cli.Command {
	return inspection("ls", "list the waiting rows, head first", control.List,
		func(r control.Response) []queue.Row { return r.Rows },
		func(rows []queue.Row) string {
			var out strings.Builder
			for _, row := range rows {
				fmt.Fprintf(&out, "%4d  %s\n", row.ID, glyph.Inert(row.Line()))
			}
			return out.String()
		})
}

func statusCommand() *cli.Command {
	return inspection("status", "say what the queue is doing, and what it waits for", control.Show,
		func(r control.Response) control.Status { return r.Status },
		func(s control.Status) string {
			reason := strings.TrimPrefix(glyph.Inert(s.Reason), s.State.String()+": ")
			return fmt.Sprintf("%s, %d queued: %s\n", s.State, s.Queued, reason)
		})
}
