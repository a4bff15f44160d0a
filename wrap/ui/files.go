package ui

import (
	_ "embed" // for the script that lists files
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
	"lineup/internal/lib/program"
	"lineup/prompt/fileindex"
	"lineup/wrap/pane"
)

// This file lists the agent's files for the @ picker, on whichever machine they are.

//go:embed files.sh
var filesScript string

const (
	// filesHeading is the script's first line. What comes before it is the link's.
	filesHeading = "lineup: files"
	// A list that takes longer than filesWait is used as far as it has got.
	filesWait = 30 * time.Second
)

// projectFiles is the last list of files, and the one that is being made.
type projectFiles struct {
	dir   string
	index *fileindex.Index
	// upToDate is set from when a list is asked for until the end of that @word.
	upToDate bool

	lister    *pane.Pane // nil unless a list is being made
	startedAt time.Time
	next      *fileindex.Index // nil until the heading has come
}

// serveFiles lists the files afresh for each @word. The last list serves in the meantime.
func (u *UI) serveFiles() {
	f := &u.helpers.files
	panel := u.current.panel
	if f.lister != nil && u.clock.ElapsedOrWake(f.startedAt, filesWait) {
		f.finish()
	}
	if !panel.WantsFiles() {
		f.upToDate = false
		return
	}
	if dir := u.current.Snapshot().AgentDir; dir != f.dir {
		f.stop()
		*f = projectFiles{dir: dir}
	}
	reachable := f.dir != "" && !u.panes.LinkLost() && !u.connecting()
	if reachable && !f.upToDate && f.lister == nil {
		u.listFiles()
	}
	panel.SetFiles(f.index)
}

func (u *UI) listFiles() {
	f := &u.helpers.files
	script := program.Program{Dir: f.dir, Args: []string{"sh", "-c", filesScript, "sh", strconv.Itoa(fileindex.MaxPaths)}}
	f.upToDate = true
	f.startedAt = u.clock.Now()
	f.lister = u.panes.StreamHelper(script, f.takeLine, func(int) { f.finish() })
	u.clock.WakeIn(filesWait)
}

func (f *projectFiles) takeLine(line string) {
	quotedByGit := strings.HasPrefix(line, `"`)
	switch {
	case f.next == nil && strings.HasSuffix(line, filesHeading):
		f.next = &fileindex.Index{}
	case f.next != nil && !quotedByGit && glyph.Inert(line) == line:
		f.next.Add(strings.TrimPrefix(line, "./"))
	}
}

func (f *projectFiles) finish() {
	f.index = f.next
	f.stop()
}

func (f *projectFiles) stop() {
	if f.lister != nil {
		f.lister.Close()
	}
	f.lister = nil
	f.next = nil
}

// tabAwaitsFiles reports whether the next key is a Tab that was typed ahead of its list. It
// waits for as long as that takes, unless the user gives up.
func (u *UI) tabAwaitsFiles() bool {
	backlog := u.keyboard.backlog
	picks := backlog[0].Chord == "tab" && u.current.panel.WantsFiles()
	givesUp := func(k keys.Key) bool { return k.Chord == "esc" || k.Chord == "ctrl+c" }
	return picks && u.helpers.files.lister != nil && !slices.ContainsFunc(backlog, givesUp)
}
