package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/lib/glyph"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/plan"
	"lineup/queue/planfile"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/engine"
)

func byFlag() cli.Flag {
	return &cli.StringFlag{Name: "by", Usage: "Choose the `KIND` of thing that counts as a task: heading, box (a checkbox), item (in a list) or line"}
}

func loadCommand() *cli.Command {
	return &cli.Command{
		Name:      "load",
		Usage:     "Queue the tasks of a plan",
		ArgsUsage: "PLAN|-",
		Flags: append([]cli.Flag{
			frontFlag(),
			toggle("check", "Print the plan's rows without queueing them"),
			byFlag(),
			configFlag(),
			jsonFlag(),
			toFlag(),
		}, policyFlags()...),
		Before: arguments(1, 1),
		Action: load,
	}
}

func load(c *cli.Context) error {
	settings, err := config.Load(text(c, "config"))
	if err != nil {
		return exit{misused, err}
	}
	reader, err := planReader(c, settings.Syntax())
	if err != nil {
		return exit{misused, err}
	}
	p, err := readPlan(reader, c.Args().First())
	if err != nil {
		return exit{misused, err}
	}
	if c.Bool("check") {
		return printPlan(c, p, reader.Syntax)
	}

	reader.AgentDir = reader.Dir
	rows, err := loadedRows(c, c.Args().First(), p, reader, queueChecks)
	if err != nil {
		return exit{misused, err}
	}
	response, err := ask(c, api.Request{Op: api.Add, Rows: plan.Typed(rows), Front: c.Bool("front")})
	if response.Refused > 0 {
		return exit{misused, rows[response.Refused-1].Refuse(err)}
	}
	if err != nil {
		return err
	}
	return show(c, append([]row.ID{}, response.Added...), func(w io.Writer, ids []row.ID) {
		_, _ = fmt.Fprintf(w, "%d queued: %s\n", len(ids), p.Summary())
	})
}

// planReader returns a reader of the plans and sequences of the project in which
// the agent starts.
func planReader(c *cli.Context, syntax row.Syntax) (planfile.Reader, error) {
	by, err := plan.ParseBy(text(c, "by"))
	if err != nil {
		return planfile.Reader{}, err
	}
	configFile, err := filepath.Abs(cmp.Or(text(c, "config"), config.Path()))
	if err != nil {
		return planfile.Reader{}, err
	}
	dir := workingDir()
	if text(c, "dir") != "" && !isRemote(c) {
		dir, err = filepath.Abs(text(c, "dir"))
	}
	return planfile.Reader{Syntax: syntax, By: by, Dir: dir, ConfigDir: filepath.Dir(configFile)}, err
}

// readPlan reads a plan that has something to queue.
func readPlan(reader planfile.Reader, path string) (plan.Plan, error) {
	p, err := reader.Read(path)
	if err != nil {
		return plan.Plan{}, err
	}
	if len(p.Entries) == 0 {
		return plan.Plan{}, fmt.Errorf("%s has nothing left to do: %s", path, p.Summary())
	}
	return p, nil
}

// checkPlan returns the typed rows of the plan that --load names, if a queue with
// these options takes them all.
func checkPlan(c *cli.Context, path string, o engine.Options) ([]row.Row, error) {
	reader, err := planReader(c, o.Queue.Syntax)
	if err != nil {
		return nil, err
	}
	p, err := readPlan(reader, path)
	if err != nil {
		return nil, err
	}
	if o.Agent != nil && !isRemote(c) {
		reader.AgentDir = o.Agent.Dir(reader.Dir)
	}
	rows, err := loadedRows(c, path, p, reader, checkTimeFor(c, o.Agent))
	if err != nil {
		return nil, err
	}
	typed := plan.Typed(rows)
	_, err = queue.Add{Rows: typed}.Check(o.Queue)
	var refused queue.RowError
	if errors.As(err, &refused) {
		return nil, rows[refused.Index].Refuse(err)
	}
	if err != nil {
		return nil, err
	}
	printSummary(path, p)
	return typed, nil
}

// A checkTime says when the repository is checked for a plan that commits.
type checkTime uint8

const (
	// checkFirst checks before the agent starts.
	checkFirst checkTime = iota
	// queueChecks checks when the plan's turn comes, in the directory where the agent works then.
	queueChecks
)

