package planfile

import (
	"errors"
	"path"
	"slices"

	"lineup/internal/lib/lazyregexp"
	"lineup/queue/plan"
	"lineup/queue/row"
)

// Tasks can be skipped, reordered and left for another run, so a cd inside one ends with it.
// This file refuses a plan that seems to count on more.

var errLastingCD = errors.New("a cd inside a task ends with that task, so later commands would run elsewhere: " +
	"make it an item of its own, or join it to its command, as in `!cd web && make`")

// bareCD matches a command that only changes directory.
var bareCD = lazyregexp.New(`^\s*cd\s+([^;&|\n]*?)\s*$`)

// checkScopes refuses a task that goes to a directory and stays there, if any command follows it.
func checkScopes(entries []plan.Entry, syntax row.Syntax) error {
	commandFollows := false
	for _, entry := range slices.Backward(entries) {
		var last plan.Row
		dir := "."
		hasCommand := false
		for _, each := range entry.Rows {
			offset, isCommand := syntax.CommandOffset(each.Typed)
			if !isCommand {
				continue
			}
			hasCommand = true
			if match := bareCD.FindStringSubmatch(each.Typed.Text[offset:]); match != nil {
				dir = path.Join(dir, match[1])
				last = each
			}
		}
		if entry.IsTask && dir != "." && commandFollows {
			return last.Refuse(errLastingCD)
		}
		commandFollows = commandFollows || hasCommand
	}
	return nil
}
