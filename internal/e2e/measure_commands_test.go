//go:build manual

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// These tests time the subcommands, on small inputs and on large ones.

// timeOf returns the median time of a shell command, which must succeed.
func (w *world) timeOf(command string) time.Duration {
	var samples []time.Duration
	for range 5 {
		began := time.Now()
		w.prints("("+command+") >/dev/null && echo ok", "ok\n")
		samples = append(samples, time.Since(began))
	}
	return median(samples)
}

func TestMeasureTheQueuesCommands(t *testing.T) {
	for _, rows := range []int{10, 9_990} {
		w := newWorld(t, "bash").withRepository().open().launch("lineup demo")
		w.write("../plan.md", strings.Repeat("- [ ] Add a cache to the parser, and test it with `go test`\n", rows))
		w.write("../picture.png", picture(t, either(rows == 10, 100, 1900)))
		w.lineup("pause")
		w.lineup("load", "../plan.md")
		baseline := w.timeOf("lineup --version")
		for _, command := range []string{
			"status", "ps", "ls", "add one more", "add --image ../picture.png", "mv 2 1", "edit 2 new text", "load --check ../plan.md",
			"clear && lineup restore",
		} {
			reportRatio(t, fmt.Sprintf("lineup %s, with %d rows", command, rows), w.timeOf("lineup "+command), "lineup --version", baseline)
		}
	}
}

func (w *world) lastLines(path string, n int) string {
	return w.shell(fmt.Sprint("tail -n ", n, " ", path))
}

func TestMeasureTheLogsCommands(t *testing.T) {
	for _, c := range []struct{ files, changed, entries int }{{10, 1, 1}, {20_000, 1_000, 15_000}} {
		w := newWorld(t, "bash")
		w.shell(fmt.Sprintf(`seq %d | awk '{ f = "file" $1; print $1 > f; close(f) }'`, c.files))
		w.withRepository().open().launch("lineup demo")
		w.until("a first snapshot", func() bool {
			w.lineup("add", "!true")
			w.lineup("wait")
			return strings.Contains(w.lineup("log", "-n", "1"), "no change")
		})
		log := w.stateDir() + "/log.jsonl"
		w.write(log, strings.Repeat(w.lastLines(log, 2), c.entries))
		w.lineup("add", fmt.Sprintf("!for i in $(seq %d); do echo more >>file$i; done", c.changed))
		w.lineup("wait")

		size := fmt.Sprintf(", with %d of %d files changed and %d rows in the log", c.changed, c.files, c.entries+1)
		for _, pair := range [][2]string{
			{"lineup log", "git log -50"},
			{"lineup diff", "git diff"},
			{"lineup undo && lineup undo", "git stash && git stash pop"},
		} {
			reportRatio(t, pair[0]+size, w.timeOf(pair[0]), pair[1], w.timeOf(pair[1]))
		}
	}
}
