package cli

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"lineup/queue/planfile"
	"lineup/queue/row"
)

// policyFlags say what to do for every task of a plan. They are for run, load and --load.
func policyFlags() []cli.Flag {
	return []cli.Flag{
		toggle("fresh", "Start a new conversation for each task"),
		&cli.StringFlag{Name: "gate", Usage: "Check each task with `COMMAND`, which must exit with 0"},
		&cli.IntFlag{Name: "fix", Usage: "Hand a failed check back to the agent up to `N` times", DefaultText: "0"},
		toggle("commit", "Commit each task's changes under its title"),
		&cli.StringFlag{Name: "timeout", Usage: "Interrupt a turn or a command after `DURATION`, such as 30m, and count it as failed"},
		&cli.StringFlag{Name: "on-fail", Usage: "When a task fails, `stop|skip` it; skip sets its changes aside", DefaultText: "stop"},
		&cli.StringFlag{Name: "on-limit", Usage: "At a usage limit or an outage, `wait|stop`", DefaultText: "wait for run, else stop"},
	}
}

func hasPolicyFlag(c *cli.Context) bool {
	return slices.ContainsFunc(policyFlags(), func(f cli.Flag) bool {
		name := f.Names()[0]
		return contextOf(c, name).IsSet(name)
	})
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
		return row.Row{}, errors.New("--fix hands a failed check back to the agent, so it needs --gate")
	case command == "":
		return row.Row{}, nil
	}
	return row.Row{Kind: row.Command, Text: command, Gate: true, Fixes: fixes}, nil
}
