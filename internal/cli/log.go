package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/images"
	"lineup/queue/outcome"
	"lineup/queue/row"
	"lineup/queue/store"
)

// defaultLogLength is how many entries are shown to a person.
const defaultLogLength = 50

// entriesPerLine is how many entries are read for each line that is shown. A row has two,
// and the spare ones cover rows that overlap.
const entriesPerLine = 3

func logCommand() *cli.Command {
	return &cli.Command{
		Name:  "log",
		Usage: "Show each row's result, changed files and reply",
		Flags: []cli.Flag{
			jsonFlag(),
			toFlag(),
			toggle("all", "Include other directories"),
			&cli.IntFlag{Name: "n", Usage: "Show only the last `N` entries", DefaultText: "50, or all with --json"},
			toggle("clear", "Delete the whole log and its snapshots, for all directories"),
		},
		Before: arguments(0, 0),
		Action: printLog,
	}
}

func printLog(c *cli.Context) error {
	if c.Bool("clear") {
		return clearLog(c)
	}
	log, err := store.DefaultDir().Log()
	if err != nil {
		return err
	}

	wanted := relevant(log, text(c, "to"), c.Bool("all"))
	limit := c.Int("n")
	var entries []api.Entry
	if c.Bool("json") {
		entries = lastEntries(log, wanted, limit)
	} else {
		limit = cmp.Or(limit, defaultLogLength)
		entries = mergeEnds(lastEntries(log, wanted, entriesPerLine*limit))
		markRunning(entries)
	}
	if limit > 0 && len(entries) > limit {
		entries = entries[len(entries)-limit:]
	}
	if entries == nil {
		entries = []api.Entry{} // [] in JSON, not null
	}
	return show(c, entries, showLog)
}

func clearLog(c *cli.Context) error {
	if c.IsSet("to") || c.IsSet("n") {
		return misuse(errors.New("--clear deletes the whole log, so it cannot be used with --to or -n"))
	}
	return errors.Join(store.DefaultDir().ClearLog(), snapshots().Clear())
}

// relevant picks the entries of one conversation or agent, or else those of this
// directory if it has any.
func relevant(log iter.Seq[api.Entry], to string, all bool) func(api.Entry) bool {
	isShown := func(e api.Entry) bool { return e.Event != api.OwnTurn }
	if to != "" {
		return func(e api.Entry) bool { return isShown(e) && (to == e.Conversation.String() || to == e.Agent) }
	}
	dir := workingDir()
	isHere := func(e api.Entry) bool { return isShown(e) && e.BelongsTo(dir) }
	if all || len(lastEntries(log, isHere, 1)) == 0 {
		return isShown
	}
	return isHere
}

// lastEntries returns the last n entries that are wanted, oldest first. Without an n, it returns all.
func lastEntries(log iter.Seq[api.Entry], wanted func(api.Entry) bool, n int) []api.Entry {
	var entries []api.Entry
	for e := range log {
		if !wanted(e) {
			continue
		}
		entries = append(entries, e)
		if len(entries) == n {
			break
		}
	}
	slices.Reverse(entries)
	return entries
}

// mergeEnds makes one entry of each row's "sent" and "ended".
func mergeEnds(entries []api.Entry) []api.Entry {
	type rowKey struct {
		conversation api.ID
		row          row.ID
	}
	var merged []api.Entry
	sentAt := map[rowKey]int{} // indexes in merged
	for _, e := range entries {
		if e.Row == nil {
			merged = append(merged, e)
			continue
		}
		key := rowKey{e.Conversation, e.Row.ID}
		i, wasSent := sentAt[key]
		if wasSent && e.Event == api.Ended {
			e.Time = merged[i].Time
			merged[i] = e
			delete(sentAt, key)
			continue
		}
		if e.Event == api.Sent {
			sentAt[key] = len(merged)
		}
		merged = append(merged, e)
	}
	return merged
}

