package agent

import (
	"strings"
	"time"

	"lineup/queue"
	"lineup/wrap/agent/profile"
	"lineup/wrap/screen"
	"lineup/wrap/vt"
)

const (
	// Agents report a state just before they draw it, and a turn that is done may then
	// show a menu. The screen is not believed until that frame, or for redrawWait.
	redrawWait = 200 * time.Millisecond
	// A frame that arrives in pieces looks for a moment as if it had no editor.
	absenceWait = 100 * time.Millisecond
	// On a busy machine, half a frame can stay for this long. That matters where believing it
	// would do harm: at the end of a turn, and if it seems to show a draft.
	halfFrameWait = time.Second
	// After a resize, a busy agent may clear its screen long before it draws again.
	resizeWait = 1500 * time.Millisecond
	// An unfinished synchronized frame is given up on, as terminals do.
	frameWait = time.Second
)

// sight is what the screen shows of the agent's editor.
type sight struct {
	editor profile.Editor
	// since is when the editor last appeared or disappeared.
	since        time.Time
	emptySince   time.Time
	firstShownAt time.Time
	firstEmptyAt time.Time

	// lastDraft and lastHint are the last text that the editor showed of the user's,
	// and of its own.
	lastDraft string
	lastHint  string

	output output
	// frames counts the frames that have been read.
	frames int

	// These start the waits during which the screen is not believed.
	redrawExpectedAt time.Time
	frameOpenedAt    time.Time
	resizedAt        time.Time
	turnEndedAt      time.Time
	changedAt        time.Time
}

// output says what the agent has written since the screen was last read.
type output uint8

const (
	noOutput    output = iota
	staleOutput        // all of it came before a report or a resize that calls for another frame
	freshOutput
)

func (s *sight) everShown() bool {
	return !s.firstShownAt.IsZero()
}

func (s *sight) everEmpty() bool {
	return !s.firstEmptyAt.IsZero()
}

// Drawing notes output that may change the screen.
func (a *Agent) Drawing() {
	a.sight.output = freshOutput
}

// Resized notes that the agent's terminal has changed size.
func (a *Agent) Resized() {
	a.sight.resizedAt = a.clock.Now()
	a.expectRedraw()
}

// expectRedraw distrusts the screen until the agent's next frame.
func (a *Agent) expectRedraw() {
	a.sight.redrawExpectedAt = a.clock.Now()
	if a.sight.output == freshOutput {
		a.sight.output = staleOutput
	}
}

// Repaints reports whether t starts a frame that takes for granted that no scroll region
// is set, although one may be.
func (a *Agent) Repaints(t *vt.Token) bool {
	if !a.profile.LeavesRegions || t.Kind != vt.CSI {
		return false
	}
	erasesScreen := t.Function() == vt.ED && t.Param(0, 0) == 2
	cursor := a.screen.Cursor()
	return erasesScreen && cursor.X == 0 && cursor.Y == 0
}

// Drew reads the screen after a batch of output.
func (a *Agent) Drew() {
	s := &a.sight
	if a.screen.Modes().On(screen.Synchronized) {
		if s.frameOpenedAt.IsZero() {
			s.frameOpenedAt = a.clock.Now()
		}
		return
	}

	if s.output == freshOutput {
		s.redrawExpectedAt = time.Time{}
	}
	if s.output != noOutput {
		s.output = noOutput
		s.frameOpenedAt = time.Time{}
		s.frames++
		a.readFrame()
	}
	a.readState()
}

func (a *Agent) readFrame() {
	a.delivery.noteFrame(a.clock.Now())
	if !a.profile.Known() {
		return
	}
	a.chooseVariant()
	editor := a.withoutHint(a.profile.ReadEditor(a.screen))
	a.sight.update(editor, a.clock.Now())
	if editor.Showing && !a.mayBeTranscript() {
		a.readJobs()
	}
}

// chooseVariant follows the screen until the editor has been there for a moment. Half of a
// frame can look like another variant.
func (a *Agent) chooseVariant() {
	chosen := a.sight.everEmpty() && a.clock.ElapsedOrWake(a.sight.firstEmptyAt, firstWait)
	if chosen || len(a.usual.Variants) == 0 {
		return
	}
	fitting, ok := a.usual.ForScreen(a.screen)
	if ok {
		a.profile = fitting
	}
}

