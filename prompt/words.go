package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lineup/queue/api"
	"lineup/queue/images"
	"lineup/queue/outcome"
)

// This file holds the wording of results, which the panel, the notifications and the
// summary at exit share.

// DescribeFailure says on one line which row failed, and how.
func DescribeFailure(r outcome.Result) string {
	text := images.Labelled(r.Row.Line())
	if r.Private {
		text = "(private)"
	}
	if r.Row.IsNumberedTask() {
		return fmt.Sprintf("task %d: %s", r.Row.Task.Number, whatFailed(r))
	}
	return fmt.Sprintf("row %d %s: %s", r.Row.ID, howItFailed(r), text)
}

func howItFailed(r outcome.Result) string {
	switch r.Kind {
	case outcome.Finished:
		if r.Status > 0 {
			return fmt.Sprintf("failed with status %d", r.Status)
		}
		return cmp.Or(only(r.FailedCD, "could not change directory"), "gave no exit status")
	case outcome.NotParsed:
		return "did not run, because of a syntax error or an open quote"
	case outcome.ShellExited:
		return fmt.Sprintf("ended the shell with status %d", r.Status)
	case outcome.NeverRan:
		return "did not run"
	case outcome.Asked:
		return "ended in a question"
	case outcome.Unclear:
		return "ended, but lineup cannot tell how"
	case outcome.Failed, outcome.TimedOut:
		return r.Kind.String()
	default:
		return "was " + r.Kind.String()
	}
}

// NeedsYou is the notification for a conversation that waits for an answer.
const NeedsYou = "waiting for your input"

// DescribeRest is the notification for a queue that has stopped or has got to its end. It
// holds no row's text and no directory, as it may show on a locked screen.
func DescribeRest(s *api.Snapshot) string {
	switch failures := s.Results.InBatch; {
	case s.Stop.AboutDirectory():
		return "paused: the next command might run in the wrong directory"
	case s.Stopped():
		return Describe(s)
	case s.TurnUnfinished():
		return "the last turn did not finish"
	case failures > 0:
		return "the queue is done, but " + count(failures, "row") + " failed"
	}
	return "the queue is done"
}

// DescribeClosed says what an agent in a wrapped shell has left undone, in lines for that
// shell's screen.
func DescribeClosed(name string, failures []outcome.Result, unsent int) []string {
	lines := DescribeFailures(failures)
	if unsent > 0 {
		lines = append(lines, fmt.Sprintf("%s exited with %s queued; start it again and use `lineup restore`", name, count(unsent, "row")))
	}
	return lines
}

// DescribeFailures lists the last few failures.
func DescribeFailures(failures []outcome.Result) []string {
	const most = 10
	var lines []string
	if earlier := len(failures) - most; earlier > 0 {
		lines = append(lines, count(earlier, "earlier row")+" failed too; `lineup log` shows them")
		failures = failures[earlier:]
	}
	for _, failure := range failures {
		lines = append(lines, DescribeFailure(failure))
		if detail := detailOf(failure); detail != "" {
			lines = append(lines, "  "+detail)
		}
	}
	return lines
}

// DescribeLostLink says why lineup has exited.
func DescribeLostLink(s *api.Snapshot) string { return "the connection to " + s.Link + " was lost" }

// TooSmall is all that the panel shows in a window below its least size.
func TooSmall(cols, rows int) string { return fmt.Sprintf("too small: needs %dx%d", cols, rows) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// only returns text if it applies, and else nothing.
func only(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}

func withoutEmpty(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func joinWords(separator string, words ...string) string {
	return strings.Join(withoutEmpty(words), separator)
}
