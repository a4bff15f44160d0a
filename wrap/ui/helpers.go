package ui

import (
	"strings"
	"time"

	"lineup/internal/lib/program"
	"lineup/wrap/effect"
	"lineup/wrap/pane"
)

// This file holds what the input needs from outside: the user's editor, and file names.

// helperWait is how long keys wait for a directory, which may be on a dead mount.
const helperWait = 2 * time.Second

type helpers struct {
	editor   *pane.Pane // the user's own, while it edits the input
	listedAt time.Time  // when a directory was asked for that has not been listed yet
	files    projectFiles
	images   imageCheck
}

func (u *UI) startEditor() {
	text := u.current.panel.Text()
	u.helpers.editor = u.panes.New()
	u.out.Add(effect.StartEditor{ID: u.helpers.editor.Reserve(), Kind: text.Kind, Text: text.Text})
}

// Edited takes the text that the user's editor left, or why there is none.
func (u *UI) Edited(text string, err error) {
	u.helpers.editor.Close()
	u.helpers.editor = nil
	if err != nil {
		u.Warn(err)
		return
	}
	u.current.panel.SetText(strings.TrimRight(text, "\r\n"))
}

func (u *UI) listing() bool { return !u.clock.ElapsedOrWake(u.helpers.listedAt, helperWait) }

func (u *UI) startListing() {
	dir := u.current.panel.Completion()
	switch {
	case u.panes.Link() == nil:
		u.out.Add(effect.ListDir{Dir: dir})
	case u.panes.LinkLost(), u.connecting():
		return
	default:
		u.listRemote(dir)
	}
	u.helpers.listedAt = u.clock.Now()
}

func (u *UI) listRemote(dir string) {
	ls := program.Program{Dir: dir, Args: []string{"sh", "-c", "ls -1ApL 2>/dev/null | cat"}}
	u.panes.RunHelper(ls, func(lines []string, status int) {
		if status != 0 { // the lines are its complaint
			lines = nil
		}
		u.Listed(lines)
	})
}

// Listed takes the names in a directory. Those of directories end in a slash.
func (u *UI) Listed(names []string) {
	if u.listing() {
		u.current.panel.Complete(names)
	}
	u.helpers.listedAt = time.Time{}
}