func (s *sight) update(editor profile.Editor, now time.Time) {
	if editor.Showing != s.editor.Showing || s.since.IsZero() {
		s.since = now
	}
	if !s.editor.Empty() {
		s.emptySince = now
	}
	if !editor.Same(s.editor) {
		s.changedAt = now
	}
	if editor.Showing && !s.everShown() {
		s.firstShownAt = now
	}
	if editor.Empty() && !s.everEmpty() {
		s.firstEmptyAt = now
	}
	s.editor = editor
}

// withoutHint leaves out text after the caret that nobody typed: the usage of a slash
// command, or a suggestion of the agent's own. Not every agent gives those a style.
func (a *Agent) withoutHint(editor profile.Editor) profile.Editor {
	if editor.Lines == nil {
		return editor
	}
	editor.Lines = a.withoutUsage(editor)

	text := editor.Text()
	switch {
	case !editor.AtStart || a.delivery.accountsFor(editor):
		a.sight.lastDraft = text
	case a.isSuggestion(text):
		a.sight.lastHint = text
		editor.Lines = nil
	}
	return editor
}

// withoutUsage returns the editor's lines up to the end of the slash command in them.
func (a *Agent) withoutUsage(editor profile.Editor) []string {
	command := profile.SlashWord(editor.Lines[0])
	caretShows := !editor.AtStart && editor.BeforeCaret != nil
	switch {
	case command == "":
		return editor.Lines
	case caretShows && (a.Delivering() || a.typing.caretAtEnd()):
		return editor.BeforeCaret
	case a.Delivering() && command == strings.TrimSpace(a.delivery.sent):
		return append([]string{command}, editor.Lines[1:]...)
	default:
		return editor.Lines
	}
}

func (a *Agent) isSuggestion(text string) bool {
	switch text {
	case a.sight.lastDraft:
		return false
	case a.sight.lastHint:
		return true
	default:
		return a.typing.nothingTyped() && !a.Delivering()
	}
}

// redrawing reports whether the screen is about to change.
func (a *Agent) redrawing() bool {
	s := &a.sight
	if !a.clock.ElapsedOrWake(s.redrawExpectedAt, redrawWait) || !a.clock.ElapsedOrWake(s.frameOpenedAt, frameWait) {
		return true
	}
	if s.editor.Showing {
		return a.mayBeTranscript() && !a.clock.ElapsedOrWake(s.changedAt, halfFrameWait)
	}
	if s.since.IsZero() {
		return false
	}
	if !a.records.blocked() && !a.clock.ElapsedOrWake(s.turnEndedAt, halfFrameWait) {
		return true
	}
	clearedByResize := !s.since.Before(s.resizedAt) && !a.records.blocked()
	if clearedByResize && !a.clock.ElapsedOrWake(s.resizedAt, resizeWait) {
		return true
	}
	return !a.clock.ElapsedOrWake(s.since, absenceWait)
}

// mayBeTranscript reports whether what looks like a draft may be the transcript, in half a
// frame. Nobody is known to have typed it, and it has no caret, is this turn's own prompt, or
// has come with the turn's end.
func (a *Agent) mayBeTranscript() bool {
	editor := a.sight.editor
	if editor.Empty() || a.delivery.accountsFor(editor) || a.mirrorsDraft() {
		return false
	}
	switch {
	case editor.WithoutCaret:
		return true
	case a.turn.phase == submitted: // the prompt has yet to leave the editor
		return false
	case a.turn.phase == betweenTurns:
		endedAt := a.sight.turnEndedAt
		cameByItself := !a.sight.changedAt.Before(endedAt) && a.typing.lastKey.at.Before(endedAt)
		return cameByItself && !a.clock.ElapsedOrWake(endedAt, halfFrameWait)
	default:
		return editor.ShowsPartOf(a.turn.prompt)
	}
}

func (a *Agent) view() profile.View {
	return profile.View{Screen: a.screen, Editor: a.sight.editor, Tasks: a.records.tasks, Last: a.watch.state}
}

// Unrecognised reports whether the profile does not fit the screen. Either there is no
// editor and nothing that looks like a menu, or the editor has a draft that nobody wrote.
func (a *Agent) Unrecognised() bool {
	switch a.Editor() {
	case queue.Absent:
		return !a.records.blocked() && !a.profile.ShowsMenu(a.view())
	case queue.Draft:
		return !a.sight.everEmpty() && a.typing.lastKey.at.IsZero()
	default:
		return false
	}
}
