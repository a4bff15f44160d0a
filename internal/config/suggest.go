package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// suggest says what may have been meant by a name that is not among known.
func suggest(name string, known []string) string {
	last := func(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
	distance := func(other string) int {
		return smetrics.WagnerFischer(strings.ToLower(last(name)), last(other), 1, 1, 1)
	}
	best := slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
	key := last(best)
	table, nested := strings.CutSuffix(best, "."+key)
	switch {
	case distance(best) > 3:
		prefix := strings.TrimSuffix(name, last(name))
		siblings := slices.DeleteFunc(slices.Clone(known), func(k string) bool { return strings.TrimSuffix(k, last(k)) != prefix })
		if len(siblings) == 0 {
			siblings = known
		}
		return "use one of " + strings.Join(siblings, ", ")
	case nested:
		return fmt.Sprintf("write %s, under [%s]", key, table)
	case name != last(name):
		return fmt.Sprintf("write %s, above the first [table]", best)
	}
	return "write " + best
}
