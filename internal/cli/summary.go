package cli

import (
	"fmt"
	"strings"

	"lineup/internal/lib/glyph"
	"lineup/prompt"
	"lineup/queue/row"
	"lineup/wrap"
	"lineup/wrap/engine"
)

// exitSummary returns what lineup prints after a session: what failed, why it stopped, and
// what was not sent.
func exitSummary(result wrap.Result, run *planRun, canContinue bool) string {
	const maxFailureWidth = 400
	var out strings.Builder
	if result.Fault != nil {
		fmt.Fprintf(&out, "lineup: internal error; please report it: %v\n", result.Fault)
	}
	for _, line := range prompt.DescribeFailures(result.Failures) {
		fmt.Fprintf(&out, "lineup: %s\n", glyph.Cut(glyph.Inert(line), maxFailureWidth, "..."))
	}
	if len(result.Tasks) > 0 {
		listTasks(&out, result.Summary, run)
	}
	if result.Cause != "" {
		fmt.Fprintf(&out, "lineup: %s\n", glyph.Inert(strings.Replace(result.Cause, "paused: ", "stopped: ", 1)))
	}
	if result.Unconfirmed > 0 {
		fmt.Fprintf(&out, "lineup: lines that may have been passwords were neither sent nor saved: %d\n", result.Unconfirmed)
	}
	switch {
	case len(result.Unsent) == 0:
	case result.Unsaved != nil:
		listUnsaved(&out, result.Unsent, result.Unsaved)
	default:
		listSaved(&out, result.Unsent, canContinue)
	}
	return out.String()
}

func listTasks(out *strings.Builder, summary engine.Summary, run *planRun) {
	again := ""
	if run != nil {
		again = run.howToGoOn(summary.Worktree)
	}
	for _, line := range prompt.DescribeTasks(summary.Tasks, again) {
		fmt.Fprintln(out, glyph.Inert(line))
	}
	if summary.Worktree != "" {
		fmt.Fprintln(out, "The agent worked in", glyph.Inert(summary.Worktree))
	}
}

// listUnsaved prints the rows in full, because this is the only copy.
func listUnsaved(out *strings.Builder, rows []row.Row, cause error) {
	fmt.Fprintf(out, "lineup: these rows were not sent, and are not saved (%v):\n", cause)
	for _, r := range rows {
		fmt.Fprintln(out, " ", strings.ReplaceAll(glyph.Plain(r.Label()), "\n", "\n    "))
	}
}

func listSaved(out *strings.Builder, rows []row.Row, canContinue bool) {
	const maxRows, maxWidth = 10, 76
	how := "Start lineup here again and run `lineup restore`"
	if canContinue {
		how = "Run `lineup continue`"
	}
	if len(rows) == 1 {
		fmt.Fprintf(out, "lineup: 1 unsent row was saved. %s to get it back.\n", how)
	} else {
		fmt.Fprintf(out, "lineup: %d unsent rows were saved. %s to get them back.\n", len(rows), how)
	}
	for _, r := range rows[:min(len(rows), maxRows)] {
		fmt.Fprintln(out, " ", glyph.Cut(glyph.Inert(r.Label()), maxWidth, "..."))
	}
	if len(rows) > maxRows {
		fmt.Fprintf(out, "  and %d more\n", len(rows)-maxRows)
	}
}
