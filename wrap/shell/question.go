package shell

import (
	"regexp"
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/program"
	"lineup/shellhooks"
	"lineup/wrap/screen"
)

// A command gets the keyboard only on evidence that it is reading. This file gathers that
// evidence, from inspections of its terminal and from its screen.

const (
	// An inspection follows this long after output or an answer, when a question is likely.
	settleWait = 20 * time.Millisecond
	// A silent command is inspected this often.
	inspectionInterval = 250 * time.Millisecond
	// The shell changes the terminal's mode too, just after it marks a command's end.
	// Evidence counts once it has lasted this long.
	confirmWait = 30 * time.Millisecond
	// Nobody answers a new question sooner than this. What is typed before then is the
	// start of a sentence.
	reactionTime = 300 * time.Millisecond
	// A question this soon after an answer is expected, and needs no reactionTime.
	dialoguePause = 2 * time.Second
	// Where the system cannot tell, a line that ends as a question must stay this long.
	quietWait = 250 * time.Millisecond
	// A starting shell sets modes and draws prompts of its own. Only one that takes longer
	// than this may be asking something.
	startGrace = 2 * time.Second
)

// A QuestionKind says how a command is reading.
type QuestionKind uint8

const (
	// NoQuestion is a command that is not known to be reading.
	NoQuestion QuestionKind = iota
	// Line reads a line that the user can see.
	Line
	// Secret reads what may be a password.
	Secret
	// Keys reads each key as it comes, as a pager or an editor does.
	Keys
)

// A Question is a command's claim on the keyboard.
type Question struct {
	Kind QuestionKind
	// Since is the earliest time at which a key can have been meant for it.
	Since time.Time
	// Open is set once it has been there long enough to be answered.
	Open bool
}

// question follows the evidence through a command's run.
type question struct {
	kind  QuestionKind
	phase questionPhase
	since time.Time

	checkedAt  time.Time // of the last inspection that was weighed
	silentAt   time.Time // of the last one that found no question
	noticedAt  time.Time // of the first one that found this question
	answeredAt time.Time // when the user last finished an answer
	wantedBy   time.Time // a key waits for an inspection that is no older than this
}

type questionPhase uint8

const (
	silent    questionPhase = iota
	noticed                 // one inspection has found it
	confirmed               // it has lasted
	answering               // the user is part-way through a line
)

func (q *question) confirmed() bool { return q.phase == confirmed || q.phase == answering }

// answeredWith notes a key that goes to the command. After the end of a line, whether the
// command wants more has to be found out afresh.
func (q *question) answeredWith(k keys.Key, now time.Time) {
	switch {
	case q.kind == Keys:
	case k.Chord == "enter" || k.Chord == "ctrl+c" || k.Chord == "ctrl+d":
		*q = question{answeredAt: now, silentAt: now, checkedAt: now, since: q.since}
	case q.confirmed():
		q.phase = answering
	}
}

// Question returns the running command's claim on the keyboard.
func (s *Shell) Question() Question {
	q := &s.question
	if !q.confirmed() {
		return Question{}
	}
	return Question{Kind: q.kind, Since: q.since, Open: s.clock.Over(q.since, 0)}
}

// CheckFor brings Question up to date for a key that was typed at t, and reports whether
// that is done. If it is not, it soon will be.
func (s *Shell) CheckFor(t time.Time) (done bool) {
	q := &s.question
	if !s.TakesKeys() || (q.confirmed() && s.pane.Screen.Alternate()) {
		return true
	}
	justAnswered := !s.clock.Over(q.answeredAt, 2*settleWait)
	if q.checkedAt.Before(t) || justAnswered {
		q.wantedBy = t
		s.inspectIfDue()
	}
	if justAnswered || q.checkedAt.Before(t) || s.pane.Inspecting() {
		return false
	}
	aboutToAsk := q.phase == silent && s.cannotTell() && s.endsAsQuestion() && !s.quiet()
	return q.phase != noticed && !aboutToAsk
}

func (s *Shell) watchForQuestion() {
	if !s.TakesKeys() {
		s.question = question{silentAt: s.clock.Now(), checkedAt: s.clock.Now()}
		return
	}
	s.weighInspection()
	s.inspectIfDue()
}

func (s *Shell) inspectIfDue() {
	if s.pane.Inspecting() || !s.inspectionDue() {
		return
	}
	s.pane.Inspect()
	s.weighInspection() // on another machine, it is answered at once
}

