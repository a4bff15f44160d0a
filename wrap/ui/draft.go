package ui

import (
	"time"

	"lineup/wrap/effect"
	"lineup/wrap/engine"
)

// A draft longer than shortDraft is saved at most once in each draftInterval.
const (
	shortDraft    = 4096
	draftInterval = time.Second
)

// A draftKeeper decides when the text in the input is saved.
type draftKeeper struct {
	revision int // of the panel, when it was last saved
	savedAt  time.Time
	// riskyKeyAt is when text was last typed into it while a command could ask for a password.
	riskyKeyAt time.Time
	// underPasswordPrompt is set while one is on screen above it.
	underPasswordPrompt bool
}

// keepDraft saves the input as the user types. What they type while a command runs may turn
// out to be a password, so that waits until the command has had time to ask for one.
func (u *UI) keepDraft(t *tab) {
	d := &t.draft
	if t.panel.DraftLen() == 0 {
		d.riskyKeyAt = time.Time{}
	}
	if !u.clock.ElapsedOrWake(d.riskyKeyAt, engine.SecretWindow) {
		if t.Snapshot().SecretRisk {
			t.panel.SuspectDraft()
		}
		return
	}
	changed := d.revision != t.panel.Revision()
	if changed && (t.panel.DraftLen() <= shortDraft || u.clock.ElapsedOrWake(d.savedAt, draftInterval)) {
		d.revision = t.panel.Revision()
		d.savedAt = u.clock.Now()
		t.SaveDraft(t.panel.Draft())
	}
}

// BeforeExit saves now the input of a conversation that ends with this child.
func (u *UI) BeforeExit(child effect.ChildID) {
	for _, t := range u.tabs {
		if child == t.Pane().ID() || child == u.tabs[0].Pane().ID() {
			u.saveLastDraft(t)
		}
	}
}

// BeforeQuit saves every input now.
func (u *UI) BeforeQuit() {
	for _, t := range u.tabs {
		u.saveLastDraft(t)
	}
}

// saveLastDraft saves the input when there is no time left to see if a password is asked for.
func (u *UI) saveLastDraft(t *tab) {
	if t.NearPasswordPrompt() && !u.clock.ElapsedOrWake(t.draft.riskyKeyAt, engine.SecretWindow) {
		t.panel.SuspectDraft()
	}
	t.SaveDraft(t.panel.Draft())
}
