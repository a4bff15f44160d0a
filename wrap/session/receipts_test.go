package session

import (
	"strconv"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

func withSnapshots(o *Options) { o.Engine.Snapshots = true }

var oneFile = outcome.Changes{Known: true, Files: 1, Added: 2, Removed: 3}

// answerCaptures answers the requests for snapshots so far, and then those to compare them.
func (r *rig) answerCaptures(err error) {
	requests := r.Captures
	r.Captures = nil
	for _, request := range requests {
		capture := api.Capture{Root: request.Dir, Commit: strconv.Itoa(request.Serial)}
		r.Step(func() { r.session.Captured(request, capture, err) })
	}
	for _, request := range r.Comparisons {
		r.Step(func() { r.session.Compared(request, oneFile, nil) })
	}
}

// untilLastCapture answers every request up to the one that follows the end of the nth row.
func (r *rig) untilLastCapture(n int) {
	for {
		r.until(func() bool { return len(r.Captures) > 0 })
		if len(r.Journal) == n {
			return
		}
		r.answerCaptures(nil)
	}
}

func (r *rig) endedEntries() []api.Entry {
	var entries []api.Entry
	for _, job := range r.Jobs {
		for _, entry := range job.Log {
			if entry.Event == api.Ended {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func (r *rig) addRows(lines ...string) {
	r.t.Helper()
	request := api.Request{Op: api.Add}
	for _, line := range lines {
		request.Rows = append(request.Rows, row.Typed(line))
	}
	r.request(request, theUser...)
}

func TestTheNextRowWaitsForTheLastOnesSnapshot(t *testing.T) {
	r := start(t, withSnapshots)
	r.addRows("one", "two")
	r.untilLastCapture(1)
	r.Pass(time.Second)
	r.ran("> one")
	r.waitsFor(reason.Snapshot)

	r.answerCaptures(nil)
	r.untilLastCapture(2)
	r.answerCaptures(nil)
	r.finish()
	r.ran("> one", "> two")
	entries := r.endedEntries()
	if len(entries) != 2 || entries[0].Receipt == entries[1].Receipt || *entries[0].Changed != oneFile || entries[0].Shared {
		t.Errorf("the log has %+v", entries)
	}
	r.press(open)
	r.see("last row: 1 file +2 -3")
}

func TestRowsThatFollowAtOnceShareASnapshot(t *testing.T) {
	r := start(t, withSnapshots)
	r.addRows("one", "two")
	for n := 1; n <= 2; n++ {
		r.untilLastCapture(n)
		r.answerCaptures(nil)
	}
	r.finish()
	r.Pass(time.Second) // in which the user may edit a file
	r.addRows("three")
	r.untilLastCapture(3)
	r.answerCaptures(nil)

	one := r.Comparisons[0]
	two := r.Comparisons[1]
	three := r.Comparisons[2]
	if one.After.Commit != two.Before.Commit || two.After.Commit == three.Before.Commit || two.Before.Commit == two.After.Commit {
		t.Errorf("it compared %+v", r.Comparisons)
	}
}

func TestALateSnapshotIsGivenToNoRow(t *testing.T) {
	r := start(t, withSnapshots)
	r.addRows("one", "two", "three")
	r.untilLastCapture(1)
	endedAt := r.Now
	r.until(func() bool { return len(r.Journal) == 2 })
	if waited := r.Now.Sub(endedAt); waited > 4*time.Second {
		t.Errorf("the second row waited for %s", waited)
	}
	r.answerCaptures(nil)
	r.until(func() bool { return len(r.Journal) == 3 }) // its first snapshot is late too
	r.answerCaptures(nil)
	r.finish()
	entries := r.endedEntries()
	if len(entries) != 3 {
		t.Fatalf("the log has %+v", entries)
	}
	for _, entry := range entries {
		if entry.Changed != nil || entry.NoSnapshot == "" || entry.Receipt == "" {
			t.Errorf("the log has %+v", entry)
		}
	}
}

func TestOutsideAWorkTreeNoSnapshotFollowsARow(t *testing.T) {
	r := start(t, withSnapshots)
	r.addRows("one")
	r.answerCaptures(api.ErrNoWorkTree)
	r.finish()
	entries := r.endedEntries()
	if len(r.Captures) > 0 || len(entries) != 1 || entries[0].NoSnapshot != "" || entries[0].Receipt == "" {
		t.Errorf("it asked for %+v, and logged %+v", r.Captures, entries)
	}
}

func TestAnotherMachineHasNoSnapshots(t *testing.T) {
	r := start(t, withSnapshots, overLink)
	r.addRows("one")
	r.finish()
	r.ran("> one")
	if len(r.Captures) > 0 {
		t.Errorf("it asked for %+v", r.Captures)
	}
}

func TestAskIsAnsweredOnlyOnceItsRowIsInTheLog(t *testing.T) {
	r := start(t, withSnapshots)
	r.request(api.Request{Op: api.Add, Rows: []row.Row{{Text: "one"}}, Await: true}, theUser...)
	r.untilLastCapture(1)
	r.Pass(time.Second)
	if len(r.Replies) != 1 {
		t.Fatal("it was answered before the snapshot was taken")
	}

	r.DiskHangs = true
	r.answerCaptures(nil)
	r.Pass(time.Second)
	if len(r.endedEntries()) != 1 || len(r.Replies) != 1 {
		t.Fatalf("%d entries and %d replies before the log was written", len(r.endedEntries()), len(r.Replies))
	}
	r.Step(func() { r.session.Saved(len(r.Jobs), nil) })
	if len(r.Replies) != 2 {
		t.Errorf("%d replies once it was", len(r.Replies))
	}
}

// A script can change a file between two rows, and an undo of the second must keep that.
func TestARowThatIsAddedLaterGetsASnapshotOfItsOwn(t *testing.T) {
	r := start(t, withSnapshots)
	r.addRows("one")
	r.untilLastCapture(1)
	r.answerCaptures(nil)
	r.addRows("two")
	r.Pass(time.Second)
	r.ran("> one")
	if len(r.Captures) != 1 {
		t.Errorf("%d snapshots were asked for", len(r.Captures))
	}
}
