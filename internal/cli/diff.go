package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/queue/store"
	"lineup/queue/worktree"
)

var errNoChange = errors.New("changed no file")

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "Show the changes that a row made to your files",
		ArgsUsage: "[RECEIPT]",
		Flags:     []cli.Flag{toggle("stat", "List only the changed files")},
		Before:    arguments(0, 1),
		Action:    diff,
	}
}

func snapshots() *worktree.Store { return worktree.Open(store.DefaultDir().Snapshots()) }

func diff(c *cli.Context) error {
	entry, receipt, err := findChanges(c.Args().First())
	if errors.Is(err, errNoChange) {
		warn(err.Error())
		return nil
	}
	if err != nil {
		return err
	}
	onTerminal := term.IsTerminal(int(os.Stdout.Fd()))
	options := []string{"--patch", "--binary"} // for git apply
	switch {
	case on(c, "stat"):
		options = []string{"--stat", "--summary"}
	case onTerminal:
		options = []string{"--patch"}
	}
	patch, err := snapshots().Patch(receipt, options...)
	if err != nil {
		return err
	}
	if onTerminal {
		patch = forTerminal(patch, os.Getenv("NO_COLOR") == "" && !on(c, "stat"))
	}
	err = write(c, patch)
	warnOfDoubts(entry, receipt)
	if c.NArg() == 0 && hasLaterTurn(entry) {
		warn("this is the last row; the agent has had a later turn that was not queued, and has no snapshot")
	}
	return err
}

// findChanges returns the entry with a receipt, and its snapshots. The default passes over
// commands that changed nothing, such as `!lineup diff` itself.
func findChanges(name string) (api.Entry, worktree.Receipt, error) {
	entry, err := findReceipt(name, func(e api.Entry) bool {
		isCommand := e.Row != nil && e.Row.Kind == row.Command
		return !isCommand || e.Changed == nil || e.Changed.Files > 0
	})
	switch {
	case err != nil:
		return entry, worktree.Receipt{}, err
	case entry.Changed == nil:
		why := cmp.Or(glyph.Inert(entry.NoSnapshot), "it did not run in a git work tree on this machine")
		return entry, worktree.Receipt{}, fmt.Errorf("%s has no snapshot: %s", nameOf(entry), why)
	case entry.Changed.Files == 0:
		return entry, worktree.Receipt{}, fmt.Errorf("%s %w", nameOf(entry), errNoChange)
	}
	receipt, err := snapshots().Find(entry.Receipt)
	if err != nil {
		err = fmt.Errorf("%s: %w", nameOf(entry), err)
	}
	return entry, receipt, err
}

// nameOf returns an entry's receipt and the start of its row.
func nameOf(e api.Entry) string {
	const width = 40
	return fmt.Sprintf("%s (%s)", e.Receipt, glyph.Cut(glyph.Inert(subjectOf(e)), width, "..."))
}

// forTerminal keeps what is in the files from steering the terminal.
func forTerminal(patch string, colour bool) string {
	colours := map[byte]string{'+': "32", '-': "31", '@': "36", 'd': "1"}
	var out strings.Builder
	for line := range strings.Lines(patch) {
		cells := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for i, cell := range cells {
			cells[i] = glyph.Inert(cell)
		}
		safe := strings.Join(cells, "\t")
		if code := colours[line[0]]; colour && code != "" {
			safe = "\x1b[" + code + "m" + safe + "\x1b[m"
		}
		out.WriteString(safe + "\n")
	}
	return out.String()
}

// warnOfDoubts says whose work besides the row's a receipt may hold, and what it lacks.
func warnOfDoubts(entry api.Entry, receipt worktree.Receipt) {
	if entry.Event != api.Ended {
		return
	}
	warn(fmt.Sprintf("if you edited files while %s ran (%s to %s), those edits are included", nameOf(entry),
		startOf(entry).Local().Format(time.TimeOnly), entry.Time.Local().Format(time.TimeOnly)))
	if entry.Shared {
		warn("some of these changes may come from another turn of the agent, which ran at the same time")
	}
	for _, other := range overlapping(entry, receipt.Root) {
		warn(glyph.Inert(fmt.Sprintf("some of these changes may come from %s in conversation %s, which ran at the same time",
			nameOf(other), other.Conversation)))
	}
	if len(receipt.Uncovered) > 0 {
		warn("git's ignore rules changed during the row, so this leaves out " + glyph.Inert(strings.Join(receipt.Uncovered, ", ")))
	}
}

func startOf(ended api.Entry) time.Time {
	return ended.Time.Add(-time.Duration(ended.Seconds * float64(time.Second)))
}

// overlapping returns the other rows that ran in a work tree while one did.
func overlapping(ended api.Entry, root string) []api.Entry {
	log, err := store.DefaultDir().Log()
	if err != nil { // it has only just been read
		return nil
	}
	const rounding = time.Millisecond // of Seconds
	var others []api.Entry
	const disorder = time.Minute // an entry is written only once its snapshot has been taken
	for e := range log {
		if startOf(ended).Sub(e.Time) > disorder {
			break
		}
		isOther := e.Event == api.Ended && e.Receipt != ended.Receipt
		atOnce := e.Time.Sub(startOf(ended)) > rounding && ended.Time.Sub(startOf(e)) > rounding
		changedNothing := e.Changed != nil && e.Changed.Files == 0
		if isOther && atOnce && !changedNothing && worktree.Contains(root, e.Dir) {
			others = append(others, e)
		}
	}
	return others
}
