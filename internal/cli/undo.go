package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/glyph"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/outcome"
	"lineup/queue/store"
	"lineup/queue/worktree"
)

var errLaterTurn = errors.New("the agent's last turn was not queued, so it cannot be undone; to undo an earlier row, give its receipt from `lineup log`")

var errJustEnded = errors.New("another row has just ended, so nothing was undone: `lineup log` shows it")

func undoCommand() *cli.Command {
	return &cli.Command{
		Name:      "undo",
		Usage:     "Undo the changes that a row made to your files",
		ArgsUsage: "[RECEIPT]",
		Before:    arguments(0, 1),
		Action:    undo,
	}
}

func undo(c *cli.Context) error {
	entry, receipt, err := findChanges(c.Args().First())
	if c.NArg() == 0 && entry.Receipt != "" && hasLaterTurn(entry) {
		return errLaterTurn
	}
	if err != nil {
		return err
	}
	if err := checkAtRest(receipt.Root); err != nil {
		return fmt.Errorf("%s was not undone: %w", nameOf(entry), err)
	}
	if last, _, _ := findChanges(c.Args().First()); last.Receipt != entry.Receipt {
		return errJustEnded
	}
	name := outcome.NewReceipt(os.Getpid(), 0, time.Now())
	changes, err := snapshots().Undo(receipt, name)
	if err != nil {
		return fmt.Errorf("%s was not undone: %s", nameOf(entry), glyph.Inert(err.Error()))
	}
	err = store.DefaultDir().AppendLog(api.Entry{
		Time: time.Now(), Event: api.Undone, Conversation: entry.Conversation, Agent: entry.Agent, Dir: entry.Dir,
		StartedIn: entry.StartedIn, Receipt: name, Changed: &changes, Undoes: entry.Receipt,
	})
	if err != nil {
		return fmt.Errorf("%s was undone, but the log could not record that: %w", nameOf(entry), err)
	}
	warnOfDoubts(entry, receipt)
	if receipt.MovedHead {
		warn("the row made a commit or changed branch; only its files were undone, and git's history is unchanged")
	}
	return write(c, fmt.Sprintf("undid %s: %s\nTo reverse this, run `lineup undo %s`.\n", nameOf(entry), changes, name))
}

// checkAtRest returns an error if a conversation is at work in a work tree.
func checkAtRest(root string) error {
	statuses, err := control.DefaultDirs().All()
	if err != nil {
		return err
	}
	for _, s := range statuses {
		isThere := worktree.Contains(root, s.Dir) || worktree.Contains(root, s.AgentDir) || worktree.Contains(root, s.ShellDir)
		if isThere && atWork(s, os.Getenv(api.EnvID)) {
			return fmt.Errorf("conversation %s is working in that directory; let it finish, or run `lineup pause` and wait for the current row", s.ID)
		}
	}
	return nil
}

// atWork reports whether a conversation may be changing files. A command that runs in the
// lineup that this process is inside is taken to be `!lineup undo` itself.
func atWork(s api.Status, inside string) bool {
	isThisCommand := s.Running != nil && inside == api.ID{Process: s.ID.Process}.String()
	aboutToFire := s.State == queue.Busy && s.Queued > 0
	hasRowInHand := s.Current != nil || s.Logging || aboutToFire
	return s.InTurn || (hasRowInHand && !isThisCommand)
}
