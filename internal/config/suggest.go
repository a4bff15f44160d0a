package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"lineup/intercept/keymap"
)

// maxTypos is how many edits a name can be from the one that was meant.
const maxTypos = 3

// A setting is a name and the table that it belongs in, if any.
type setting struct{ table, name string }

// settings returns everything that can be set, with an agent's settings in the given agent's table.
func settings(agentTable string) []setting {
	var all []setting
	for _, name := range slices.Sorted(maps.Keys(hints)) {
		all = append(all, setting{name: name})
	}
	for _, action := range keymap.Actions() {
		all = append(all, setting{table: "keys", name: action.String()})
	}
	for _, name := range agentKeys() {
		all = append(all, setting{table: agentTable, name: name})
	}
	return all
}

// suggest says what may have been meant by a key that does not exist.
func suggest(key []string) string {
	last := len(key) - 1
	typed := setting{table: strings.Join(key[:last], "."), name: strings.ToLower(key[last])}
	distance := func(name string) int { return smetrics.WagnerFischer(typed.name, name, 1, 1, 1) }

	agentTable := "agents.NAME"
	if strings.HasPrefix(typed.table, "agents.") {
		agentTable = typed.table
	}
	known := settings(agentTable)
	best := slices.MinFunc(known, func(a, b setting) int { return distance(a.name) - distance(b.name) })
	meansTable := typed.table == "" && min(distance("keys"), distance("agents")) <= min(distance(best.name), maxTypos)
	switch {
	case typed.table == "" && strings.HasPrefix(typed.name, "immediate"):
		return "write [immediate_commands], with a list for each agent below it"
	case meansTable:
		return "the tables are [keys] and [agents.NAME]"
	case distance(best.name) > maxTypos:
		return "use one of " + strings.Join(namesIn(known, typed.table), ", ")
	case best.table != "":
		return fmt.Sprintf("write %s, under [%s]", best.name, best.table)
	case typed.table != "":
		return fmt.Sprintf("write %s, above the first [table]", best.name)
	}
	return "write " + best.name
}

// namesIn returns the names in a table or, if there is no such table, those outside any.
func namesIn(known []setting, table string) []string {
	var names []string
	for _, s := range known {
		if s.table == table {
			names = append(names, s.name)
		}
	}
	if names == nil {
		return namesIn(known, "")
	}
	return names
}
