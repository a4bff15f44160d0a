package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func put(id int, text string, at int) queue.Change {
	return queue.Change{Op: queue.Put, Row: row.Row{ID: row.ID(id), Text: text}, At: at}
}

func (s *Store) change(t *testing.T, changes ...queue.Change) {
	t.Helper()
	s.Do(api.Job{Agent: "demo", Dir: "/project", Changes: changes})
	must(t, s.Sync())
}

// crash lets go of every file, as the end of the process would.
func (s *Store) crash() {
	for _, j := range s.all {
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
		for _, row := range each.Rows {
			if row.MaybeSent {
				row.Text += "?"
			}
			lines = append(lines, row.Line())
		}
		if each.Draft != "" {
			lines = append(lines, "draft "+each.Draft)
		}
	}
	return lines, err
}

func (d Dir) expect(t *testing.T, want ...string) {
	t.Helper()
	if got, err := d.left(); err != nil || !slices.Equal(got, want) {
		t.Fatalf("%q and %v, want %q", got, err, want)
	}
}

func (d Dir) file(t *testing.T) string {
	t.Helper()
	files, _ := filepath.Glob(d.queues() + "/*" + extension)
	if len(files) != 1 {
		t.Fatalf("files: %q", files)
	}
	return files[0]
}

func written(t *testing.T) (Dir, *Store) {
	t.Helper()
	d := Dir(t.TempDir())
	s := d.Open()
	s.change(t, put(1, "one", 0))
	s.change(t, put(2, "two", 1), put(3, "three", 2))
	s.change(t, queue.Change{Op: queue.Send, ID: 1})
	return d, s
}

func TestALiveQueueIsNoLeftoverAndACrashedOneIs(t *testing.T) {
	d, s := written(t)
	d.expect(t)
	s.crash()
	d.expect(t, "one?", "two", "three")
}

// contents returns the path and the bytes of the queue's file.
func (d Dir) contents(t *testing.T) (string, []byte) {
	t.Helper()
	path := d.file(t)
	data, err := os.ReadFile(path)
	must(t, err)
	return path, data
}

func TestTheFirstFormatStillOpens(t *testing.T) {
	d := Dir(t.TempDir())
	must(t, os.CopyFS(d.queues(), os.DirFS("testdata")))
	d.expect(t, "!sleep 100?", "日本語\nand more", "/gate --fix=2 make", "draft !half")
}

func TestAWriteCutAnywhereLosesOnlyItself(t *testing.T) {
	d, s := written(t)
	s.crash()
	path, data := d.contents(t)
	for n := strings.IndexByte(string(data), '\n') + 1; n < len(data); n++ {
		must(t, os.WriteFile(path, data[:n], 0o600))
		d.expect(t, []string{"one", "two", "three"}[:2*strings.Count(string(data[:n]), "\n")-1]...)
	}
}

func TestADamagedFileIsSetAsideAndWhatIsSoundIsDoubted(t *testing.T) {
	d, s := written(t)
	s.crash()
	path, data := d.contents(t)
	damaged := strings.Replace(string(data), "three", "thrEe", 1)
	must(t, os.WriteFile(path, []byte(damaged), 0o600))
	if _, err := d.left(); err == nil || !strings.Contains(err.Error(), path+".damaged") {
		t.Fatalf("%v", err)
	}
	d.expect(t, "one?")
	if kept, _ := os.ReadFile(path + ".damaged"); string(kept) != damaged {
		t.Errorf("kept %q", kept)
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	d := Dir(t.TempDir())
	must(t, os.MkdirAll(d.queues(), 0o700))
	must(t, os.WriteFile(d.queues()+"/x"+extension, record{Format: Format + 1}.appendTo(nil), 0o600))
	if _, err := d.left(); err == nil || !strings.Contains(err.Error(), "newer lineup") || d.file(t) == "" {
		t.Fatalf("%v", err)
	}
}

func TestAFullDiskIsReportedAndCaughtUpWith(t *testing.T) {
	for last, mended := range map[string]bool{"three?": false, "three": true} {
		d, s := written(t)
		j := s.live[api.ID{}]
		j.close()
		var err error
		j.file, err = os.Open(j.path) // writes to it fail
		must(t, err)
		s.Do(api.Job{Dir: "/project", Changes: []queue.Change{{Op: queue.Send, ID: 2}}})
		if err := s.Sync(); err == nil || !strings.Contains(err.Error(), string(d)) {
			t.Fatalf("%v", err)
		}
		if mended {
			must(t, s.Sync())
		}
		s.crash()
		d.expect(t, "one?", "two?", last)
	}
}

func TestRowsShelvedOnAFullDiskCanStillBeRestored(t *testing.T) {
	s := Dir("/dev/null/state").Open()
	s.Do(api.Job{Dir: "/project", Shelve: []row.Row{{Text: "one"}}})
	if s.Sync() == nil {
		t.Fatal("it was saved")
	}
	if left, err := s.Recall("/project", api.Recall{}); err != nil || len(left.Rows) != 1 {
		t.Fatalf("%+v, %v", left, err)
	}
}

func TestALeftoverIsRestoredOnceWhereverTheRestoreIsCut(t *testing.T) {
	d, s := written(t)
	s.crash()
	old, data := d.contents(t)
	s = d.Open()
	left, err := s.Recall("/project", api.Recall{})
	must(t, err)
	if _, err := d.Open().Recall("/project", api.Recall{}); err == nil {
		t.Fatal("two lineups have it")
	}
	s.Do(api.Job{Dir: "/project", Changes: []queue.Change{put(1, "restored", 0)}, Restored: left.Name})
	must(t, s.Sync())
	s.crash()
	must(t, os.WriteFile(old, data, 0o600)) // as if the crash had come before its removal
	d.expect(t, "restored")
}

func TestAChangeAppendsAndTheFileStaysBounded(t *testing.T) {
	d, s := written(t)
	size := func() int64 {
		info, err := os.Stat(d.file(t))
		must(t, err)
		return info.Size()
	}
	s.change(t, put(4, strings.Repeat("x", 100_000), 0))
	before := size()
	if s.change(t, put(5, "small", 0)); size()-before > 200 {
		t.Errorf("a small change took %d bytes", size()-before)
	}
	for i := range 2000 {
		draft := fmt.Sprint(strings.Repeat("d", 1000), i)
		s.Do(api.Job{Dir: "/project", Draft: &draft})
		must(t, s.Sync())
	}
	if size() > 500_000 {
		t.Errorf("the file has grown to %d bytes", size())
	}
}

func TestTheLogIsBoundedAndKeepsTheNewest(t *testing.T) {
	d := Dir(t.TempDir())
	for i := range 130 {
		d.appendLog(slices.Repeat([]api.Entry{{Outcome: strings.Repeat("x", 1000), Seconds: float64(i)}}, 100))
	}
	entries, err := d.Log()
	if must(t, err); len(entries) > 2*maxLog/1000 || len(entries) < maxLog/1200 || entries[len(entries)-1].Seconds != 129 {
		t.Errorf("%d entries", len(entries))
	}
}
