package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// This file says what a mistyped subcommand or flag may have meant.

// closest returns the name that is a typo or two away from typed, if there is one.
func closest(typed string, names []string) (name string, found bool) {
	if len(names) == 0 {
		return "", false
	}
	distance := func(name string) int { return smetrics.WagnerFischer(typed, name, 1, 1, 1) }
	best := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	mostTypos := min(2, len(typed)/2)
	return best, distance(best) <= mostTypos
}

// cannotRun explains that a program was not found. Its name may be a mistyped subcommand's
// or agent's.
func cannotRun(program string, cause error, agents []string) error {
	names := slices.Clone(agents)
	for _, command := range commands() {
		if !command.Hidden {
			names = append(names, command.Name)
		}
	}
	if meant, found := closest(program, names); found && !slices.Contains(names, program) {
		return fmt.Errorf("there is no command or program called %q: did you mean `lineup %s`?", program, meant)
	}
	return fmt.Errorf("cannot run %q (%w): install it, give its path, or see lineup --help", program, cause)
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	typed, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return misuse(err)
	}
	var names []string
	for _, f := range c.Command.Flags {
		names = append(names, f.Names()[0])
	}
	if meant, found := closest(typed, names); found {
		return exit{misused, fmt.Errorf("there is no flag --%s: did you mean --%s?", typed, meant)}
	}
	return misuse(fmt.Errorf("there is no flag %q", typed))
}
