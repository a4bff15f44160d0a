package agent

import (
	"strings"
	"time"

	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
)

const (
	// Each step of a delivery may take deliveryWait, and more for a long prompt.
	deliveryWait = 8 * time.Second
	waitPerByte  = 50 * time.Microsecond
	// maxExtraEnters limits how often Enter is sent again after it became a newline.
	maxExtraEnters = 4
	// A slash command that the agent refuses for now is tried again after firstRetry, and then
	// after twice as long each time. That makes about a minute in all.
	firstRetry = 250 * time.Millisecond
	maxRetries = 8
)

// A delivery types one prompt. Enter is sent only once all of the text shows in the
// editor with no dialog open, because in a dialog Enter would answer it.
type delivery struct {
	row   row.Row
	stage stage
	// step is when the stage began, or the last piece was sent.
	step moment

	// sent is the text that has been written, and unsent the pieces that have not.
	sent      string
	lastPiece profile.Piece
	unsent    []profile.Piece
	// gap is how long all of it must have shown before Enter.
	gap time.Duration

	extraEnters int
	retries     int
	// respondedAt is when the agent first drew after lineup gave up.
	respondedAt time.Time
}

type stage uint8

const (
	notDelivering stage = iota
	pasting             // waiting for the last piece to show
	pausing             // all of it shows, but the editor would take Enter for part of the paste
	pastedBlind         // the user has vouched for an editor that cannot be read
	entered             // waiting for the agent to take it

	// In the rest, the queue has been told that the prompt was not delivered, but a slow
	// or stopped agent may yet read what was sent. See undelivered.go.

	stranded       // text was sent, and no Enter
	unacknowledged // Enter was sent too
	withdrawn      // Enter was sent, and the text was erased when it stayed in the editor
)

// Deliver starts to type a prompt, in which these paths are images. An event from Advance
// says how that ended.
func (a *Agent) Deliver(prompt row.Row, images ...string) {
	next := pasting
	if a.Editor() == queue.Unreadable {
		next = pastedBlind
	}
	input := a.profile.Input
	a.delivery = delivery{row: prompt, unsent: input.PiecesWith(prompt.Text, images, a.screen), gap: input.PasteGap}
	if len(images) > 0 {
		a.delivery.gap = max(input.PasteGap, input.ImageGap)
	}
	a.sendPiece()
	a.enterStage(next)
}

// Delivering reports whether the agent's editor is lineup's for the moment.
func (a *Agent) Delivering() bool {
	return a.delivery.beforeEnter() || a.Entered()
}

// Entered reports whether the prompt in flight may have been submitted.
func (a *Agent) Entered() bool {
	return a.delivery.stage == entered
}

func (d *delivery) beforeEnter() bool {
	return d.stage == pasting || d.stage == pausing || d.stage == pastedBlind
}

// mayStartTurn reports whether a turn that starts now is this prompt's.
func (d *delivery) mayStartTurn() bool {
	return d.stage == entered || d.stage == unacknowledged || d.stage == withdrawn || d.betweenEnters()
}

// betweenEnters reports whether Enter has seemed to add a line, and is to be sent again. Half
// of a frame can look like that, so the prompt may have been submitted all the same.
func (d *delivery) betweenEnters() bool {
	return d.stage == pausing && d.extraEnters > 0
}

// accountsFor reports whether the editor's text is what lineup has typed.
func (d *delivery) accountsFor(editor profile.Editor) bool {
	return d.stage != notDelivering && editor.ShowsPartOf(d.sent)
}

func (a *Agent) enterStage(next stage) {
	a.delivery.stage = next
	a.delivery.step = a.thisMoment()
}

func (a *Agent) sendPiece() {
	d := &a.delivery
	d.lastPiece = d.unsent[0]
	d.unsent = d.unsent[1:]
	d.sent += d.lastPiece.Text
	a.send(d.lastPiece.Keys)
}

func (a *Agent) sendEnter() {
	a.send(a.profile.Input.SubmitKeys())
	a.becomeEntered()
}

func (a *Agent) becomeEntered() {
	a.enterStage(entered)
	a.noteSubmitted(a.delivery.row.Text)
	a.turn.fromQueue = a.turn.phase == submitted
	if a.turn.fromQueue {
		a.turn.includesJobs = a.delivery.row.HasTimeout()
	}
}

func (a *Agent) advanceDelivery() {
	switch a.delivery.stage {
	case pasting, pausing:
		a.advancePaste()
	case pastedBlind:
		a.sendEnter()
		a.typing.unread = enterPressed
		a.acknowledge()
	case entered:
		a.advanceEntered()
	case stranded, unacknowledged:
		a.advanceUndelivered()
	case notDelivering, withdrawn:
	}
}

func (a *Agent) advancePaste() {
	d := &a.delivery
	if d.betweenEnters() && a.Editor() == queue.Empty {
		a.becomeEntered()
		return
	}
	if !a.showsSent() || a.awaitsPiece() {
		if a.records.blocked() || a.overdue() {
			a.giveUp(stranded)
		}
		return
	}
	if a.overtaken() {
		a.retract()
		return
	}
	if len(d.unsent) > 0 {
		a.sendPiece()
		a.enterStage(pasting)
		return
	}

	if d.stage == pasting {
		a.enterStage(pausing)
	}
	if a.clock.ElapsedOrWake(d.step.at, d.gap) {
		a.sendEnter()
	}
}

