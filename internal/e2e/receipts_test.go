package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"lineup/queue/api"
)

// repositoryDigest covers the index, the refs, the hooks and the object store.
const repositoryDigest = "find .git -type f | sort | xargs cksum"

func (w *world) commitNumbers() {
	w.shell("git init -q . && seq 20 >numbers && git add . && git -c user.name=u -c user.email=u@example.com commit -qm first")
}

// receipts returns the log's entries for the rows that have ended.
func TestUndoDoesNotPassOverATurnThatWasNotQueued(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").withRepository().open().launch("lineup demo")
	w.add("!touch made")
	w.lineup("wait")
	w.press("Escape")
	w.see("scripted demo")
	w.enter("typed [slow 0]")
	w.untilLogged(string(api.OwnTurn))

	w.fails(1, "was not queued", "undo")
	if !w.exists("made") || len(w.logEntries()) != 2 {
		t.Fatalf("the log has %+v", w.logEntries())
	}
	w.lineup("undo", w.receipts()[0].Receipt)
	if w.exists("made") {
		t.Error("the row was not undone")
	}
}

func (w *world) untilLogged(text string) {
	w.t.Helper()
	w.until("the log to have "+text, func() bool { return strings.Contains(w.read(w.stateDir()+"/log.jsonl"), text) })
}

func (w *world) receipts() []api.Entry {
	w.t.Helper()
	var entries []api.Entry
	must(w.t, json.Unmarshal([]byte(w.lineup("log", "--json")), &entries))
	return slices.DeleteFunc(entries, func(e api.Entry) bool { return e.Event != api.Ended })
}

func TestEachRowHasItsOwnDiffAndUndo(t *testing.T) {
	a := claude()
	w := a.install(newWorld(t, "bash"))
	w.write(w.home+"/.claude/settings.json", `{"permissions": {"defaultMode": "default", "allow": ["Bash(change:*)"]}}`)
	w.script("change", `sed "s/^$1\$/$2/" numbers >$2 && cp $2 numbers && echo made >$2`)
	w.commitNumbers()
	w.open().launch(a.wrapped())
	repository := w.shell(repositoryDigest)
	words := []string{"first", "second", "third"}
	for _, prompt := range []string{"[tool change 2 first]", "[tool change 10 second]", "[tool change 18 third]"} {
		w.lineup("add", prompt)
	}
	w.lineup("wait")
	w.until("three receipts", func() bool { return len(w.receipts()) == 3 })
	entries := w.receipts()
	for i, entry := range entries {
		patch := w.shell("lineup diff " + entry.Receipt)
		for j, word := range words {
			if strings.Contains(patch, "\n+"+word+"\n") != (i == j) || entry.Shared {
				t.Fatalf("%+v has this diff:\n%s", entry, patch)
			}
		}
	}
	if log := w.lineup("log"); !inOrder(log, entries[0].Receipt, "  ok  ", "2 files +2 -1", "change 2 first") {
		t.Errorf("the log:\n%s", log)
	}

	w.lineup("undo", entries[0].Receipt)
	if numbers := w.read("numbers"); !inOrder(numbers, "1\n2\n3\n", "second", "third") || w.exists("first") || !w.exists("second") {
		t.Errorf("after the undo, the file has:\n%s", numbers)
	}
	w.lineup("undo")
	if !inOrder(w.read("numbers"), words...) || !w.exists("first") {
		t.Error("the undo was not undone")
	}
	if now := w.shell(repositoryDigest); now != repository {
		t.Errorf("the repository was\n%s\nand is\n%s", repository, now)
	}

	w.hold("think [hold]")
	w.await("in a turn", func(s api.Status) bool { return s.InTurn })
	w.fails(1, "is working in that directory", "undo", entries[2].Receipt)
}

func TestTheFirstRowAfterAMoveHasItsDiff(t *testing.T) {
	t.Parallel()
	for name, move := range map[string]struct{ flags, row string }{
		"at the start": {flags: " --worktree feat"},
		"by a command": {row: "/cd other"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := claude().install(newWorld(t, "bash"))
			w.write(w.home+"/.claude/settings.json", `{"permissions": {"defaultMode": "default", "allow": ["Bash(change:*)"]}}`)
			w.script("change", `echo "$1" >>numbers`)
			w.commitNumbers()
			w.shell("git worktree add -q other")
			w.open().launch(claude().wrapped() + move.flags)
			if move.row != "" {
				w.add(move.row)
			}
			w.add("[tool change first]")
			w.lineup("wait")
			w.until("the row's diff", func() bool { return strings.Contains(w.shell("lineup diff"), "\n+first\n") })
			w.prints("git status --short numbers", "")
		})
	}
}

func TestUndoAsARowAndClearingTheSnapshots(t *testing.T) {
	w := newWorld(t, "bash")
	w.commitNumbers()
	w.open().launch("lineup")
	for _, command := range []string{"!rm numbers", "!lineup diff >../patch", "!lineup undo"} {
		w.lineup("add", command)
	}
	w.until("three receipts", func() bool { return len(w.receipts()) == 3 })
	if !w.exists("numbers") || !strings.Contains(w.read("../patch"), "\n-20\n") {
		t.Errorf("the log:\n%s", w.lineup("log"))
	}
	w.lineup("log", "--clear")
	if w.exists("../home/.local/state/lineup/snapshots") {
		t.Error("the snapshots are still there")
	}
}

func TestWithoutALogThereAreNoSnapshots(t *testing.T) {
	w := newWorld(t, "bash")
	w.commitNumbers()
	w.configure("log = false\n")
	w.open().launch("lineup")
	w.lineup("add", "!rm numbers")
	w.lineup("wait")
	w.fails(1, "no row has ended", "diff")
	if w.exists("numbers") || w.exists("../home/.local/state/lineup/snapshots") {
		t.Error("the row did not run, or has a snapshot")
	}
}
