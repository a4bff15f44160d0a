package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/queue/planfile"
	"lineup/queue/row"
)

// policyFlags say what to do for every task of a plan. They are for run, load and --load.
func policyFlags() []cli.Flag {
	return []cli.Flag{
		toggle("fresh", "Start a new conversation for each task"),
		&cli.StringFlag{Name: "gate", Usage: "Run `COMMAND` after each task; the task passes only if it exits with 0"},
		&cli.IntFlag{Name: "fix", Usage: "If the gate fails, ask the agent to fix the cause, up to `N` times", DefaultText: "0"},
		toggle("commit", "Commit each task's changes, with its title as the message"),
		&cli.StringFlag{Name: "timeout", Usage: "Interrupt a turn or a command after `DURATION`, such as 30m, and count it as failed"},
		&cli.StringFlag{Name: "on-fail", Usage: "Choose the `ACTION` for a failed task: stop, or skip it and move its changes to a branch", DefaultText: "stop"},
		&cli.StringFlag{Name: "on-limit", Usage: "Choose the `ACTION` at a usage limit or an outage: wait and retry, or stop", DefaultText: "wait in lineup run, otherwise stop"},
	}
}

func readPolicy(c *cli.Context) (planfile.Policy, error) {
	policy := planfile.Policy{Fresh: on(c, "fresh"), Commit: on(c, "commit")}
	var err error
	policy.Gate, err = readGate(c)
	if err != nil {
		return policy, err
	}
	if timeout := text(c, "timeout"); timeout != "" {
		policy.Timeout, err = time.ParseDuration(timeout)
		if err != nil || policy.Timeout <= 0 {
			return policy, fmt.Errorf("--timeout takes a duration such as 90s, 45m or 2h, not %q", timeout)
		}
	}
	switch choice := text(c, "on-fail"); choice {
	case "", "stop":
	case "skip":
		policy.SkipOnFail = true
	default:
		return policy, fmt.Errorf("--on-fail takes stop or skip, not %q", choice)
	}
	policy.OnLimit = row.OnLimit(text(c, "on-limit"))
	switch policy.OnLimit {
	case row.AsConfigured, row.WaitOnLimit, row.StopOnLimit:
		return policy, nil
	default:
		return policy, fmt.Errorf("--on-limit takes wait or stop, not %q", policy.OnLimit)
	}
}

func readGate(c *cli.Context) (row.Row, error) {
	command := row.Tidy(row.Command, text(c, "gate"))
	fixes := contextOf(c, "fix").Int("fix")
	switch {
	case command == "" && contextOf(c, "gate").IsSet("gate"):
		return row.Row{}, errors.New("--gate needs a command, such as --gate 'make test'")
	case fixes < 0 || fixes > row.MaxFixes:
		return row.Row{}, fmt.Errorf("--fix takes a number up to %d", row.MaxFixes)
	case command == "" && fixes > 0:
		return row.Row{}, errors.New("--fix asks the agent to fix a failed gate, so it needs --gate")
	case command == "":
		return row.Row{}, nil
	}
	return row.Row{Kind: row.Command, Text: command, Gate: true, Fixes: fixes}, nil
}
