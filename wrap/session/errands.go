package session

import (
	"path"
	"strings"
	"time"
)

// This file holds what the input needs from outside: an editor and file names.

// listWait is how long keys wait for a directory, which may be on a dead mount.
const listWait = 2 * time.Second

func (s *Session) startEditor() {
	kind, text := s.conv.panel.Text()
	s.editor = s.hiddenPane()
	s.act(StartEditor{s.editor.id, kind, text})
}

// Edited takes the text that the user's editor left, or why there is none.
func (s *Session) Edited(text string, err error) {
	s.editor, s.changed = nil, true
	if err != nil {
		s.conv.panel.Warn(err.Error())
	} else {
		s.conv.panel.SetText(strings.TrimRight(text, "\r\n"))
	}
}

func (s *Session) startListing() {
	dir, inShell := s.conv.panel.Completion()
	base := s.options.Dir
	if inShell {
		if base = s.options.ShellDir; s.shell.runner != nil && s.shell.runner.Dir() != "" {
			base = s.shell.runner.Dir()
		}
	}
	if !path.IsAbs(dir) && !strings.HasPrefix(dir, "~/") {
		dir = base + "/" + dir
	}
	s.keyboard.listingAt = s.clock.Now()
	s.act(List{dir})
}

// Listed takes the names in a directory. Those of directories end in a slash.
func (s *Session) Listed(names []string) {
	if !s.clock.Over(s.keyboard.listingAt, listWait) {
		s.conv.panel.Complete(names)
	}
	s.keyboard.listingAt, s.changed = time.Time{}, true
}
