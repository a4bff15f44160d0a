package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/urfave/cli/v2"
)

const helpWidth = 79

// printHelp replaces the library's help, which has no examples and does not wrap its lines.
func printHelp(w io.Writer, _ string, subject any) {
	text := generalHelp()
	command, isCommand := subject.(*cli.Command)
	if isCommand && command.Name != "lineup" {
		text = commandHelp(command)
	}
	_, _ = io.WriteString(w, text) // the library has no way to report a failure
}

func generalHelp() string {
	var page helpPage
	page.paragraph(tagline + ".")
	page.list("Usage", usages)
	page.paragraph(overview.Details)
	page.examples(overview.Examples)
	for _, g := range groups() {
		var entries []entry
		for _, command := range g.commands {
			entries = append(entries, entry{fmt.Sprintf("%-8s", command.Name), command.Usage})
		}
		page.list(g.title, entries)
	}
	page.list("Flags", describeFlags(append(runFlags(), cli.VersionFlag)))
	page.paragraph("Run `lineup COMMAND --help` for a command's flags and examples.")
	return page.String()
}

func commandHelp(command *cli.Command) string {
	var page helpPage
	page.paragraph(command.Usage + ".")
	page.paragraph("Usage: " + synopsis(command))
	page.paragraph(topics[command.Name].Details)
	page.list("Flags", describeFlags(command.Flags))
	page.examples(topics[command.Name].Examples)
	return page.String()
}

// A helpPage is sections of text, which are printed with a blank line between them.
type helpPage struct{ sections []string }

func (p *helpPage) String() string { return strings.Join(p.sections, "\n\n") + "\n" }

func (p *helpPage) paragraph(text string) {
	if text != "" {
		p.sections = append(p.sections, wrapAt(0, text))
	}
}

// list adds two columns under a title.
func (p *helpPage) list(title string, entries []entry) {
	if len(entries) == 0 {
		return
	}
	termWidth := 0
	for _, e := range entries {
		termWidth = max(termWidth, len(e.Term))
	}
	lines := []string{title + ":"}
	for _, e := range entries {
		margin := fmt.Sprintf("  %-*s  ", termWidth, e.Term)
		lines = append(lines, margin+wrapAt(len(margin), e.Text))
	}
	p.sections = append(p.sections, strings.Join(lines, "\n"))
}

func (p *helpPage) examples(examples []entry) {
	const indent = "      "
	if len(examples) == 0 {
		return
	}
	lines := []string{"Examples:"}
	for _, e := range examples {
		lines = append(lines, "  "+e.Term, indent+wrapAt(len(indent), e.Text))
	}
	p.sections = append(p.sections, strings.Join(lines, "\n"))
}

// wrapAt wraps text that starts in a column, and indents its later lines to that column.
func wrapAt(column int, text string) string {
	const hyphen, nonBreakingHyphen = "-", "\u2011" // a flag's name must stay on one line
	unbreakable := strings.ReplaceAll(strings.TrimSpace(text), hyphen, nonBreakingHyphen)
	wrapped := ansi.Wordwrap(unbreakable, helpWidth-column, "")
	return strings.NewReplacer(nonBreakingHyphen, hyphen, "\n", "\n"+strings.Repeat(" ", column)).Replace(wrapped)
}
