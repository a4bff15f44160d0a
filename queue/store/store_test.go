package store

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

const project = "/project"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	poll := time.Tick(5 * time.Millisecond)
	late := time.After(20 * time.Second)
	for !holds() {
		select {
		case <-poll:
		case <-late:
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

func put(id row.ID, text string, at int) queue.Change {
	return queue.Change{Op: queue.Put, Row: row.Row{ID: id, Text: text}, At: at}
}

// save does a job for the one conversation of these tests, and syncs it.
func (s *Store) save(t *testing.T, job api.Job) {
	t.Helper()
	job.Agent = "demo"
	job.Dir = project
	s.Do(job)
	must(t, s.Sync())
}

func (s *Store) change(t *testing.T, changes ...queue.Change) {
	t.Helper()
	s.save(t, api.Job{Changes: changes})
}

func (s *Store) journal() *journal { return s.live[api.ID{}] }

// crash lets go of every file, as the end of the process would.
func (s *Store) crash() {
	for _, j := range s.journals {
		j.close()
	}
	for _, j := range s.claims {
		j.close()
	}
}

// left describes the leftovers. A row that may have been sent ends in a question mark.
func (d Dir) left() (lines []string, err error) {
	all, err := d.Leftovers()
	for _, each := range all {
		for _, r := range each.Rows {
			if r.MaybeSent {
				r.Text += "?"
			}
			lines = append(lines, r.Line())
		}
		if each.Draft != "" {
			lines = append(lines, "draft "+each.Draft)
		}
	}
	return lines, err
}

func (d Dir) expect(t *testing.T, want ...string) {
	t.Helper()
	got, err := d.left()
	if err != nil || !slices.Equal(got, want) {
		t.Fatalf("%q and %v, want %q", got, err, want)
	}
}

// onlyFile returns the path and the text of the one queue in d.
func (d Dir) onlyFile(t *testing.T) (path, text string) {
	t.Helper()
	names, err := d.queueNames()
	if err != nil || len(names) != 1 {
		t.Fatalf("queues: %q, %v", names, err)
	}
	path = d.queueFile(names[0])
	data, err := os.ReadFile(path)
	must(t, err)
	return path, string(data)
}

func (d Dir) onlyLeftover(t *testing.T) api.Leftover {
	t.Helper()
	all, err := d.Leftovers()
	if err != nil || len(all) != 1 {
		t.Fatalf("leftovers: %+v, %v", all, err)
	}
	return all[0]
}

// threeRows returns a live queue with one row in flight and two waiting.
func threeRows(t *testing.T) (Dir, *Store) {
	t.Helper()
	d := Dir(t.TempDir())
	s := d.Open()
	s.change(t, put(1, "one", 0))
	s.change(t, put(2, "two", 1), put(3, "three", 2))
	s.change(t, queue.Change{Op: queue.Send, ID: 1})
	return d, s
}

func TestALiveQueueIsNoLeftoverAndACrashedOneIs(t *testing.T) {
	d, s := threeRows(t)
	d.expect(t)
	s.crash()
	d.expect(t, "one?", "two", "three")
}

func TestADraftKeepsItsKind(t *testing.T) {
	for _, draft := range []row.Row{{Kind: row.Prompt, Text: "!ls"}, {Kind: row.Command, Text: "ls"}, {Kind: row.Command, Text: "! true"}} {
		d := Dir(t.TempDir())
		s := d.Open()
		s.save(t, api.Job{Draft: &draft, End: true})
		left := d.onlyLeftover(t)
		restored := left.DraftRow()
		if restored.Kind != draft.Kind || restored.Text != draft.Text || left.Draft != draft.Line() {
			t.Errorf("%+v came back as %+v, shown as %q", draft, restored, left.Draft)
		}
	}
}

func TestAQueueAndItsShelfKeepTheirPlace(t *testing.T) {
	d := Dir(t.TempDir())
	s := d.Open()
	first := api.Place{AgentDir: project, ShellDir: project + "/build"}
	s.save(t, api.Job{Place: &first})
	if names, _ := d.queueNames(); len(names) > 0 {
		t.Errorf("a place alone made %q", names)
	}
	s.change(t, put(1, "waiting", 0))
	s.save(t, api.Job{Shelve: []row.Row{{Text: "shelved"}}})
	shelf := d.onlyLeftover(t)
	if shelf.Place != first {
		t.Errorf("the shelf has %+v", shelf.Place)
	}
	must(t, d.Discard(shelf.Name))

	second := api.Place{AgentDir: project, ShellDir: "/elsewhere"}
	s.save(t, api.Job{Place: &second})
	s.crash()
	if place := d.onlyLeftover(t).Place; place != second {
		t.Errorf("the queue has %+v", place)
	}
}

// breakFile makes every write to the live queue's file fail, until it is rewritten.
func (s *Store) breakFile(t *testing.T) {
	t.Helper()
	j := s.journal()
	j.close()
	readOnly, err := os.Open(j.path())
	must(t, err)
	j.file = readOnly
}

func TestAFailedWriteIsReportedAndLeavesEveryRowMaybeSent(t *testing.T) {
	d, s := threeRows(t)
	s.breakFile(t)
	s.Do(api.Job{Dir: project, Changes: []queue.Change{{Op: queue.Send, ID: 2}}})
	err := s.Sync()
	if err == nil || !strings.Contains(err.Error(), string(d)) {
		t.Fatalf("the error is %v", err)
	}
	s.crash()
	d.expect(t, "one?", "two?", "three?")
}

func TestAFailedWriteAsksForAnotherSyncWhichCatchesUp(t *testing.T) {
	d, s := threeRows(t)
	s.breakFile(t)
	s.Do(api.Job{Dir: project, Changes: []queue.Change{{Op: queue.Send, ID: 2}}})
	if err := s.Sync(); err == nil {
		t.Fatal("it was saved")
	}
	if wait := time.Until(s.NextSync()); wait <= 0 || wait > retryDelay {
		t.Errorf("the next sync is in %v", wait)
	}
	must(t, s.Sync())
	if next := s.NextSync(); !next.IsZero() {
		t.Errorf("there is another at %v", next)
	}
	s.crash()
	d.expect(t, "one?", "two?", "three")
}

func TestRowsShelvedOnAFullDiskCanStillBeRestored(t *testing.T) {
	s := Dir("/dev/null/state").Open()
	s.Do(api.Job{Dir: project, Shelve: []row.Row{{Text: "one"}}})
	if err := s.Sync(); err == nil {
		t.Fatal("it was saved")
	}
	left, err := s.Recall(project, api.Recall{})
	if err != nil || len(left.Rows) != 1 {
		t.Fatalf("%+v, %v", left, err)
	}
}

func TestAStalledQueueIsRestoredAsMaybeSent(t *testing.T) {
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	d, s := threeRows(t)
	s.stall(t)
	s.crash()
	t.Setenv("XDG_RUNTIME_DIR", "") // the next lineup's environment may differ
	d.expect(t, "one?", "two?", "three?")

	name := s.journal().name
	must(t, d.Discard(name))
	if hasStallMark(name) {
		t.Error("the mark has outlived its queue")
	}
}

func TestAStallThatEndsLeavesNoMark(t *testing.T) {
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
	d, s := threeRows(t)
	s.stall(t)
	s.ClearStalled()
	s.crash()
	d.expect(t, "one?", "two", "three")
}

// stall calls MarkStalled, and waits for its marks.
func (s *Store) stall(t *testing.T) {
	t.Helper()
	s.MarkStalled()
	for _, path := range stallMarks(s.journal().name) {
		t.Cleanup(func() { _ = os.Remove(path) })
		eventually(t, path, func() bool {
			_, err := os.Stat(path)
			return err == nil
		})
	}
}

func TestTextThatLeavesTheQueueLeavesItsFile(t *testing.T) {
	for name, test := range map[string]struct {
		job  api.Job
		gone string
	}{
		"a deleted row":   {api.Job{Changes: []queue.Change{{Op: queue.Drop, ID: 2}}}, `"two"`},
		"a finished row":  {api.Job{Changes: []queue.Change{{Op: queue.Settle, ID: 1}}}, `"one"`},
		"a cleared draft": {api.Job{Draft: &row.Row{}}, "hunter2"},
		"a shorter draft": {api.Job{Draft: &row.Row{Text: "say"}}, "hunter2"},
	} {
		t.Run(name, func(t *testing.T) {
			d, s := threeRows(t)
			s.save(t, api.Job{Draft: &row.Row{Text: "say hunter2"}})
			s.syncWhenDue(t)
			s.save(t, test.job)
			if wait := time.Until(s.NextSync()); wait > purgeDelay {
				t.Errorf("the next sync is in %v", wait)
			}
			s.syncWhenDue(t)
			_, text := d.onlyFile(t)
			if strings.Contains(text, test.gone) || !strings.Contains(text, "three") {
				t.Errorf("the file holds %s", text)
			}
			if next := s.NextSync(); !next.IsZero() {
				t.Errorf("an idle store asks for a sync at %v", next)
			}
		})
	}
}

// syncWhenDue does the sync that NextSync asks for, as if its time had come.
func (s *Store) syncWhenDue(t *testing.T) {
	t.Helper()
	if s.NextSync().IsZero() {
		t.Fatal("no sync is due")
	}
	s.journal().purgeAt = time.Now()
	must(t, s.Sync())
}

func TestAQueueThatEndsLeavesNoDeletedText(t *testing.T) {
	d, s := threeRows(t)
	s.save(t, api.Job{Changes: []queue.Change{{Op: queue.Drop, ID: 2}}, End: true})
	if _, text := d.onlyFile(t); strings.Contains(text, `"two"`) {
		t.Errorf("the file holds %s", text)
	}
}

func TestAChangeAppendsAndTheFileStaysBounded(t *testing.T) {
	d, s := threeRows(t)
	size := func() int {
		_, text := d.onlyFile(t)
		return len(text)
	}
	s.change(t, put(4, strings.Repeat("x", 100_000), 0))
	s.syncWhenDue(t)
	before := size()
	s.change(t, queue.Change{Op: queue.Drop, ID: 2})
	if grown := size() - before; grown <= 0 || grown > 200 {
		t.Errorf("a small change took %d bytes", grown)
	}
	for i := range 2000 {
		s.save(t, api.Job{Draft: &row.Row{Text: fmt.Sprint(strings.Repeat("d", 1000), i)}})
	}
	if size() > 500_000 {
		t.Errorf("the file has grown to %d bytes", size())
	}
}

func TestTheStateIsNeverKeptAtARelativePath(t *testing.T) {
	for _, test := range []struct {
		stateHome, home string
		want            Dir
	}{
		{"/state", "/home/me", "/state/lineup"},
		{"state", "/home/me", "/home/me/.local/state/lineup"},
		{"", "/home/me", "/home/me/.local/state/lineup"},
		{"", "", nowhere},
	} {
		got := chooseDir(test.stateHome, test.home)
		if got != test.want {
			t.Errorf("%+v gave %q", test, got)
		}
	}
}

func TestWithNoHomeSavingFailsAndWritesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	s := nowhere.Open()
	s.Do(api.Job{Dir: project, Changes: []queue.Change{put(1, "one", 0)}, Log: []api.Entry{{}}})
	err := s.Sync()
	if err == nil || !strings.Contains(err.Error(), "set HOME") {
		t.Errorf("the error is %v", err)
	}
	if next := s.NextSync(); !next.IsZero() {
		t.Errorf("it is tried again at %v", next)
	}
	if written, _ := os.ReadDir("."); len(written) > 0 {
		t.Errorf("the project has %v", written)
	}
	nowhere.expect(t)
}

func TestTheLogIsBoundedAndKeepsTheNewestUntilItIsCleared(t *testing.T) {
	d := Dir(t.TempDir())
	for i := range 130 {
		d.appendLog(slices.Repeat([]api.Entry{{Outcome: strings.Repeat("x", 1000), Seconds: float64(i)}}, 100))
	}
	log, err := d.Log()
	must(t, err)
	entries := slices.Collect(log)
	if len(entries) > 2*maxLog/1000 || len(entries) < maxLog/1200 || entries[0].Seconds != 129 {
		t.Errorf("%d entries", len(entries))
	}

	must(t, d.ClearLog())
	if files, _ := os.ReadDir(string(d)); len(files) > 0 {
		t.Errorf("%v remain", files)
	}
	must(t, d.ClearLog()) // an empty log is no error
}

func TestALargeQueueIsSavedWholeAndOfferedUnread(t *testing.T) {
	const rows = 40
	dir := Dir(t.TempDir())
	s := dir.Open()
	s.change(t, put(1, "first", 0))
	var changes []queue.Change
	for i := 1; i < rows; i++ {
		changes = append(changes, put(row.ID(i+1), fmt.Sprint(i, strings.Repeat("x", 100<<10)), i))
	}
	s.change(t, changes...)
	if live, _ := dir.Open().Recall(project, api.Recall{Peek: true}); live.Name != "" {
		t.Errorf("the live queue %s is offered", live.Name)
	}
	s.crash()

	if other, _ := dir.Open().Recall("/elsewhere", api.Recall{Peek: true}); other.Name != "" {
		t.Errorf("%s is offered in another directory", other.Name)
	}
	offered, err := dir.Open().Recall(project, api.Recall{Peek: true})
	must(t, err)
	if !offered.Large || len(offered.Rows) > 0 {
		t.Errorf("it is offered with %d rows", len(offered.Rows))
	}
	restored, err := dir.Open().Recall(project, api.Recall{})
	must(t, err)
	sameText := func(r row.Row, c queue.Change) bool { return r.Text == c.Row.Text }
	if restored.Name != offered.Name || !slices.EqualFunc(restored.Rows[1:], changes, sameText) {
		t.Errorf("%s is restored with %d rows", restored.Name, len(restored.Rows))
	}
}
