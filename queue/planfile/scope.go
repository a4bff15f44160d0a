package planfile

import (
	"cmp"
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

// loneMove matches a command that only changes directory. It is not parsed, because the
// plan may be for fish.
var loneMove = lazyregexp.New(`^\s*(cd|pushd|popd)(?:\s+([^;&|>\n]*?))?\s*(?:>\s*/dev/null\s*)?$`)

// A walk follows such commands, by paths from where it started.
type walk struct {
	dir, previous string
	pushed        []string
}

func (w *walk) move(verb, target string) {
	next := path.Join(w.dir, cmp.Or(target, "~"))
	switch {
	case verb == "pushd":
		w.pushed = append(w.pushed, w.dir)
	case verb == "popd" && len(w.pushed) > 0:
		top := len(w.pushed) - 1
		next = w.pushed[top]
		w.pushed = w.pushed[:top]
	case target == "-":
		next = w.previous
	}
	w.previous = w.dir
	w.dir = next
}

// checkScopes refuses a task that goes to a directory and stays there, if any command follows it.
func checkScopes(entries []plan.Entry, syntax row.Syntax) error {
	commandFollows := false
	for _, entry := range slices.Backward(entries) {
		var lastMove plan.Row
		shell := walk{dir: "."}
		hasCommand := false
		for _, each := range entry.Rows {
			offset, isCommand := syntax.CommandOffset(each.Typed)
			if !isCommand {
				continue
			}
			hasCommand = true
			if match := loneMove.FindStringSubmatch(each.Typed.Text[offset:]); match != nil {
				shell.move(match[1], match[2])
				lastMove = each
			}
		}
		if entry.IsTask && shell.dir != "." && commandFollows {
			return lastMove.Refuse(errLastingCD)
		}
		commandFollows = commandFollows || hasCommand
	}
	return nil
}
