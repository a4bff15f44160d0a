package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"lineup/internal/testing/testenv"
	"lineup/queue"
	"lineup/queue/api"
)

func (w *world) stateDir() string { return w.home + "/.local/state/lineup" }

// untilSaved waits until the queues' files have one text, and none of some others.
func (w *world) untilSaved(present string, absent ...string) {
	w.t.Helper()
	w.until(fmt.Sprintf("the queue's file to have %q and not %q", present, absent), func() bool {
		saved := w.shell("cat " + w.stateDir() + "/queues/*.queue")
		for _, text := range absent {
			if strings.Contains(saved, text) {
				return false
			}
		}
		return strings.Contains(saved, present)
	})
}

// killAndList kills a lineup, and returns what it leaves to restore.
func (w *world) killAndList(process int) api.Leftover {
	w.t.Helper()
	must(w.t, syscall.Kill(process, syscall.SIGKILL))
	var left []api.Leftover
	w.until("a leftover", func() bool {
		must(w.t, json.Unmarshal([]byte(w.lineup("restore", "--list", "--json")), &left))
		return len(left) == 1
	})
	return left[0]
}

func TestTextThatHasLeftTheQueueLeavesItsFile(t *testing.T) {
	w := demo(t)
	w.lineup("add", "!note finished")
	w.expect("finished")
	w.idle()
	w.lineup("pause")
	w.lineup("add", "stays")
	deleted := strings.TrimSpace(w.lineup("add", "deleted"))
	w.press(`C-\`)
	w.send("cleared")
	w.untilSaved("cleared")
	w.press("C-u")
	w.lineup("rm", deleted)
	w.untilSaved("stays", "finished", "deleted", "cleared")
}

func TestSavingIsRetriedWithoutAnotherChange(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.write(w.stateDir(), "in the way")
	w.open().launch("lineup demo")
	w.lineup("pause")
	w.lineup("add", "added while saving failed")
	w.see("not saved")
	must(t, os.Remove(w.stateDir()))
	w.miss("not saved")
	left := w.killAndList(w.state(queue.Held).ID.Process)
	if len(left.Rows) != 1 || left.Rows[0].MaybeSent {
		t.Errorf("left over: %+v", left.Rows)
	}
}

func TestARowSentWhileTheDiskHangsIsRestoredAsMaybeSent(t *testing.T) {
	w := demo(t)
	w.lineup("pause")
	w.lineup("add", "!note one")
	w.lineup("add", "!note two; await never")
	process := w.state(queue.Held).ID.Process
	// The first row's entry in the log blocks the store for good.
	log := w.stateDir() + "/log.jsonl"
	must(t, os.RemoveAll(log))
	must(t, syscall.Mkfifo(log, 0o600))
	w.lineup("resume")
	w.expect("one", "two")

	left := w.killAndList(process)
	defer w.lineup("restore", "--discard", left.Name) // which also removes its mark
	if last := left.Rows[len(left.Rows)-1]; !strings.Contains(last.Text, "note two") || !last.MaybeSent {
		t.Errorf("left over: %+v", left.Rows)
	}
}

func TestEveryLeftoverIsListedWithFewDescriptors(t *testing.T) {
	t.Parallel()
	const count = 300
	w := newWorld(t, "bash")
	saved, err := os.ReadFile("../../queue/store/testdata/format-1-short/queues/format-1.queue")
	must(t, err)
	for i := range count {
		w.write(fmt.Sprintf("%s/queues/%d.queue", w.stateDir(), i), string(saved))
	}
	var left []api.Leftover
	must(t, json.Unmarshal([]byte(w.shell("ulimit -n 256; lineup restore --list --json")), &left))
	if len(left) != count {
		t.Errorf("%d are listed", len(left))
	}
}

func TestWithNoHomeNothingIsSavedInTheProject(t *testing.T) {
	t.Parallel()
	const asUserWithoutAccount = "unshare --map-user=54321 env -u HOME "
	if err := exec.Command("sh", "-c", asUserWithoutAccount+"true").Run(); err != nil {
		testenv.Missing(t, "a user namespace")
	}
	w := newWorld(t, "bash").open().launch(asUserWithoutAccount + "lineup demo")
	w.lineup("add", "!note ran")
	w.expect("ran")
	if w.exists(".local") {
		t.Fatalf("the project has %s", w.shell("find .local -type f"))
	}
	w.see("not saved")
}