// showsSent reports whether the editor holds all that has been sent, and nothing else.
func (a *Agent) showsSent() bool {
	if !a.profile.Known() {
		return profile.Echoes(a.screen, a.delivery.sent)
	}
	editor := a.sight.editor
	// A ! among the lines is the prompt's own, behind something that does not show.
	inShellMode := editor.Shell && !strings.HasPrefix(editor.Text(), "!")
	return a.Editor() == queue.Draft && !inShellMode && editor.ShowsPasted(a.delivery.sent)
}

// awaitsPiece reports whether the editor has yet to show anything of a later piece.
// showsSent cannot tell, because the label of one image could stand for two.
func (a *Agent) awaitsPiece() bool {
	d := &a.delivery
	before := d.step.editor
	return d.stage == pasting && d.lastPiece.HasWords() && before.Lines != nil && a.sight.editor.SameWords(before)
}

// overtaken reports whether the agent has become busy while the prompt was being typed.
func (a *Agent) overtaken() bool {
	waitsItsTurn := a.delivery.row.Pace == row.InTurn
	return a.records.blocked() || (waitsItsTurn && a.turn.phase == running)
}

// retract takes the prompt out of the editor again, so that it can wait in the queue.
func (a *Agent) retract() {
	if !a.profile.Known() {
		a.giveUp(stranded)
		return
	}
	a.eraseSent()
	a.delivery = delivery{}
	a.emit(queue.Undelivered{Retracted: true})
}

func (a *Agent) eraseSent() {
	a.Erase(a.delivery.sent + strings.Repeat("\n", a.delivery.extraEnters))
}

// advanceEntered waits for a turn to start, which acknowledges the prompt.
func (a *Agent) advanceEntered() {
	switch {
	case a.enterBecameNewline():
		a.delivery.extraEnters++
		a.useSecondSubmit()
		a.expectNoTurn()
		a.enterStage(pausing)
		a.advancePaste()
	case a.takenWithoutTurn():
		a.acknowledge()
		if a.turn.phase == submitted {
			a.turn.since = a.clock.Now()
		}
	case a.refusedForNow():
		a.retryCommand()
	case a.rejectedInPlace():
		message := a.rejection()
		a.eraseSent()
		a.acknowledge()
		a.fail(message)
	case a.overdue():
		a.giveUpAfterEnter()
	}
}

// useSecondSubmit changes to the agent's other way to submit, if it has one.
func (a *Agent) useSecondSubmit() {
	input := &a.profile.Input
	if input.SecondSubmit != "" {
		input.Submit = input.SecondSubmit
		input.SecondSubmit = ""
	}
}

// enterBecameNewline reports whether Enter has added a line: the user has bound it so, or
// a busy agent took it for the end of the paste. That Enter is then spent, and cannot land
// in a dialog, so another is safe.
func (a *Agent) enterBecameNewline() bool {
	d := &a.delivery
	hasAnotherTry := a.profile.Input.PasteGap > 0 || a.profile.Input.SecondSubmit != ""
	if !hasAnotherTry || d.extraEnters == maxExtraEnters || !a.showsSent() {
		return false
	}
	return a.editorChangedSince(d.step) && strings.HasSuffix(a.sight.editor.Text(), "\n")
}

// takenWithoutTurn reports whether the text has left the editor, in a case where no
// turn is going to be reported for it.
func (a *Agent) takenWithoutTurn() bool {
	if !a.profile.Known() {
		return false
	}
	isCommand := profile.SlashWord(a.delivery.row.Text) != ""
	switch a.Editor() {
	case queue.Empty:
		return isCommand || a.turn.phase != submitted || a.State() == queue.Silent
	case queue.Absent:
		return isCommand // it has opened a menu
	default:
		return false
	}
}

// refusedForNow reports whether the agent has read Enter, and has said that it is too busy
// for the slash command. That Enter is spent, so another is safe.
func (a *Agent) refusedForNow() bool {
	d := &a.delivery
	isCommand := profile.SlashWord(d.row.Text) != ""
	if !isCommand || d.retries == maxRetries || !a.drewSince(d.step) {
		return false
	}
	return a.showsSent() && a.profile.ShowsNotYet(a.view())
}

func (a *Agent) retryCommand() {
	d := &a.delivery
	if a.clock.ElapsedOrWake(d.step.at, firstRetry<<d.retries) {
		d.retries++
		a.expectNoTurn()
		a.sendEnter()
	}
}

// rejectedInPlace reports whether the agent has rejected a slash command, and left it
// in the editor.
func (a *Agent) rejectedInPlace() bool {
	step := a.delivery.step
	if a.rejection() == "" || !a.drewSince(step) {
		return false
	}
	return a.showsSent() && a.clock.ElapsedOrWake(step.at, commandWait)
}

func (a *Agent) overdue() bool {
	d := &a.delivery
	return a.clock.ElapsedOrWake(d.step.at, deliveryWait+time.Duration(len(d.row.Text))*waitPerByte)
}

func (a *Agent) acknowledge() {
	a.emit(queue.Delivered(a.delivery.row.ID))
	a.delivery = delivery{}
}
