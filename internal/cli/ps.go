package cli

import (
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/internal/lib/glyph"
	"lineup/internal/lib/home"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/control"
)

func psCommand() *cli.Command {
	return &cli.Command{
		Name:   "ps",
		Usage:  "List all conversations, and show which need you",
		Flags:  []cli.Flag{jsonFlag(), toggle("line", "Print one short line, for a status bar")},
		Before: arguments(0, 0),
		Action: ps,
	}
}

// A conversation is a status, with what only the subcommand looks up.
type conversation struct {
	api.Status
	Branch string `json:"branch"`
}

func ps(c *cli.Context) error {
	statuses, err := control.DefaultDirs().All()
	if err != nil {
		return err
	}
	if on(c, "line") {
		return write(c, statusBar(statuses)+"\n")
	}
	all := []conversation{}
	for _, s := range statuses {
		all = append(all, conversation{Status: s, Branch: branchOf(workplace(s))})
	}
	return show(c, all, showConversations)
}

// workplace returns where a conversation's agent works, after its machine's name if that is another.
func workplace(s api.Status) string {
	if !filepath.IsAbs(s.Dir) {
		return s.Dir
	}
	return cmp.Or(s.AgentDir, s.Dir)
}

func branchOf(dir string) string {
	if !filepath.IsAbs(dir) {
		return ""
	}
	name, _ := exec.Command("git", "-C", dir, "branch", "--show-current").Output() // it may be no repository
	return strings.TrimSpace(string(name))
}

func showConversations(w io.Writer, all []conversation) {
	if len(all) == 0 {
		printLine(w, "no lineup is running")
		return
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "ID\tAGENT\tDIRECTORY\tBRANCH\tQUEUED\tTIME\tDOING")
	for _, each := range all {
		cells := []string{
			each.ID.String(),
			cmp.Or(each.Agent, "shell"),
			withTilde(workplace(each.Status)),
			cmp.Or(each.Branch, "-"),
			fmt.Sprint(each.Queued),
			timeSince(each.Since),
			doing(each.Status),
		}
		for i, cell := range cells {
			cells[i] = glyph.Inert(cell)
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	_ = table.Flush() // into memory
	for line := range strings.Lines(text.String()) {
		printLine(w, strings.TrimSuffix(line, "\n"))
	}
}

func doing(s api.Status) string {
	const maxRowWidth = 60
	switch {
	case s.NeedsUser:
		return "NEEDS YOU: " + s.Reason
	case s.Current != nil:
		return glyph.Cut(glyph.Inert(s.Current.Label()), maxRowWidth, "...")
	}
	return s.Reason
}

func timeSince(start time.Time) string {
	if start.IsZero() {
		return "-"
	}
	return time.Since(start).Round(time.Second).String()
}

func withTilde(dir string) string {
	if rest, found := strings.CutPrefix(dir+"/", home.Dir()+"/"); found && home.Dir() != "" {
		return filepath.Join("~", rest)
	}
	return dir
}

// statusBar counts the conversations, and names the directories of those that need the user.
// It holds no #, with which a name could run a command in tmux's status bar.
func statusBar(all []api.Status) string {
	var parts []string
	working := 0
	queued := 0
	for _, s := range all {
		queued += s.Queued
		switch {
		case s.NeedsUser:
			parts = append(parts, filepath.Base(s.Dir)+" needs you")
		case s.State == queue.Busy:
			working++
		}
	}
	if working > 0 {
		parts = append(parts, fmt.Sprintf("%d working", working))
	}
	if queued > 0 {
		parts = append(parts, fmt.Sprintf("%d queued", queued))
	}
	return strings.ReplaceAll(glyph.Inert(strings.Join(parts, ", ")), "#", "_")
}
