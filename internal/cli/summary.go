package cli

import (
	"fmt"
	"strings"

	"lineup/internal/lib/glyph"
	"lineup/wrap"
)

// exitSummary returns what lineup prints after a session: why it stopped, and what was not sent.
func exitSummary(result wrap.Result) string {
	var out strings.Builder
	if result.Fault != nil {
		fmt.Fprintf(&out, "lineup: internal error; please report it: %v\n", result.Fault)
	}
	if result.Stopped != "" {
		fmt.Fprintf(&out, "lineup: %s\n", glyph.Inert(result.Stopped))
	}
	switch {
	case len(result.Unsent) == 0:
	case result.Unsaved != nil:
		listUnsaved(&out, result.Unsent, result.Unsaved)
	default:
		listSaved(&out, result.Unsent)
	}
	return out.String()
}

// listUnsaved prints the rows in full, because this is the only copy.
func listUnsaved(out *strings.Builder, rows []string, cause error) {
	fmt.Fprintf(out, "lineup: these rows were not sent, and are not saved (%v):\n", cause)
	for _, text := range rows {
		fmt.Fprintln(out, " ", strings.ReplaceAll(glyph.Plain(text), "\n", "\n    "))
	}
}

func listSaved(out *strings.Builder, rows []string) {
	const maxRows, maxWidth = 10, 76
	if len(rows) == 1 {
		out.WriteString("lineup: 1 unsent row was saved. Run `lineup restore` to get it back.\n")
	} else {
		fmt.Fprintf(out, "lineup: %d unsent rows were saved. Run `lineup restore` to get them back.\n", len(rows))
	}
	for _, text := range rows[:min(len(rows), maxRows)] {
		fmt.Fprintln(out, " ", glyph.Cut(glyph.Inert(text), maxWidth, "..."))
	}
	if len(rows) > maxRows {
		fmt.Fprintf(out, "  and %d more\n", len(rows)-maxRows)
	}
}