// markRunning gives an outcome to the rows that have none because they are still under way.
func markRunning(entries []api.Entry) {
	isOpen := func(e api.Entry) bool { return e.Event == api.Sent }
	if !slices.ContainsFunc(entries, isOpen) {
		return
	}
	statuses, _ := control.DefaultDirs().All() // a row that cannot be asked about has no result
	for _, s := range statuses {
		for i, e := range entries {
			if isOpen(e) && e.Conversation == s.ID && s.Current != nil && s.Current.ID == e.Row.ID {
				entries[i].Outcome = "running"
			}
		}
	}
}

// showLog prints a line for each row, with the start of its reply below. The command that
// reopens a session follows the last of that session's rows.
func showLog(w io.Writer, entries []api.Entry) {
	lastOfSession := map[string]int{}
	changesWidth := 0
	for i, e := range entries {
		lastOfSession[e.Reopen] = i
		changesWidth = max(changesWidth, len(changesOf(e)))
	}
	var previous api.Entry
	for i, e := range entries {
		when := e.Time.Local()
		needsHeading := e.Conversation != previous.Conversation || when.Day() != previous.Time.Local().Day()
		if needsHeading {
			printLine(w, fmt.Sprintf("%s  %s in %s", when.Format("Mon 2 Jan"), cmp.Or(e.Agent, "shell"), e.Dir))
		}
		printLine(w, fmt.Sprintf("  %s %6s %6s  %-9s %-*s  %s",
			when.Format(time.TimeOnly), e.Receipt, durationOf(e), outcomeOf(e), changesWidth, changesOf(e), subjectOf(e)))
		if said := cmp.Or(e.Message, e.Reply); said != "" {
			printLine(w, detailIndent+"> "+startOfReply(said))
		}
		if e.Reopen != "" && lastOfSession[e.Reopen] == i {
			_, _ = fmt.Fprintln(w, detailIndent+"reopen: "+glyph.Inert(e.Reopen)) // whole, to be copied
		}
		previous = e
	}
}

const detailIndent = "           "

func startOfReply(reply string) string {
	const width = 100
	return glyph.Cut(glyph.Inert(strings.Join(strings.Fields(reply), " ")), width, "...")
}

func changesOf(e api.Entry) string {
	switch {
	case e.Changed != nil:
		return e.Changed.String()
	case e.NoSnapshot != "":
		return "no snapshot"
	}
	return ""
}

func durationOf(e api.Entry) string {
	if e.Event != api.Ended {
		return ""
	}
	return time.Duration(e.Seconds * float64(time.Second)).Round(time.Second).String()
}

func outcomeOf(e api.Entry) string {
	switch {
	case e.Event == api.Stopped:
		return "paused"
	case e.Row == nil:
		return string(e.Event)
	case e.Outcome == "":
		return "no result"
	case e.Outcome == outcome.Clean.String(), e.Outcome == outcome.Local.String():
		return "ok"
	case e.Outcome == outcome.Finished.String() && e.Status != nil:
		return fmt.Sprintf("exit %d", *e.Status)
	}
	return e.Outcome
}

// subjectOf returns the row, or else why the queue stopped. A command that the shell
// keeps out of its history is logged without its text.
func subjectOf(e api.Entry) string {
	switch {
	case e.Event == api.Undone:
		return "undo " + e.Undoes
	case e.Row == nil:
		return causeOfStop(e.Outcome)
	case e.Row.Text == "":
		return "(private)"
	case isGitStep(*e.Row):
		return e.Row.Task.Label()
	}
	return images.Labelled(e.Row.Line())
}

// isGitStep reports whether a row is one of the long git commands that lineup runs for a task.
func isGitStep(r row.Row) bool {
	return slices.Contains([]row.Role{row.Preparing, row.Staging, row.Committing, row.SettingAside}, r.Role())
}

// causeOfStop removes the state from a status, because the log has that in another column.
// Earlier releases logged some stops as "held".
func causeOfStop(status string) string {
	state, cause, _ := strings.Cut(status, ": ")
	if state == "paused" || state == "held" {
		return cause
	}
	return status
}
