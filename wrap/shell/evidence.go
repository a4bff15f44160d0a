package shell

import (
	"strings"

	"lineup/internal/lib/program"
	"lineup/shellhooks"
	"lineup/wrap/screen"
)

// This file says what one inspection of a command's terminal, and its screen, are evidence of.

// applicationCursorKeys is the mode that a pager sets, even one that stays on the main screen.
const applicationCursorKeys screen.Mode = 1

func (s *Shell) evidence() QuestionKind {
	terminal := s.pane.Inspection()
	prompt := s.prompt()
	startingUp := s.runner.Stage() == shellhooks.Starting && !s.pane.Booting() && !s.clock.ElapsedOrWake(s.startedAt, startGrace)
	switch {
	case terminal.Hidden && !terminal.Raw:
		return Secret
	case startingUp && !s.cannotTell():
		return NoQuestion
	case s.pane.Screen.Alternate():
		return Keys
	case terminal.Relayed:
		return s.evidenceOfScreen(prompt)
	case terminal.Raw && namesSecret(prompt):
		return kindByWording(prompt)
	case terminal.Raw:
		return Keys
	case terminal.Reading == program.IsReading:
		return kindWithEcho(prompt)
	case terminal.Reading == program.NotReading:
		return NoQuestion
	}
	return s.evidenceOfScreen(prompt)
}

// kindWithEcho returns the kind of a question whose answer is known to show as it is typed.
func kindWithEcho(prompt string) QuestionKind {
	if namesSecret(prompt) && !offersChoice(prompt) {
		return MaybeSecret
	}
	return Line
}

// evidenceOfScreen is for where the system cannot tell, as on macOS, under sudo or on another machine.
func (s *Shell) evidenceOfScreen(prompt string) QuestionKind {
	q := &s.question
	switch {
	case s.setUpForKeys() && !namesSecret(prompt):
		return Keys
	case q.phase == answering && prompt != "" && prompt == q.prompt:
		return q.kind
	case !s.showsNewQuestion() || !s.quiet():
		return NoQuestion
	case s.seesEcho():
		return kindWithEcho(prompt)
	}
	return kindByWording(prompt)
}

// seesEcho reports whether an inspection would show that the command had turned the echo off.
func (s *Shell) seesEcho() bool { return s.panes.Link() == nil && !s.pane.Inspection().Relayed }

// setUpForKeys reports whether the command has set a mode that only a line editor or a pager needs.
func (s *Shell) setUpForKeys() bool {
	modes := s.pane.Screen.Modes()
	setCursorKeys := s.job != nil && !s.job.foundCursorKeys && modes.On(applicationCursorKeys)
	isPager := setCursorKeys && s.cursorLine() != ""
	return s.runner.Stage() == shellhooks.Running && (modes.On(screen.BracketedPaste) || isPager)
}

func (s *Shell) cannotTell() bool {
	terminal := s.pane.Inspection()
	modeSaysNothing := terminal.Relayed || (!terminal.Raw && !terminal.Hidden)
	return modeSaysNothing && terminal.Reading == program.ReadingUnknown
}

func (s *Shell) quiet() bool { return s.clock.ElapsedOrWake(s.pane.OutputAt(), quietWait) }

// showsNewQuestion reports whether the screen ends in a question that has had no answer.
func (s *Shell) showsNewQuestion() bool {
	q := &s.question
	if s.pane.OutputAt().Before(q.answeredAt) {
		return false
	}
	line := s.cursorLine()
	replGoesOn := replPrompt.MatchString(q.prompt) && replPrompt.MatchString(line)
	isSudosShell := s.pane.Inspection().Relayed && shellPrompt.MatchString(line)
	return endsAsQuestion(line) || replGoesOn || isSudosShell
}

// ShowsPasswordPrompt reports whether a command's last line reads as one, however briefly it has.
func (s *Shell) ShowsPasswordPrompt() bool { return s.TakesKeys() && namesSecret(s.prompt()) }

// prompt returns the unfinished line, less the echo of what the user is typing there.
func (s *Shell) prompt() string {
	q := &s.question
	line := s.cursorLine()
	if q.phase == answering && strings.HasPrefix(line, q.prompt) {
		return q.prompt
	}
	return line
}

// cursorLine returns the unfinished line before the cursor.
func (s *Shell) cursorLine() string {
	shadow := s.pane.Screen
	cursor := shadow.Cursor()
	line := shadow.Span(cursor.Y, 0, cursor.X)
	for y := cursor.Y - 1; y >= 0 && shadow.Wrapped(y); y-- {
		line = shadow.Text(y) + line
	}
	return line
}