func (s *Shell) inspectionDue() bool {
	q := &s.question
	changedAt := s.pane.OutputAt()
	if q.answeredAt.After(changedAt) {
		changedAt = q.answeredAt
	}
	switch {
	case q.checkedAt.Before(q.wantedBy):
		return true
	case q.phase == noticed:
		return s.clock.Over(q.noticedAt, confirmWait)
	case s.clock.Over(q.checkedAt, inspectionInterval) && q.checkedAt.Before(s.clock.Now()):
		return true
	}
	for _, wait := range []time.Duration{settleWait, quietWait} {
		if q.checkedAt.Before(changedAt.Add(wait)) && s.clock.Over(changedAt, wait) {
			return true
		}
	}
	return false
}

// weighInspection moves the question on, if there has been a new inspection.
func (s *Shell) weighInspection() {
	q := &s.question
	at := s.pane.Inspection().At
	if !at.After(q.checkedAt) {
		return
	}
	q.checkedAt = at
	s.clock.WakeIn(inspectionInterval)
	kind := s.evidence()
	switch {
	case kind == NoQuestion:
		q.kind = NoQuestion
		q.phase = silent
		q.silentAt = at
	case q.phase == silent:
		q.kind = kind
		q.phase = noticed
		q.noticedAt = at
		s.clock.WakeIn(confirmWait)
	case q.phase == noticed && at.Sub(q.noticedAt) >= confirmWait:
		q.kind = kind
		q.phase = confirmed
		q.since = s.answerableFrom()
	default:
		q.kind = kind
	}
}

// answerableFrom returns the earliest time at which a key can be meant for a question that
// has just been confirmed.
func (s *Shell) answerableFrom() time.Time {
	q := &s.question
	inDialogue := !q.answeredAt.IsZero() && q.noticedAt.Sub(q.answeredAt) < dialoguePause
	hasPrompt := s.pane.Screen.Cursor().X > 0
	switch {
	case inDialogue && !hasPrompt: // it reads on, as cat does
		return q.since
	case inDialogue:
		return later(q.answeredAt.Add(time.Nanosecond), earlier(s.pane.OutputAt(), q.noticedAt))
	case q.kind == Line && s.cannotTell():
		return s.pane.OutputAt().Add(reactionTime)
	case q.kind == Line:
		return q.noticedAt.Add(reactionTime)
	case s.cannotTell():
		return s.pane.OutputAt()
	}
	return q.silentAt
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// evidence returns what the last inspection and the screen say.
func (s *Shell) evidence() QuestionKind {
	terminal := s.pane.Inspection()
	line := s.cursorLine()
	startingUp := s.runner.Stage() == shellhooks.Starting && !s.pane.Booting() && !s.clock.Over(s.startedAt, startGrace)
	switch {
	case terminal.Hidden && !terminal.Raw:
		return Secret
	case startingUp && !s.cannotTell():
		return NoQuestion
	case s.pane.Screen.Alternate():
		return Keys
	case terminal.Raw && namesSecret.MatchString(line):
		return Secret
	case terminal.Raw:
		return Keys
	case terminal.Reading == program.IsReading && namesSecret.MatchString(line):
		return Secret
	case terminal.Reading == program.IsReading:
		return Line
	case terminal.Reading == program.NotReading:
		return NoQuestion
	}
	return s.evidenceOfScreen(line)
}

// evidenceOfScreen is for where the system cannot tell, as on macOS or another machine.
func (s *Shell) evidenceOfScreen(line string) QuestionKind {
	lineEditor := s.runner.Stage() == shellhooks.Running && s.pane.Screen.Modes().On(screen.BracketedPaste)
	switch {
	case s.question.phase == answering && line != "": // the echo has changed the line's end
		return s.question.kind
	case lineEditor:
		return Keys
	case !s.endsAsQuestion() || !s.quiet():
		return NoQuestion
	case namesSecret.MatchString(line):
		return Secret
	case s.panes.Link() != nil && !offersChoice.MatchString(line): // its echo cannot be seen from here
		return Secret
	}
	return Line
}

var (
	offersChoice = regexp.MustCompile(`(?i)\?|[\[(][^\])]*\by(es)?\b[^\])]*[\])]|\bpress\b`)
	questionEnd  = regexp.MustCompile(`(?i)([?:：？›❯»]|[\[(][^\])]*[/,|][^\])]*[\])]|\? *[\[(].*[\])]|(^|[^=\-])>+|\bpress (any key|enter|return).*)\s*$`)
	namesSecret  = regexp.MustCompile(`(?i)pass(word|phrase|code)|\b(pin|token|secret|otp)\b|verification code`)
)

func (s *Shell) cannotTell() bool {
	terminal := s.pane.Inspection()
	return terminal.Reading == program.ReadingUnknown && !terminal.Raw && !terminal.Hidden
}

func (s *Shell) quiet() bool { return s.clock.Over(s.pane.OutputAt(), quietWait) }

func (s *Shell) endsAsQuestion() bool { return questionEnd.MatchString(s.cursorLine()) }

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
