package queue

import (
	"fmt"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/glyph"
	"lineup/queue/images"
	"lineup/queue/outcome"
	"lineup/queue/row"
)

// An output is a command and its result, quoted for a model to read.
type output struct {
	of     row.ID // zero if no command has run
	quoted string
}

var (
	// A mention is an @ that an agent could take for a file to attach. Some agents do
	// so in the middle of a word too. The @@ of a diff is none.
	mention   = lazyregexp.New(`@([^\s@])`)
	backticks = lazyregexp.New("```+")
)

// quote returns a command and its result as text.
func quote(command Flight, ended CommandEnded) string {
	body := "$ " + strings.TrimPrefix(command.Row.Text, " ") + "\n"
	if command.Private {
		body = "$ (a command that is kept out of the history)\n"
	}
	if ended.Cut {
		body += "[some of the output is cut]\n"
	}
	status := "no exit status"
	if ended.Status != outcome.NoStatus {
		status = fmt.Sprintf("exit status %d", ended.Status)
	}
	return fmt.Sprintf("%s(%s)\n", fenced(body+ended.Output), status)
}

// fenced returns text that anyone may have written, for a model to read. It then has no
// control characters, never starts a prompt, and mentions no file.
func fenced(body string) string {
	body = strings.TrimRight(body, "\n")
	body = mention.Compiled().ReplaceAllString(glyph.Plain(body), "＠$1")
	body = images.Labelled(body)

	fence := "```"
	for _, run := range backticks.Compiled().FindAllString(body, -1) {
		fence = max(fence, run+"`")
	}
	return fmt.Sprintf("\n%s\n%s\n%s\n", fence, body, fence)
}

// fixPrompt returns the prompt that hands a failed gate to the agent.
func (o output) fixPrompt() string {
	return row.Tidy(row.Prompt, "This check failed. Fix the cause; it will then be run again.\n"+o.quoted)
}

// withOutput returns a prompt as it is sent. Reading the output of a command that has
// just failed deals with that failure.
func (q *Queue) withOutput(prompt row.Row) row.Row {
	last := q.record.Tally().Last.Row
	if prompt.WantsOutput() && last.ID == q.output.of && !last.Gate {
		q.record.Forgive(last.ID)
	}
	return q.withNote(prompt.Filled(q.output.quoted, q.replies.quoted))
}
