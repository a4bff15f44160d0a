package planfile

import (
	"errors"
	"strings"
	"testing"

	"lineup/queue/plan"
	"lineup/queue/row"
)

func TestATaskMustNotLeaveTheShellElsewhereForLaterCommands(t *testing.T) {
	task := func(lines ...string) plan.Entry {
		entry := plan.Entry{IsTask: true}
		for _, line := range lines {
			entry.Rows = append(entry.Rows, plan.Row{Typed: row.Row{Kind: row.Command, Text: line}})
		}
		return entry
	}
	for commands, want := range map[string]error{
		"cd web":                           errLastingCD,
		"cd":                               errLastingCD,
		"cd (git rev-parse --show-cdup)":   errLastingCD,
		"pushd web >/dev/null":             errLastingCD,
		"pushd web, pushd app, popd":       errLastingCD,
		"cd web, cd app, cd -":             errLastingCD,
		"cd web && make":                   nil,
		"cdk deploy":                       nil,
		"cd web, make, cd ..":              nil,
		"cd web, make, cd - > /dev/null":   nil,
		"pushd web, cd app, make, popd":    nil,
		"cd web/app, make, cd .., cd ../.": nil,
	} {
		got := checkScopes([]plan.Entry{task(strings.Split(commands, ", ")...), task("make")}, row.Default())
		if !errors.Is(got, want) {
			t.Errorf("%s: %v, want %v", commands, got, want)
		}
	}
}
