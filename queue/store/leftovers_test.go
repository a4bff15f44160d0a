package store

import (
	"os"
	"sync"
	"testing"
	"time"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

func TestALeftoverIsRestoredOnceWhereverTheRestoreIsCut(t *testing.T) {
	d, s := threeRows(t)
	s.crash()
	oldPath, oldText := d.onlyFile(t)
	s = d.Open()
	left, err := s.Recall(project, api.Recall{})
	must(t, err)
	if _, err := d.Open().Recall(project, api.Recall{}); err == nil {
		t.Fatal("two lineups have it")
	}
	s.save(t, api.Job{Changes: []queue.Change{put(1, "restored", 0)}, Restored: left.Name})
	s.crash()
	must(t, os.WriteFile(oldPath, []byte(oldText), 0o600)) // as if the crash had come before its removal
	d.expect(t, "restored")
}

func TestALeftoverWhoseRestoreCannotBeSavedIsMaybeSent(t *testing.T) {
	d, s := threeRows(t)
	s.crash()
	s = d.Open()
	s.save(t, api.Job{})
	must(t, os.Mkdir(s.journal().path()+tempExtension, 0o700)) // in the way of the new file
	left, err := s.Recall(project, api.Recall{})
	must(t, err)
	s.Do(api.Job{Dir: project, Changes: []queue.Change{put(1, "restored", 0)}, Restored: left.Name})
	if err := s.Sync(); err == nil {
		t.Fatal("it was saved")
	}
	s.crash()
	d.expect(t, "one?", "two?", "three?")
}

func TestAReleasedLeftoverKeepsItsRowInFlight(t *testing.T) {
	d := Dir(t.TempDir())
	s := d.Open()
	s.change(t, put(1, "one", 0), queue.Change{Op: queue.Send, ID: 1})
	s.crash()
	s = d.Open()
	left, err := s.Recall(project, api.Recall{})
	must(t, err)
	s.save(t, api.Job{Release: left.Name})
	d.expect(t, "one?")
}

// shelves returns a directory with so many leftovers.
func shelves(t *testing.T, count int) Dir {
	t.Helper()
	d := Dir(t.TempDir())
	s := d.Open()
	for range count {
		s.save(t, api.Job{Shelve: []row.Row{{Text: "shelved"}}})
	}
	return d
}

func TestLineupsThatStartAtOnceEachSeeEveryLeftover(t *testing.T) {
	const count = 20
	d := shelves(t, count)
	var lineups sync.WaitGroup
	for range 4 {
		lineups.Go(func() {
			for range 50 {
				all, err := d.Leftovers()
				if err != nil || len(all) != count {
					t.Errorf("%d leftovers, %v", len(all), err)
					return
				}
			}
		})
	}
	lineups.Wait()
}

func TestARestoreWaitsForAnotherLineupThatIsReading(t *testing.T) {
	d := shelves(t, 1)
	reading, err := d.readLeftover(d.onlyLeftover(t).Name, lockAsReader)
	must(t, err)
	closeReader := time.AfterFunc(readerWait/20, reading.close)
	defer closeReader.Stop()
	_, err = d.Open().Recall(project, api.Recall{})
	must(t, err)
}