// checkTimeFor returns checkFirst if it is known where an agent that is yet to start will work.
func checkTimeFor(c *cli.Context, agent *profile.Command) checkTime {
	if agent == nil || isRemote(c) || agent.UsesWorktree() {
		return queueChecks
	}
	return checkFirst
}

// loadedRows returns a plan's rows. With a flag for every task, each task is one row.
func loadedRows(c *cli.Context, path string, p plan.Plan, reader planfile.Reader, when checkTime) ([]plan.Row, error) {
	policy, err := readPolicy(c)
	if err != nil || policy == (planfile.Policy{}) {
		return p.Rows(), err
	}
	git := planfile.GitFor(path, ownProgram(isRemote(c)), policy, reader)
	typed, err := planfile.Builder{Policy: policy, Syntax: reader.Syntax, Git: git}.Rows(p, p.Entries)
	if err != nil {
		return nil, err
	}
	var rows []plan.Row
	for i, entry := range p.Entries {
		rows = append(rows, plan.Row{Typed: typed[i], File: entry.File, Line: entry.Line})
	}
	switch checks := policy.Checks(git); {
	case when == checkFirst:
		return rows, checkNow(checks, reader.AgentDir)
	case len(checks) > 0:
		return slices.Insert(rows, 0, plan.Row{Typed: planfile.CheckRow(checks), File: rows[0].File, Line: rows[0].Line}), nil
	}
	return rows, nil
}

// checkRows refuses rows that a queue with these options would not take.
func checkRows(o queue.Options, rows []row.Row) error {
	_, err := queue.Add{Rows: rows}.Check(o)
	return err
}

func printSummary(path string, p plan.Plan) {
	if path == planfile.Stdin {
		path = "standard input"
	}
	fmt.Fprintf(os.Stderr, "lineup: %s: %s\n", glyph.Inert(path), p.Summary())
}

// A checkedRow is a row as a queue would hold it, and where the plan has it.
type checkedRow struct {
	row.Row
	File string `json:"file"`
	Line int    `json:"line"`
	// Task is the number, from 1, of the task that the row is part of.
	Task  int    `json:"task,omitempty"`
	Title string `json:"title,omitempty"`
}

func printPlan(c *cli.Context, p plan.Plan, syntax row.Syntax) error {
	var rows []checkedRow
	tasks := 0
	for _, entry := range p.Entries {
		if entry.IsTask {
			tasks++
		}
		for _, each := range entry.Rows {
			parsed, err := syntax.Parse(each.Typed)
			if err != nil {
				return exit{misused, each.Refuse(err)}
			}
			checked := checkedRow{Row: parsed.Row, File: each.File, Line: each.Line}
			if entry.IsTask {
				checked.Task = tasks
				checked.Title = entry.Title
			}
			rows = append(rows, checked)
		}
	}
	path := c.Args().First()
	err := show(c, rows, func(w io.Writer, rows []checkedRow) { showCheckedRows(w, rows, path) })
	if err != nil {
		return err
	}
	printSummary(path, p)
	return nil
}

// showCheckedRows prints each row's line, task, kind and text. It names a row's file
// unless that is the plan itself.
func showCheckedRows(w io.Writer, rows []checkedRow, path string) {
	file := path
	if path == planfile.Stdin {
		file = rows[0].File
	}
	for _, r := range rows {
		if r.File != file {
			file = r.File
			_, _ = fmt.Fprintf(w, "%s:\n", glyph.Inert(file))
		}
		task := ""
		if r.Task > 0 {
			task = fmt.Sprint("task ", r.Task)
		}
		margin := fmt.Sprintf("%5d  %-8s  %-7s  ", r.Line, task, r.Kind)
		for text := range strings.SplitSeq(r.Prefix()+r.Text, "\n") {
			_, _ = fmt.Fprintln(w, strings.TrimRight(margin+text, " "))
			margin = strings.Repeat(" ", len(margin))
		}
	}
}

// taskCommand is the part of setting a task's changes aside that runs in the agent's
// directory. lineup run queues it, so it is hidden.
func taskCommand() *cli.Command {
	return &cli.Command{
		Name:            planfile.Subcommand,
		Hidden:          true,
		SkipFlagParsing: true,
		Action:          func(c *cli.Context) error { return planfile.RunSubcommand(".", c.Args().Slice(), c.App.Writer) },
	}
}
