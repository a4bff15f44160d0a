package shell

import (
	"strings"
	"time"

	"lineup/intercept/keys"
)

// A command gets the keyboard only on evidence that it is reading. This file follows that
// evidence through a command's run, and decides when to inspect its terminal for more.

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
	// A command that has been given a key may take this long to read the next. The next
	// key waits for it.
	readOnWait = 400 * time.Millisecond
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
	// Secret reads a password.
	Secret
	// MaybeSecret reads a line that could be a password, and could be an ordinary answer.
	MaybeSecret
	// Keys reads each key as it comes, as a pager or an editor does.
	Keys
)

// Sensitive reports whether the answer may be a password.
func (k QuestionKind) Sensitive() bool { return k == Secret || k == MaybeSecret }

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
	// showedPrompt tells a question from a command that has only turned the echo off.
	showedPrompt bool

	checkedAt time.Time // of the last inspection that was weighed
	silentAt  time.Time // of the last one that found no question
	noticedAt time.Time // of the first one that found this question
	wantedBy  time.Time // a key waits for an inspection that is no older than this

	keyAt      time.Time    // when the user last typed to a question
	keyKind    QuestionKind // of that question
	prompt     string       // its line, without their typing
	answeredAt time.Time    // when they last finished an answer
}

type questionPhase uint8

const (
	silent    questionPhase = iota
	noticed                 // one inspection has found it
	confirmed               // it has lasted
	answering               // the user is part-way through a line
)

func (q *question) confirmed() bool { return q.phase == confirmed || q.phase == answering }

func (q *question) becomeSilent(at time.Time) {
	q.kind = NoQuestion
	q.phase = silent
	q.silentAt = at
}

// noteAnswer notes a key that goes to the command. After the end of a line, whether the
// command wants more has to be found out afresh.
func (s *Shell) noteAnswer(k keys.Key) {
	q := &s.question
	now := s.clock.Now()
	if q.confirmed() {
		q.prompt = s.prompt()
		q.phase = answering
		q.keyAt = now
		q.keyKind = q.kind
	}
	if q.kind != Keys && endsAnswer(k) {
		q.becomeSilent(now)
		q.answeredAt = now
		q.checkedAt = now
	}
}

func endsAnswer(k keys.Key) bool {
	pastesWholeLines := k.Kind == keys.Paste && strings.TrimRight(k.Text, "\r\n") != k.Text
	return endsLine(k.Chord) || k.Chord == "ctrl+d" || pastesWholeLines
}

// LapsedAt returns when a command last stopped waiting for a password without having got one.
func (s *Shell) LapsedAt() time.Time { return s.lapsedAt }

// noteLapse is called when a question ends other than by its answer.
func (s *Shell) noteLapse() {
	if q := &s.question; q.kind == Secret && q.confirmed() && q.showedPrompt {
		s.lapsedAt = s.clock.Now()
	}
}

// Question returns the running command's claim on the keyboard.
func (s *Shell) Question() Question {
	q := &s.question
	if !q.confirmed() {
		return Question{}
	}
	return Question{Kind: q.kind, Since: q.since, Open: s.clock.ElapsedOrWake(q.since, 0)}
}

// CheckFor brings Question up to date for a key that was typed at t, and reports whether
// that is done. If it is not, it soon will be.
func (s *Shell) CheckFor(t time.Time) (done bool) {
	q := &s.question
	if !s.TakesKeys() || (q.confirmed() && s.pane.Screen.Alternate()) {
		return true
	}
	justAnswered := !s.clock.ElapsedOrWake(q.answeredAt, 2*settleWait)
	if q.checkedAt.Before(t) || justAnswered {
		q.wantedBy = t
		s.inspectIfDue()
	}
	if justAnswered || q.checkedAt.Before(t) || s.pane.Inspecting() {
		return false
	}
	return q.phase != noticed && !s.mayReadOn() && !s.aboutToAsk(t)
}

