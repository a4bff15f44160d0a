package store

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/images"
	"lineup/queue/row"
)

func (d Dir) oldImage(t *testing.T, contents string) images.Name {
	t.Helper()
	name, err := d.KeepImage([]byte("GIF89a" + contents))
	must(t, err)
	must(t, os.Chtimes(d.imageFile(name), time.Time{}, time.Now().Add(-imageLife-time.Minute)))
	return name
}

func TestASweepKeepsTheImagesThatAreStillNeeded(t *testing.T) {
	d := Dir(t.TempDir())
	queued := d.oldImage(t, "queued")
	drafted := d.oldImage(t, "drafted")
	sent := d.oldImage(t, "sent")
	unused := d.oldImage(t, "unused")

	crashed := d.Open()
	crashed.change(t, put(1, "look at "+queued.Mark(), 0))
	crashed.crash()
	live := d.Open()
	defer live.crash()
	live.save(t, api.Job{Draft: &row.Row{Text: drafted.Mark()}})
	_, err := d.UseImage(sent)
	must(t, err)

	expect := func(name images.Name, kept bool) {
		t.Helper()
		if _, err := os.Stat(d.imageFile(name)); (err == nil) != kept {
			t.Errorf("%s should be kept: %v, but: %v", name, kept, err)
		}
	}
	d.SweepImages()
	expect(queued, true)
	expect(drafted, true)
	expect(sent, true)
	expect(unused, false)

	must(t, d.Discard(d.onlyLeftover(t).Name))
	d.SweepImages()
	expect(queued, false)
	if _, err := d.UseImage(queued); !errors.Is(err, errImageGone) {
		t.Errorf("using a deleted image gave %v", err)
	}
}

func TestAPipeWithAnImagesNameIsRefusedUnopened(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "a.png")
	must(t, syscall.Mkfifo(pipe, 0o600))
	if _, err := Dir(t.TempDir()).CopyImage(pipe); !errors.Is(err, images.ErrFormat) {
		t.Errorf("it gave %v", err)
	}
}
