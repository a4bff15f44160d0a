package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/lib/textfile"
	"lineup/queue/api"
	"lineup/queue/row"
)

func addCommand() *cli.Command {
	return &cli.Command{
		Name:      "add",
		Usage:     "Queue a prompt or a !command, and print its ID",
		ArgsUsage: "TEXT|-",
		Flags: []cli.Flag{
			toggle("prompt", "Send the text to the agent as it is, even if it starts with ! or /gate"),
			imageFlag(),
			frontFlag(),
			jsonFlag(),
			toFlag(),
		},
		Before: textOrImage,
		Action: add,
	}
}

func add(c *cli.Context) error {
	typed, err := textArgument(c.Args().Slice())
	if err != nil {
		return err
	}
	added := row.Typed(typed)
	if c.Bool("prompt") {
		added = row.Row{Text: typed, Literal: true}
	}
	added, err = withImages(c, added)
	if err != nil {
		return exit{misused, err}
	}
	rows, err := expandCall(c, added)
	if err != nil {
		return exit{misused, err}
	}
	response, err := ask(c, api.Request{Op: api.Add, Rows: rows, Front: c.Bool("front")})
	switch {
	case response.Refused > 0:
		return exit{misused, err}
	case err != nil:
		return err
	case len(response.Added) == 0:
		return exit{misused, errors.New("the text is empty, so nothing was queued")}
	}
	if len(imageFiles(c)) > 0 && response.Status.ImagesAsPaths {
		warn(response.Status.Agent + " does not accept attachments, so it will get the path of a copy of the image")
	}
	return show(c, response.Added, func(w io.Writer, ids []row.ID) {
		for _, id := range ids {
			printLine(w, fmt.Sprint(id))
		}
	})
}

// expandCall replaces a /run by its sequence, so that a mistake in it is reported here.
func expandCall(c *cli.Context, typed row.Row) ([]row.Row, error) {
	settings, err := config.Load(text(c, "config"))
	if err != nil { // the running lineup has its own settings, and reads the row by those
		return []row.Row{typed}, nil
	}
	call, isCall := settings.Syntax().Call(typed)
	if !isCall {
		return []row.Row{typed}, nil
	}
	reader, err := planReader(c, settings.Syntax())
	if err != nil {
		return nil, err
	}
	return reader.Expand(call)
}

// textArgument joins words or, given a dash, reads standard input.
func textArgument(words []string) (string, error) {
	if len(words) == 1 && words[0] == "-" {
		return textfile.Decode(os.Stdin, "standard input")
	}
	return strings.Join(words, " "), nil
}
