package queue

import (
	"fmt"
	"regexp"
	"strings"

	"lineup/internal/lib/glyph"
)

// OutputMark stands, in a prompt, for the result of the last command.
const OutputMark = "{{output}}"

// A Result is what a command came to.
type Result struct {
	// Status is the exit status. It is negative if there is none.
	Status int
	// Output is the end of what it printed. Cut is set if there was more.
	Output string
	Cut    bool
}

var (
	mention   = regexp.MustCompile(`@(\S)`)
	backticks = regexp.MustCompile("```+")
)

// quote returns a command and its result for a model to read. Anyone may have
// written the output, so it is fenced, has no control characters, never starts a
// prompt, and has no @ that an agent would take for a file to attach.
func (r Result) quote(command string) string {
	body := "$ " + command + "\n"
	if r.Cut {
		body += "[earlier output is cut]\n"
	}
	body = mention.ReplaceAllString(glyph.Plain(strings.TrimRight(body+r.Output, "\n")), "＠$1")
	body = mention.ReplaceAllString(body, "＠$1") // the second of "@@"
	fence := "```"
	for _, run := range backticks.FindAllString(body, -1) {
		fence = max(fence, run+"`")
	}
	status := "no exit status"
	if r.Status >= 0 {
		status = fmt.Sprintf("exit status %d", r.Status)
	}
	return fmt.Sprintf("\n%s\n%s\n%[1]s\n(%[3]s)\n", fence, body, status)
}

// expand fills in the first mark, so that the size of a prompt stays bounded.
func (q *Queue) expand(row Row) Row {
	if row.WantsOutput() {
		before, after, _ := strings.Cut(row.Text, OutputMark)
		row.Text = tidy(Prompt, before+q.output+strings.ReplaceAll(after, OutputMark, "the output above"))
	}
	return row
}

// failGate puts a gate back, behind a prompt to mend it if it has fixes left.
func (q *Queue) failGate(mendable bool) {
	gate := q.command
	if !mendable || gate.Fixes == 0 {
		q.putBack(&q.command)
		q.hold(HeldByGate)
		return
	}
	q.command.Fixes, q.command.Pace = gate.Fixes-1, InTurn
	q.putBack(&q.command)
	q.insert(0, Row{ID: q.nextID(), Literal: true, Text: tidy(Prompt, "This check failed. Fix the cause; it will then be run again.\n"+q.output)})
}
