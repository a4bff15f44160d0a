package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/row"
)

// pausedDemo starts the demo with these rows waiting.
func pausedDemo(t *testing.T, rows ...string) *world {
	t.Helper()
	w := newWorld(t, "bash").open().launch("lineup demo")
	w.lineup("pause")
	for _, line := range rows {
		w.lineup("add", line)
	}
	return w
}

// expectOutput runs a line of sh, and checks a part of what it prints.
func (w *world) expectOutput(line, want string) {
	w.t.Helper()
	got := w.shell("exec 2>&1; " + line + "; echo status $?")
	if !strings.Contains(got, want) {
		w.t.Fatalf("%s printed %q, want %q", line, got, want)
	}
}

func TestAChangeFromAnotherProjectNeedsTo(t *testing.T) {
	t.Parallel()
	w := pausedDemo(t, "first")
	w.write("../other/file", "")
	w.write("sub/file", "")
	for _, change := range []string{"add '!touch x'", "rm 1", "mv 1 1", "edit 1 x", "pause", "resume", "clear", "restore"} {
		w.expectOutput("cd ../other; lineup "+change, "\tdemo\t"+w.work+"\nstatus 1")
	}
	w.expectOutput("cd ../other; lineup ls", "first\nstatus 0")
	w.expectOutput("cd ../other; lineup add --to demo second", "status 0")
	w.expectOutput("cd sub; lineup add third", "status 0")
	w.queued("first", "second", "third")
}

func TestRmPrintsWhatItRemoved(t *testing.T) {
	t.Parallel()
	w := pausedDemo(t, "keep me", "delete me")
	w.expectOutput("lineup rm 2", "removed 2: delete me\nstatus 0")
	w.queued("keep me")
}

func TestARequestThatWasGivenUpOnIsDropped(t *testing.T) {
	t.Parallel()
	w := pausedDemo(t)
	id := w.await("known", func(api.Status) bool { return true }).ID
	w.press("C-z")
	w.see("Stopped", outerPrompt)
	t.Cleanup(func() { _ = syscall.Kill(id.Process, syscall.SIGCONT) })

	call, err := w.sockets().Dial(id, api.Request{Op: api.Add, Rows: []row.Row{row.Typed("given up")}})
	must(t, err)
	call.Close()
	w.enter("fg")
	w.lineup("add", "later")
	w.queued("later")
	w.await("free of requests", func(s api.Status) bool { return s.Approvals == 0 })
}

func TestLogClearDeletesTheLog(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open().launch("lineup demo")
	w.lineup("add", "!note secret")
	w.until("the log to have the command's end", func() bool { return strings.Contains(w.lineup("log"), "exit 0") })
	w.fails(2, "whole log", "log", "--clear", "--to", "demo")
	w.lineup("log", "--clear")
	w.lineup("add", "!note later")
	w.until("the log to start again", func() bool { return strings.Contains(w.lineup("log"), "note later") })
	if strings.Contains(w.lineup("log", "--all"), "secret") {
		t.Error("the log still has the command")
	}
}

func TestSubcommandsFindLineupWhateverTheirEnvironment(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ lineup, caller string }{
		"no runtime directory": {"unset XDG_RUNTIME_DIR", "unset XDG_RUNTIME_DIR; export TMPDIR=$HOME"},
		"only lineup has one":  {":", "unset XDG_RUNTIME_DIR TMPDIR"},
		"only the caller has":  {"unset XDG_RUNTIME_DIR", ":"},
		"an unusable one":      {"XDG_RUNTIME_DIR=$HOME/.bashrc", "XDG_RUNTIME_DIR=$HOME/.bashrc"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, "bash").open()
			w.enter(c.lineup + "; lineup demo")
			w.until("the caller to find it", func() bool {
				return strings.HasPrefix(w.shell(c.caller+"; lineup status"), "idle")
			})
		})
	}
}

func TestSweptSocketsComeBack(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open().launch("lineup demo")
	id := w.state(queue.Idle).ID
	for _, dir := range append(w.sockets(), control.TmpDir(w.home)) {
		must(t, os.RemoveAll(filepath.Join(string(dir), fmt.Sprint(id.Process))))
	}
	w.idle()
}
