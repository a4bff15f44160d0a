package session

import (
	"path"
	"strings"
	"time"

	"lineup/internal/lib/program"
)

// This file holds what the input needs from outside: an editor and file names.

// listWait is how long keys wait for a directory, which may be on a dead mount.
const listWait = 2 * time.Second

func (s *Session) startEditor() {
	kind, text := s.conv.panel.Text()
	s.editor = s.newPane()
	s.act(StartEditor{s.nextID(s.editor), kind, text})
}

// Edited takes the text that the user's editor left, or why there is none.
func (s *Session) Edited(text string, err error) {
	s.dropPane(s.editor)
	s.editor, s.changed = nil, true
	if err != nil {
		s.conv.panel.Warn(err.Error())
	} else {
		s.conv.panel.SetText(strings.TrimRight(text, "\r\n"))
	}
}

func (s *Session) startListing() {
	dir, inShell := s.conv.panel.Completion()
	base := s.conv.dir
	if sh := s.conv.shell; inShell && sh.runner != nil && sh.runner.Dir() != "" {
		base = sh.runner.Dir()
	} else if inShell {
		base = sh.dir
	}
	if !path.IsAbs(dir) && !strings.HasPrefix(dir, "~/") {
		dir = base + "/" + dir
	}
	switch {
	case s.options.Link == nil:
		s.act(List{dir})
	case s.link == opened && !s.conv.shell.connecting:
		s.errand(program.Program{Dir: dir, Args: []string{"sh", "-c", "ls -1ApL 2>/dev/null | cat"}}, func(names []string, status int) {
			if status != 0 { // the lines say why
				names = nil
			}
			s.Listed(names)
		})
	default:
		return
	}
	s.keyboard.listingAt = s.clock.Now()
}

// Listed takes the names in a directory. Those of directories end in a slash.
func (s *Session) Listed(names []string) {
	if !s.clock.Over(s.keyboard.listingAt, listWait) {
		s.conv.panel.Complete(names)
	}
	s.keyboard.listingAt, s.changed = time.Time{}, true
}

// Failed shows why something that the session asked for went wrong.
func (s *Session) Failed(err error) {
	s.conv.panel.Warn(err.Error())
	s.changed = true
}
