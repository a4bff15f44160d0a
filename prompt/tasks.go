package prompt

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
	"lineup/queue/images"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// This file holds the wording of a plan's run: its lines, and its summary.

// titleWidth is the most of a row or a title that a line of a report holds.
const titleWidth = 60

func shorten(text string) string { return glyph.Cut(glyph.Inert(text), titleWidth, "...") }

// DescribeResult says on one line how a row, or a step of a task, has ended.
func DescribeResult(r outcome.Result, took time.Duration) string {
	if r.Kind == outcome.TakenBack {
		return ""
	}
	how := "ok"
	if r.IsFailure() {
		how = howItFailed(r)
	}
	return fmt.Sprintf("%s: %s (%s)", subject(r), how, roughly(took))
}

// subject names a row or a step. lineup's own steps need no more than their role.
func subject(r outcome.Result) string {
	text := shorten(images.Labelled(r.Row.Line()))
	if r.Private {
		text = "(private)"
	}
	task := r.Row.Task
	switch {
	case task == nil, task.Number == 0 && task.Role != row.Preparing:
		return text
	case task.Role == row.Checking, task.Role == row.Working && r.Row.Kind == row.Command:
		return task.Label() + ": " + text
	case task.Role == row.Working:
		return task.Label() + ": " + shorten(task.Title)
	}
	return task.Label()
}

func roughly(d time.Duration) time.Duration {
	if d < time.Minute {
		return d.Round(100 * time.Millisecond)
	}
	return d.Round(time.Second)
}

// DescribeTrouble puts into words a notice that matters where nobody is watching. It returns
// nothing for any other.
func DescribeTrouble(n api.Notice, s *api.Snapshot) string {
	switch n.Kind {
	case api.Problem:
		return n.Err.Error()
	case api.NotSaving:
		return fmt.Sprintf("the queue and the log are not being saved: %v", n.Err)
	case api.ShellDeaf:
		return s.ShellName + " did not accept the command"
	case api.ShellDied, api.ShellDiedEarly:
		return fmt.Sprintf("%s exited with status %d", s.ShellName, n.Number)
	default:
		return ""
	}
}

// DescribeUnanswered says why a run without a terminal has ended.
func DescribeUnanswered(s *api.Snapshot) string {
	text := Describe(s) + ", and there is no terminal to answer from"
	if s.Reason == reason.Starting {
		return Name(s) + " did not finish starting: run it once in a terminal, and answer its questions"
	}
	if s.Reason == reason.Dialog {
		return text + ": answer it once in a terminal, or allow it in " + Name(s) + "'s settings"
	}
	return text
}

// DescribeTasks returns a line for each task, what to do about those that failed, and a
// total. again says how to go on with the rest.
func DescribeTasks(tasks []outcome.Task, again string) []string {
	const mostNotRun = 3
	var lines []string
	counts := map[outcome.Fate]int{}
	failed := 0
	for _, task := range tasks {
		counts[task.Fate]++
		if task.Fate == outcome.Unfinished && hasFailed(task) {
			failed++
		}
		if task.Fate != outcome.NotRun || counts[task.Fate] <= mostNotRun {
			lines = append(lines, describeTask(task)...)
		}
	}
	stopped := counts[outcome.Unfinished] - failed
	total := joinWords(", ",
		fmt.Sprintf("%d of %s passed", counts[outcome.Passed], count(len(tasks), "task")),
		only(counts[outcome.Skipped] > 0, fmt.Sprintf("%d skipped", counts[outcome.Skipped])),
		only(failed > 0, fmt.Sprintf("%d failed", failed)),
		only(stopped > 0, fmt.Sprintf("%d stopped", stopped)),
		only(counts[outcome.NotRun] > 0, fmt.Sprintf("%d not run", counts[outcome.NotRun])),
	)
	return append(lines, joinWords(" ", total+".", only(counts[outcome.Passed] < len(tasks), again)))
}

func describeTask(task outcome.Task) []string {
	took := only(task.Fate != outcome.NotRun, roughly(task.Took).String())
	lines := []string{fmt.Sprintf("%4d  %-8s %8s  %s", task.Number, fateOf(task), took, shorten(task.Title))}
	if task.Fate == outcome.Passed || task.Failure.Row.ID == 0 {
		return lines
	}
	details := append([]string{whatFailed(task.Failure), detailOf(task.Failure)}, strings.Split(task.Recovery, "\n")...)
	for _, detail := range withoutEmpty(details) {
		lines = append(lines, strings.Repeat(" ", 6)+detail)
	}
	return lines
}

func fateOf(task outcome.Task) string {
	switch {
	case task.Fate == outcome.Passed:
		return "passed"
	case task.Fate == outcome.Skipped:
		return "skipped"
	case task.Fate == outcome.NotRun:
		return "not run"
	case hasFailed(task):
		return "failed"
	}
	return "stopped"
}

func hasFailed(task outcome.Task) bool {
	return task.Failure.Row.ID != 0 && task.Failure.Kind != outcome.CutShort
}

// whatFailed names the step of a task that failed, and says how.
func whatFailed(r outcome.Result) string {
	step := "The turn"
	switch role := r.Row.Role(); {
	case role == row.Checking:
		step = "The gate `" + shorten(r.Row.Text) + "`"
	case role == row.Staging, role == row.Committing:
		step = "The commit"
	case role == row.StartingNew:
		step = "Starting a new conversation"
	case role == row.SettingAside:
		step = "Setting its changes aside"
	case r.Private:
		step = "A command"
	case r.Row.Kind == row.Command:
		step = "`" + shorten(r.Row.Text) + "`"
	}
	return step + " " + howItFailed(r) + "."
}

// detailOf returns the agent's question or message, or else what to do about a step of lineup's own.
func detailOf(r outcome.Result) string {
	if r.Row.IsTask() {
		return cmp.Or(r.Message, r.Row.Task.Advice)
	}
	return r.Message
}
