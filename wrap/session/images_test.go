package session

import (
	"errors"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/images"
	"lineup/queue/reason"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

const (
	shot, otherShot images.Name = "0123456789abcdef.png", "fedcba9876543210.png"

	pasteImage = "\x16"
)

func drop(path string) string { return "\x1b[200~" + path + "\x1b[201~" }

// copied answers the last request for copies.
func (r *rig) copied(err error, names ...images.Name) {
	r.Step(func() { r.session.ImagesCopied(r.Copies[len(r.Copies)-1], names, err) })
	r.Pass(50 * time.Millisecond)
}

// found waits for a request for a copy, and answers it.
func (r *rig) found(path string, err error) {
	r.t.Helper()
	r.until(func() bool { return len(r.Finds) > 0 })
	request := r.Finds[0]
	r.Finds = r.Finds[1:]
	r.Step(func() { r.session.ImageFound(request, effect.FoundImage{Path: path}, err) })
	r.Pass(50 * time.Millisecond)
}

func (r *rig) addShot() {
	r.request(api.Request{Op: api.Add, Rows: []row.Row{{Text: "look at " + shot.Mark()}}})
}

func TestKeysWaitForADroppedImageWhichSurvivesAnEdit(t *testing.T) {
	r := start(t)
	r.enter("one [slow 60]")
	r.press("compare ", drop("/pictures/a.png"), " with ")
	r.copied(nil, shot)
	r.press(pasteImage, "\r")
	r.copied(nil, otherShot)
	r.see("compare [Image 1] with [Image 2]", "image is sent as a path")

	r.press(open, up, "e")
	r.see("compare [Image 1] with [Image 2]")
	r.press("\x7f", "this", "\r", esc, esc)
	r.queued("compare " + shot.Mark() + " with this")
	r.found("/copies/a.png", nil)
	r.Pass(time.Second)
	r.miss("{{image")
	r.finish()
	r.ran("> one [slow 60]", "> compare /copies/a.png with this")
}

func TestAPasteThatBringsNoImageKeepsItsText(t *testing.T) {
	for name, answer := range map[string]func(*rig){
		"no such file": func(r *rig) { r.copied(nil) },
		"too large": func(r *rig) {
			r.copied(images.ErrTooLarge)
			r.see("at most 10 MiB")
		},
		"a dead mount": func(r *rig) {
			r.Pass(6 * time.Second)
			r.see("no image was attached")
			r.copied(nil, shot)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t)
			r.enter("one [slow 60]")
			r.press("see ", drop("/pictures/a.png"))
			answer(r)
			r.enter(" now")
			r.queued("see /pictures/a.png now")
		})
	}
}

func TestAPathStaysAPathInACommandAndAtAnIdleAgent(t *testing.T) {
	r := start(t)
	r.press("one [slow 60] ", drop("/pictures/a.png"), "\r")
	r.press("!", "file ", drop("/pictures/a.png"), "\r")
	r.queued("!file /pictures/a.png")
	r.ran("> one [slow 60] /pictures/a.png")
	if len(r.Copies) > 0 {
		t.Errorf("it asked for %v", r.Copies)
	}
}

func TestCtrlVWithNoImageGoesToTheAgent(t *testing.T) {
	r := start(t)
	r.enter("one [slow 60]")
	r.press(pasteImage)
	r.session.At(r.Now)
	r.session.ImagesCopied(r.Copies[0], nil, nil)
	for _, action := range r.session.Effects().Actions {
		if action == (effect.Send{To: r.Agent.ID, Bytes: pasteImage}) {
			return
		}
	}
	t.Error("the agent did not get the key")
}

func TestAMissingCopyHoldsItsRow(t *testing.T) {
	r := start(t)
	r.addShot()
	r.found("", errors.New("the copy is gone"))
	r.waitsFor(reason.NotDelivered)
	r.see("the copy is gone")
	r.ran()

	r.request(api.Request{Op: api.Resume})
	r.found("/copies/a.png", nil)
	r.finish()
	r.ran("> look at /copies/a.png")
}

func TestAPauseWhileAnImageIsOnItsWayKeepsTheRow(t *testing.T) {
	r := start(t)
	r.addShot()
	r.request(api.Request{Op: api.Pause})
	r.found("/copies/a.png", nil)
	r.queued("look at " + shot.Mark())
	r.ran()

	r.request(api.Request{Op: api.Resume})
	r.finish()
	r.ran("> look at /copies/a.png")
}

func TestARowWhoseImageNeverCrossedTheLinkIsNotMaybeSent(t *testing.T) {
	r := start(t, overLink)
	r.addShot()
	r.until(func() bool { return len(r.Finds) > 0 })
	r.CutLink()
	r.Pass(time.Second)
	if rows := r.snapshot().Rows; len(rows) != 1 || rows[0].MaybeSent {
		t.Errorf("the rows are %+v", rows)
	}
}
