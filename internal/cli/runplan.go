package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/internal/lib/glyph"
	"lineup/queue/plan"
	"lineup/queue/planfile"
	"lineup/queue/row"
	"lineup/queue/store"
	"lineup/wrap/agent/profile"
	"lineup/wrap/effect"
	"lineup/wrap/engine"
)

func runCommand() *cli.Command {
	flags := slices.DeleteFunc(runFlags(), func(f cli.Flag) bool {
		return longName(f) == "--load" || longName(f) == "--exit-when-done"
	})
	return &cli.Command{
		Name:      "run",
		Usage:     "Work through a plan, and tick each task that passes",
		ArgsUsage: "PLAN AGENT [ARG...]",
		Flags:     append(flags, toggle("restart", "Redo the tasks that passed in an earlier run and have no checkbox")),
		Before:    arguments(2, many),
		Action:    runPlan,
	}
}

func runPlan(c *cli.Context) error {
	settings, err := config.Load(text(c, "config"))
	if err != nil {
		return exit{misused, err}
	}
	command, err := recognise(c, settings.Catalog(), c.Args().Tail())
	if err != nil {
		return err
	}
	if !command.Interactive() {
		return exit{misused, errors.New("lineup run needs the agent's interactive mode: leave out flags and subcommands such as -p or exec")}
	}
	run, err := openRun(c, settings, command)
	if err != nil {
		return exit{misused, err}
	}
	defer run.close()
	if len(run.rows) == 0 {
		fmt.Fprintf(os.Stderr, "lineup: %s has nothing left to do\n", c.Args().First())
		return nil
	}
	return runSession(c, settings, command, run)
}

// A planRun is one `lineup run`. It is the session's ledger.
type planRun struct {
	rows []row.Row
	// cleanTreeDir, if set, is where the next run will need a clean tree.
	cleanTreeDir string

	mu       sync.Mutex
	progress *planfile.Progress
	git      *planfile.Git
	problems []error // with the plan's file, for the end
	closed   bool
}

// openRun reads the plan, and refuses whatever would keep its first task from passing.
func openRun(c *cli.Context, settings config.Config, command *profile.Command) (*planRun, error) {
	policy, err := readPolicy(c)
	if err != nil {
		return nil, err
	}
	policy.OnLimit = cmp.Or(policy.OnLimit, row.WaitOnLimit)
	reader, err := planReader(c, settings.Syntax())
	if err != nil {
		return nil, err
	}
	if !isRemote(c) {
		reader.AgentDir = command.Dir(reader.Dir)
	}
	path := c.Args().First()
	progress, err := planfile.Open(path, string(store.DefaultDir()), reader)
	if err != nil {
		return nil, err
	}
	run := &planRun{progress: progress, git: progress.Git(ownProgram(isRemote(c)), policy)}
	if on(c, "restart") {
		err = progress.Restart()
	}
	if err == nil {
		err = run.prepare(policy, reader, checkTimeFor(c, command))
	}
	if err != nil {
		run.close()
		return nil, err
	}
	printSummary(path, progress.Plan())
	if command.UsesWorktree() && !isRemote(c) && len(run.rows) > 0 {
		returnToLastRun(command, progress.Worktree())
	}
	return run, nil
}

// returnToLastRun sends an agent to the worktree that has the earlier tasks' work, if there is one.
func returnToLastRun(command *profile.Command, worktree string) {
	if worktree == "" {
		return
	}
	returned := returnTo(command, worktree)
	if returned {
		warn("continuing in the last run's worktree, " + glyph.Inert(worktree))
	} else {
		warn("the last run worked in " + glyph.Inert(worktree) + "; this one has that work only if you have merged it")
	}
}

func (run *planRun) prepare(policy planfile.Policy, reader planfile.Reader, when checkTime) error {
	local := reader.AgentDir != ""
	if recovery, needed := run.git.Recovery(); needed && local && succeeds(recovery, reader.AgentDir) {
		if err := run.git.Recovered(); err != nil {
			return err
		}
	}
	builder := planfile.Builder{Policy: policy, Syntax: reader.Syntax, Git: run.git, Keyed: true}
	rows, err := builder.Rows(run.progress.Plan(), run.progress.Unfinished())
	if err != nil || len(rows) == 0 {
		return err
	}
	if policy.Commit {
		run.cleanTreeDir = reader.AgentDir
	}
	checks := policy.Checks(run.git)
	if when == checkFirst {
		err = checkNow(checks, reader.AgentDir)
	} else if len(checks) > 0 {
		first := planfile.CheckRow(checks)
		first.Task.Key = planfile.CheckKey // so that it is not saved, like the rest
		rows = slices.Insert(rows, 0, first)
	}
	run.rows = rows
	return err
}

// howToGoOn says what the user must do to have the rest of the plan done.
func (run *planRun) howToGoOn(worktree string) string {
	if run.cleanTreeDir == "" || checkNow(run.git.CleanTree(), cmp.Or(worktree, run.cleanTreeDir)) == nil {
		return "Run the same command again to do the rest."
	}
	return "Uncommitted changes are left in the work tree. To start the unfinished task afresh, put them away with `" +
		run.git.Stash(worktree) + "`, and run the same command again."
}

// checkNow makes checks on this machine, before any agent has started.
func checkNow(checks []planfile.Check, dir string) error {
	for _, check := range checks {
		if !succeeds(check.Command, dir) {
			return errors.New(check.Refusal)
		}
	}
	return nil
}

func succeeds(command, dir string) bool {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.Dir = dir
	return cmd.Run() == nil
}

// ownProgram returns what runs lineup where the agent works.
func ownProgram(remote bool) string {
	self, err := os.Executable()
	if remote || err != nil {
		return "lineup"
	}
	return self
}

// configure makes a session that of the run.
func (run *planRun) configure(o *engine.Options) {
	o.Plan = run.rows
	o.ExitWhenDone = true
	if term := os.Getenv("TERM"); term == "" || term == "dumb" { // as under cron; the agent's terminal is lineup
		o.Env = append(o.Env, "TERM=xterm-256color")
	}
}

// Record notes in the plan how far a task has got.
func (run *planRun) Record(record effect.Record) (command string, err error) {
	run.mu.Lock()
	defer run.mu.Unlock()
	if run.closed {
		return "", errors.New("the run has ended")
	}
	if record.Key == planfile.CheckKey {
		return "", nil
	}
	if record.Worktree != "" {
		run.progress.SetWorktree(record.Worktree)
	}
	key := plan.Key(record.Key)
	switch record.Stage {
	case effect.AboutToStage:
		return run.git.Stage()
	case effect.AboutToCommit:
		return run.git.Commit(key)
	case effect.Passed:
		err = run.progress.Pass(key)
	default:
		err = run.progress.Fail(key)
	}
	if err != nil {
		run.problems = append(run.problems, err)
	}
	return "", err
}

// close leaves open every box whose task has not passed, and says what went wrong with the plan.
func (run *planRun) close() {
	run.mu.Lock()
	defer run.mu.Unlock()
	run.closed = true
	if err := run.progress.Close(); err != nil {
		run.problems = append(run.problems, err)
	}
	if reopened := run.progress.Reopened(); len(reopened) > 0 {
		warn("these boxes were ticked although their tasks had not passed, and are open again: " + strings.Join(reopened, ", "))
	}
	for _, problem := range run.problems {
		warn(problem.Error())
	}
}
