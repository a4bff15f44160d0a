package deadline

import (
	"testing"
	"time"
)

func TestWakesForTheFirstUnfinishedWait(t *testing.T) {
	start := time.Unix(100, 0)
	var c Clock
	c.Set(start.Add(time.Second))
	if !c.ElapsedOrWake(start, time.Second) || !c.ElapsedOrWake(time.Time{}, time.Hour) || !c.Wake().IsZero() {
		t.Fatalf("finished waits must be over and ask for no wake-up, got %v", c.Wake())
	}
	if c.ElapsedOrWake(start, 5*time.Second) || c.ElapsedOrWake(start, 2*time.Second) || c.ElapsedOrWake(start, 3*time.Second) {
		t.Fatal("an unfinished wait was over")
	}
	if want := start.Add(2 * time.Second); !c.Wake().Equal(want) {
		t.Fatalf("wake = %v, want %v", c.Wake(), want)
	}
	c.Set(start)
	if !c.Wake().IsZero() {
		t.Fatal("Set kept an old wait")
	}
}
