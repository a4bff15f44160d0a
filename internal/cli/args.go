package cli

import (
	"flag"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// many is the limit of a subcommand that takes any number of arguments.
const many = math.MaxInt

// arguments checks how many arguments a subcommand has.
func arguments(least, most int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if least <= c.NArg() && c.NArg() <= most {
			return nil
		}
		return exit{misused, fmt.Errorf("usage: %s", synopsis(c.Command))}
	}
}

// namesProgram reports whether the flags end in --, after which even the name
// of a subcommand is a program's.
func namesProgram(app *cli.App, args []string) bool {
	set := flag.NewFlagSet("", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	for _, f := range app.Flags {
		_ = f.Apply(set) // app.Run reports it
	}
	err := set.Parse(args)
	if err != nil {
		return false
	}
	flags := args[:len(args)-set.NArg()]
	return len(flags) > 0 && flags[len(flags)-1] == "--"
}

// helpAsFlag turns `lineup help [COMMAND]` into `lineup [COMMAND] --help`.
func helpAsFlag(args []string) []string {
	switch {
	case len(args) < 2 || args[1] != "help":
		return args
	case len(args) == 2:
		return []string{args[0], "--help"}
	}
	return []string{args[0], args[2], "--help"}
}

// flagsFirst moves a subcommand's own flags in front of its arguments, so that in
// `lineup add text --front` the flag does not become part of the row.
func flagsFirst(app *cli.App, args []string) []string {
	if len(args) < 2 {
		return args
	}
	command := app.Command(args[1])
	if command == nil || command.Hidden {
		return args
	}

	flags := slices.Clone(args[:2])
	var operands []string
	for i := 2; i < len(args); i++ {
		if namedAgent := command.Name == "run" && len(operands) == 2; namedAgent { // the rest is the agent's
			return slices.Concat(flags, []string{"--"}, operands, args[i:])
		}
		if args[i] == "--" {
			return slices.Concat(flags, []string{"--"}, operands, args[i+1:])
		}
		name, _, hasValue := strings.Cut(args[i], "=")
		f := findFlag(command.Flags, name)
		isUnknownFlag := f == nil && strings.HasPrefix(name, "-") && name != "-"
		if isUnknownFlag && command.Name == "run" {
			return append(flags, args[i]) // to be refused, and not taken for the plan or the agent
		}
		if f == nil {
			operands = append(operands, args[i])
			continue
		}
		flags = append(flags, args[i])
		valueFollows := takesValue(f) && !hasValue && i+1 < len(args)
		if valueFollows {
			i++
			flags = append(flags, args[i])
		}
	}
	if len(operands) > 0 && isDashedText(operands[0]) {
		flags = append(flags, "--")
	}
	return append(flags, operands...)
}

// isDashedText reports whether a word such as "- an item" only starts like a flag.
func isDashedText(word string) bool {
	return strings.HasPrefix(word, "-") && strings.ContainsAny(word, " \n")
}
