package planfile

import (
	"slices"
	"time"

	"lineup/queue/plan"
	"lineup/queue/row"
)

// Policy is what to do for every task of a plan. Its zero value is nothing.
type Policy struct {
	// Fresh starts a new conversation first.
	Fresh bool
	// Gate, if it has text, is the check that follows.
	Gate    row.Row
	Commit  bool
	Timeout time.Duration
	// SkipOnFail sets a failed task's changes aside, and goes on.
	SkipOnFail bool
	OnLimit    row.OnLimit
}

func (p Policy) usesGit() bool { return p.Commit || p.SkipOnFail }

// Checks returns what must hold of the agent's directory before the first task.
func (p Policy) Checks(g *Git) []Check {
	var checks []Check
	if p.usesGit() {
		checks = append(checks, g.Repository())
	}
	if p.Commit {
		checks = append(checks, g.CleanTree()...)
	}
	return checks
}

// CheckKey is the Key of a run's CheckRow, which has no entry in the plan.
const CheckKey = "checks"

// CheckRow returns a row that makes checks where the agent works, when its turn comes.
func CheckRow(checks []Check) row.Row {
	var steps []row.Step
	for _, check := range checks {
		steps = append(steps, row.Step{Role: row.Preparing, Row: command(check.Command), Advice: check.Refusal})
	}
	start := command(": the repository is ready")
	start.Task = &row.Task{Title: "check the repository", Before: steps}
	return start
}

// command returns one of lineup's own steps.
func command(text string) row.Row {
	return row.Row{Kind: row.Command, Text: text, Planned: true, Anchored: true}
}

// A Builder makes the rows of a plan's entries.
type Builder struct {
	Policy Policy
	Syntax row.Syntax
	Git    *Git
	// Keyed is for `lineup run`, whose rows name their entries.
	Keyed bool
}

// Rows returns one typed row for each of some entries of p. A task is numbered by its place
// among all of p's.
func (b Builder) Rows(p plan.Plan, entries []plan.Entry) ([]row.Row, error) {
	if err := checkScopes(p.Entries, b.Syntax); err != nil {
		return nil, err
	}
	numbers := map[plan.Key]int{}
	for _, entry := range p.Entries {
		if entry.IsTask {
			numbers[entry.Key] = len(numbers) + 1
		}
	}
	var rows []row.Row
	for _, entry := range entries {
		task, err := b.task(entry)
		if err != nil {
			return nil, err
		}
		if entry.IsTask {
			task.Number = numbers[entry.Key]
			task.Of = len(numbers)
		}
		first := entry.Rows[0].Typed
		first.Planned = true
		first.Task = task
		rows = append(rows, first)
	}
	return rows, nil
}

func (b Builder) task(entry plan.Entry) (*row.Task, error) {
	policy := b.Policy
	task := &row.Task{Title: entry.Title, Timeout: policy.Timeout, OnLimit: policy.OnLimit}
	if b.Keyed {
		task.Key = string(entry.Key)
	}
	for i, each := range entry.Rows {
		parsed, err := b.Syntax.Parse(each.Typed)
		if err != nil {
			return nil, each.Refuse(err)
		}
		if i > 0 {
			task.After = append(task.After, nestedStep(parsed.Row))
		}
	}
	if !entry.IsTask {
		return task, nil
	}

	if policy.SkipOnFail {
		task.SkipOnFail = true
		task.Before = append(task.Before, row.Step{Role: row.Preparing, Row: command(b.Git.MarkStart())})
		task.SetAside = b.Git.SetAside(entry)
	}
	if policy.Fresh { // the engine knows each agent's own word for it
		task.Before = append(task.Before, row.Step{Role: row.StartingNew, Row: row.Row{Text: "/clear", Literal: true}})
	}
	if policy.Gate.Text != "" {
		gate := policy.Gate
		gate.Anchored = true
		task.After = append(task.After, nestedStep(gate))
	}
	if policy.Commit {
		task.After = slices.Concat(task.After, []row.Step{
			{Role: row.Staging, Row: command(b.Git.stageCommand())},
			{Role: row.Committing, Row: command(commitCommand(entry.Title))},
		})
	}
	return task, nil
}

func nestedStep(r row.Row) row.Step {
	r.Planned = true
	if r.Gate {
		return row.Step{Role: row.Checking, Row: r}
	}
	return row.Step{Role: row.Working, Row: r}
}
