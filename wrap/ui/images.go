package ui

import (
	"errors"
	"slices"
	"time"

	"lineup/intercept"
	"lineup/intercept/keys"
	"lineup/prompt"
	"lineup/queue"
	"lineup/queue/images"
	"lineup/wrap/effect"
)

// This file turns a pasted path, or Ctrl-V, into an image in the input. The key is held, and
// those after it wait, until it is known whether there is an image. If there is none, the
// key is routed as if nothing had happened.

const (
	pasteImageChord keys.Chord = "ctrl+v"
	// copyWait is how long keys wait for a dead mount, or for the clipboard's owner.
	copyWait = 5 * time.Second
)

var errCopyTooSlow = errors.New("no image was attached: reading it took more than 5 seconds")

// An imageCheck is the last key that may have brought images.
type imageCheck struct {
	serial int
	key    keys.Key
	tab    *tab // nil once the check is over
	since  time.Time
	// imageless is set if the key brought none, and is back in the backlog.
	imageless bool
}

func (u *UI) checkingForImages() bool { return u.helpers.images.tab != nil }

// checkForImages takes k if it may bring images, and reports whether it has.
func (u *UI) checkForImages(verdict intercept.Verdict, k keys.Key) (taken bool) {
	check := &u.helpers.images
	if check.imageless && check.key == k {
		return false
	}
	if !mayBringImages(k) || !u.inputTakesImages(verdict) {
		return false
	}
	*check = imageCheck{serial: check.serial + 1, key: k, tab: u.current, since: u.clock.Now()}
	u.clock.WakeIn(copyWait)
	u.out.Add(effect.CopyImages{Serial: check.serial, Paths: imagePaths(k), Limit: copyWait})
	return true
}

func mayBringImages(k keys.Key) bool {
	return k.Chord == pasteImageChord || len(imagePaths(k)) > 0
}

// imagePaths returns the images that k names, if it is a paste of nothing else.
func imagePaths(k keys.Key) []string {
	if k.Kind != keys.Paste || k.Part != keys.Whole {
		return nil
	}
	return images.Paths(k.Text)
}

// agentCannotHaveImages reports whether a prompt would be queued now, or the agent is on
// another machine, where it can read neither this clipboard nor these files.
func (u *UI) agentCannotHaveImages() bool {
	return u.current.Snapshot().Captures || u.panes.Link() != nil
}

// inputTakesImages reports whether an image belongs in the input, given where its key goes.
func (u *UI) inputTakesImages(verdict intercept.Verdict) bool {
	t := u.current
	t.panel.SetScene(u.panelSurroundings(), u.tabList())
	switch verdict {
	case intercept.ToPanel, intercept.ToInput:
		return t.panel.TakesImages()
	case intercept.ToProgram:
		return u.agentCannotHaveImages() && u.atEmptyEditor() && t.panel.TakesImages()
	default:
		return false
	}
}

func (u *UI) atEmptyEditor() bool {
	if u.ownShell() || u.showsBlock() || !u.agentTakesKeys() {
		return false
	}
	return u.current.Snapshot().Seen.Editor == queue.Empty && !u.current.Agent().Typing()
}

// ImagesCopied takes the names of the copies, or why they could not be made.
func (u *UI) ImagesCopied(request effect.CopyImages, names []images.Name, err error) {
	if u.checkingForImages() && request.Serial == u.helpers.images.serial {
		u.endImageCheck(names, err)
	}
}

// expireImageCheck gives up on an answer that does not come.
func (u *UI) expireImageCheck() {
	if u.checkingForImages() && u.clock.ElapsedOrWake(u.helpers.images.since, copyWait) {
		u.endImageCheck(nil, errCopyTooSlow)
	}
}

func (u *UI) endImageCheck(names []images.Name, err error) {
	check := &u.helpers.images
	panel := check.tab.panel
	check.tab = nil
	switch {
	case err != nil:
		if check.key.IsText() {
			panel.InsertInPrompt(check.key.Text)
		}
		panel.Notify(prompt.Warning, err.Error())
	case len(names) > 0:
		panel.AttachImages(names)
	default:
		check.imageless = true
		u.keyboard.backlog = slices.Insert(u.keyboard.backlog, 0, check.key)
	}
}