// mayReadOn reports whether the command may only be busy with the last key that it was given.
func (s *Shell) mayReadOn() bool {
	q := &s.question
	return q.phase == silent && !s.clock.ElapsedOrWake(q.keyAt, readOnWait)
}

// aboutToAsk reports whether the screen's last line, if it stays, will count as a question that
// a key typed at t could answer.
func (s *Shell) aboutToAsk(t time.Time) bool {
	q := &s.question
	if q.phase != silent || !s.cannotTell() || s.quiet() {
		return false
	}
	wasOnScreen := !t.Before(s.pane.OutputAt())
	inDialogue := !s.clock.ElapsedOrWake(q.keyAt, dialoguePause)
	return (wasOnScreen || inDialogue) && s.showsNewQuestion()
}

func (s *Shell) watchForQuestion() {
	if !s.TakesKeys() {
		s.noteLapse()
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
		return s.clock.ElapsedOrWake(q.noticedAt, confirmWait)
	case s.mayReadOn():
		return s.clock.ElapsedOrWake(q.checkedAt, settleWait)
	case s.clock.ElapsedOrWake(q.checkedAt, inspectionInterval) && q.checkedAt.Before(s.clock.Now()):
		return true
	}
	for _, wait := range []time.Duration{settleWait, quietWait} {
		if q.checkedAt.Before(changedAt.Add(wait)) && s.clock.ElapsedOrWake(changedAt, wait) {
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
	anotherQuestion := q.confirmed() && (kind == Secret) != (q.kind == Secret)
	if kind == NoQuestion || anotherQuestion {
		s.noteLapse()
		q.becomeSilent(at)
	}
	q.kind = kind
	switch {
	case kind == NoQuestion:
		if s.mayReadOn() {
			s.clock.WakeIn(settleWait)
		}
	case q.phase == silent:
		q.phase = noticed
		q.noticedAt = at
		s.clock.WakeIn(confirmWait)
	case q.phase == noticed && at.Sub(q.noticedAt) >= confirmWait:
		q.phase = confirmed
		q.since = s.answerableFrom()
	}
	q.showedPrompt = q.confirmed() && (q.showedPrompt || endsAsQuestion(s.prompt()))
}

// answerableFrom returns the earliest time at which a key can be meant for a question that
// has just been confirmed.
func (s *Shell) answerableFrom() time.Time {
	q := &s.question
	appearedAt := q.noticedAt
	if s.cannotTell() {
		appearedAt = s.pane.OutputAt()
	}
	switch {
	case s.readsOn():
		return q.since
	case s.inDialogue():
		return later(q.keyAt.Add(time.Nanosecond), earlier(s.pane.OutputAt(), q.noticedAt))
	case s.couldTakeSentence():
		return appearedAt.Add(reactionTime)
	case s.cannotTell():
		return appearedAt
	}
	return q.silentAt
}

// inDialogue reports whether the user expects the question, having just answered its like.
func (s *Shell) inDialogue() bool {
	q := &s.question
	afterPassword := q.keyKind == Secret && q.kind != Secret
	return !q.keyAt.IsZero() && q.noticedAt.Sub(q.keyAt) < dialoguePause && !afterPassword
}

// readsOn reports whether the command only wants more of the same, as cat or a REPL does.
// Lines can be typed ahead to those.
func (s *Shell) readsOn() bool {
	q := &s.question
	prompt := s.cursorLine()
	switch {
	case !s.inDialogue() || q.kind != q.keyKind:
		return false
	case q.kind == Keys:
		return !offersChoice(prompt)
	}
	return prompt == "" || replPrompt.MatchString(prompt)
}

// couldTakeSentence reports whether the start of a sentence could be taken for an answer.
func (s *Shell) couldTakeSentence() bool {
	switch s.question.kind {
	case Line, MaybeSecret:
		return s.job == nil || s.job.hasPrinted() // cat > file asks nothing
	case Keys:
		return !s.pane.Screen.Alternate() && offersChoice(s.cursorLine())
	default:
		return false
	}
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
