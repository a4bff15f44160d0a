package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
	"lineup/queue/store"
)

func logCommand() *cli.Command {
	return &cli.Command{
		Name: "log", Usage: "say what ran, for how long, and what stopped the queue", Before: arguments(0, 0),
		Flags: []cli.Flag{
			jsonFlag(), toFlag(), toggle("all", "include other directories"),
			&cli.IntFlag{Name: "n", Usage: "show only the last `N` entries", DefaultText: "50, or all as JSON"},
		},
		Action: func(c *cli.Context) error {
			entries, err := store.DefaultDir().Log()
			if err != nil {
				return err
			}
			entries = relevant(entries, text(c, "to"), c.Bool("all"))
			n := c.Int("n")
			if !c.Bool("json") {
				entries, n = withoutEnded(entries), cmp.Or(n, 50)
			}
			if n > 0 {
				entries = entries[max(0, len(entries)-n):]
			}
			return show(c, append([]api.Entry{}, entries...), showLog)
		},
	}
}

// relevant keeps the entries of one conversation or agent, or else those of this
// directory if it has any.
func relevant(entries []api.Entry, to string, all bool) []api.Entry {
	dir := workingDir()
	here := func(e api.Entry) bool { return e.Dir == dir }
	all = all || !slices.ContainsFunc(entries, here)
	return slices.DeleteFunc(entries, func(e api.Entry) bool {
		if to != "" {
			return to != e.Conversation.String() && to != e.Agent
		}
		return !all && !here(e)
	})
}

// withoutEnded puts each row's end in the entry of its sending.
func withoutEnded(entries []api.Entry) (merged []api.Entry) {
	type key struct {
		api.ID
		row row.ID
	}
	sent := map[key]int{}
	for _, e := range entries {
		if e.Row == nil {
			merged = append(merged, e)
		} else if i, ok := sent[key{e.Conversation, e.Row.ID}]; ok && e.Event == api.Ended {
			merged[i].Outcome, merged[i].Status, merged[i].Seconds = e.Outcome, e.Status, e.Seconds
		} else {
			sent[key{e.Conversation, e.Row.ID}], merged = len(merged), append(merged, e)
		}
	}
	return merged
}

func showLog(w io.Writer, entries []api.Entry) {
	var last api.Entry
	for _, e := range entries {
		if e.Conversation != last.Conversation || e.Time.Local().Day() != last.Time.Local().Day() {
			line(w, fmt.Sprintf("%s  %s in %s", e.Time.Local().Format("Mon 2 Jan"), cmp.Or(e.Agent, "shell"), e.Dir))
		}
		took, outcome, what := "", cmp.Or(e.Outcome, "no end seen"), ""
		switch {
		case e.Row == nil:
			outcome, what = "stopped", e.Outcome
		case e.Status != nil && outcome == queue.Finished.String():
			outcome = fmt.Sprintf("status %d", *e.Status)
			fallthrough
		default:
			if what = e.Row.Line(); e.Outcome != "" {
				took = time.Duration(e.Seconds * float64(time.Second)).Round(time.Second).String()
			}
		}
		line(w, fmt.Sprintf("  %s %8s  %-13s %s", e.Time.Local().Format(time.TimeOnly), took, outcome, what))
		last = e
	}
}
