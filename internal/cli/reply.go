package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
)

func replyCommand() *cli.Command {
	return &cli.Command{
		Name:      "reply",
		Usage:     "Print the agent's reply to a prompt",
		ArgsUsage: "[RECEIPT]",
		Flags:     []cli.Flag{jsonFlag()},
		Before:    arguments(0, 1),
		Action:    printReply,
	}
}

func printReply(c *cli.Context) error {
	entry, err := findReceipt(c.Args().First(), isTurn)
	switch {
	case err != nil:
		return err
	case !isTurn(entry):
		return fmt.Errorf("%s was not a prompt to an agent, so it has no reply", entry.Receipt)
	case entry.Outcome != outcome.Clean.String():
		return fmt.Errorf("%s has no reply, because its outcome is %q", entry.Receipt, entry.Outcome)
	case entry.Reply == "":
		return fmt.Errorf("lineup could not read the reply of %s: docs/replies.md lists the agents whose replies it reads", entry.Receipt)
	}
	return show(c, entry.Reply, showReply)
}

func isTurn(e api.Entry) bool {
	return e.Row != nil && e.Row.Kind == row.Prompt && e.Outcome != outcome.Local.String()
}

// showReply leaves out control characters, because a model has written the text.
func showReply(w io.Writer, reply string) {
	_, _ = fmt.Fprintln(w, strings.TrimRight(glyph.Plain(reply), "\n")) // nobody is left to tell
}
