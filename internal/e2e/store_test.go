package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

func TestRowsAndTheDraftSurviveAKill(t *testing.T) {
	w := demo(t)
	w.enter("!note began; await never", "two [slow 0]")
	w.send("!note a draft")
	w.see("1 queued", "a draft")
	w.expect("began")
	w.untilSaved("note a draft")
	w.untilSaved("two [slow 0]")
	must(t, syscall.Kill(w.state(queue.Busy).ID.Process, syscall.SIGKILL))
	w.tmux("new-window", "-c", w.work, "lineup demo")
	w.see("2 unsent rows were saved from last time")
	w.queued()
	w.press(`C-\`, "Up", "R")
	w.see("may have been sent", "(maybe sent) note began", "two")
	w.fails(1, "--skip", "resume")
	w.lineup("resume", "--skip")
	w.lineup("wait")
	w.press("Escape")
	w.see("! note a draft")
	w.expect("began")
	if modes := w.shell("find ~/.local/state/lineup -perm /077"); modes != "" {
		t.Errorf("others can reach %s", modes)
	}
}

func TestTheUsersOwnClearShelvesTheRows(t *testing.T) {
	w := demo(t)
	w.enter("one [slow 1] [fail]", "two")
	w.see("paused")
	w.enter("/clear")
	w.see("1 unsent row was saved")
	w.queued()
	w.lineup("restore")
	w.queued("two")
}

func TestAStoreThatFailsIsReportedAndTheQueueGoesOn(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash")
	w.write(w.home+"/.local/state/lineup", "in the way")
	w.open().launch("lineup demo")
	w.enter("one [slow 1]", "!note ran", "!await go", "last")
	w.see("not saved", "would not survive a crash")
	w.expect("ran")
	must(t, os.Remove(w.home+"/.local/state/lineup"))
	w.enter("more")
	w.miss("not saved")
	w.untilSaved("more")
	must(t, syscall.Kill(w.state(queue.Busy).ID.Process, syscall.SIGKILL))
	w.until("all to be left over", func() bool { return inOrder(w.lineup("restore", "--list"), "(maybe sent) !await go", "last", "more") })
}

func TestNoAcknowledgedRowIsLostOrRunTwiceWhereverLineupIsKilled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "bash").open()
	random := rand.New(rand.NewPCG(1, 2))
	var acknowledged []string
	marked := 0
	for round := range 200 {
		w.tmux("new-window", "-c", w.work, fmt.Sprint("lineup demo; touch dead", round))
		id := w.await("a start", func(api.Status) bool { return true }).ID
		if w.cli("restore").Run() == nil {
			w.lineup("resume", "--skip")
		}
		kill := time.AfterFunc(time.Duration(random.IntN(80_000))*time.Microsecond, func() { _ = syscall.Kill(id.Process, syscall.SIGKILL) })
		for i := 0; ; i++ {
			name := fmt.Sprintf("r%d.%d", round, i)
			line := either(i%3 != 2, "!note "+name, name+" [slow 0]")
			if _, err := w.sockets().Ask(id, api.Request{Op: api.Add, Rows: []row.Row{row.Typed(line)}}); err != nil {
				break
			}
			acknowledged = append(acknowledged, line)
			if i >= 5 {
				break
			}
		}
		w.until("the kill", func() bool { return w.exists(fmt.Sprint("dead", round)) })
		kill.Stop()
		marked += len(acknowledged)
		acknowledged = accounted(w, acknowledged)
		marked -= len(acknowledged)
	}
	if ran := len(w.journal()); ran < 20 || marked < 5 {
		t.Errorf("%d rows ran and %d were caught in flight, so the kills prove little", ran, marked)
	}
}

// accounted checks every row, and returns them less those that the user is about to skip.
func accounted(w *world, acknowledged []string) []string {
	w.t.Helper()
	var log []api.Entry
	var left []api.Leftover
	must(w.t, json.Unmarshal([]byte(w.lineup("log", "--json")), &log))
	must(w.t, json.Unmarshal([]byte(w.lineup("restore", "--list", "--json")), &left))
	known := map[string]bool{}
	ran := map[string]int{}
	skipped := map[string]bool{}
	for _, entry := range log {
		if entry.Row != nil {
			known[entry.Row.Line()] = true
		}
	}
	for _, name := range w.journal() {
		ran["!note "+name]++
	}
	for _, each := range left {
		for _, row := range each.Rows {
			known[row.Line()] = true
			skipped[row.Line()] = row.MaybeSent
			if !row.MaybeSent {
				ran[row.Line()]++ // as it would
			}
		}
	}
	for _, line := range acknowledged {
		if !known[line] || ran[line] > 1 {
			w.t.Fatalf("%s: restorable or logged: %t; runs: %d", line, known[line], ran[line])
		}
	}
	return slices.DeleteFunc(acknowledged, func(line string) bool { return skipped[line] })
}

func TestManyClientsLoseNothingAndTypingGoesOn(t *testing.T) {
	w := demo(t)
	w.lineup("pause")
	id := w.state(queue.Held).ID
	var clients sync.WaitGroup
	for client := range 20 {
		clients.Go(func() {
			for i := range 500 {
				if _, err := w.sockets().Ask(id, api.Request{Op: api.Add, Rows: []row.Row{{Text: fmt.Sprint(client, i)}}}); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	w.press(`C-\`)
	w.send("typed meanwhile")
	w.see("typed meanwhile")
	if w.state(queue.Held).Queued == 10_000 {
		t.Error("the typing showed only once the clients had finished")
	}
	clients.Wait()
	next := map[int]int{}
	rows := w.rows()
	for _, row := range rows {
		var client, i int
		if _, err := fmt.Sscan(row.Text, &client, &i); err != nil || i != next[client] {
			t.Fatalf("row %d is %q", row.ID, row.Text)
		}
		next[client]++
	}
	if len(rows) != 10_000 {
		t.Errorf("%d rows", len(rows))
	}
}
