package prompt

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"lineup/intercept/keymap"
	"lineup/internal/lib/glyph"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/images"
	"lineup/queue/limit"
	"lineup/queue/outcome"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// This file puts what a conversation waits for into words, and names the key that ends the wait.

// Describe says what a conversation is doing, or what it waits for. For a queue that has
// stopped, it holds no row's text.
func Describe(s *api.Snapshot) string {
	name := Name(s)
	switch s.Reason {
	case reason.Connecting:
		return "connecting to " + s.Link
	case reason.Starting:
		return name + " starting"
	case reason.Working:
		return name + " working" + only(s.Tasks > 0, ", with background work")
	case reason.Compacting:
		return name + " compacting"
	case reason.Background:
		return name + " has background work running"
	case reason.Sending:
		return "sending to " + name
	case reason.Redrawing, reason.FindingDirectory, reason.ReadingPlan:
		return "starting the next row"
	case reason.Snapshot:
		return "taking a snapshot of the work tree"
	case reason.Command, reason.ShellBusy:
		return describeShell(s)
	case reason.OtherAgent:
		return "waiting for " + s.Handoff.Row.To
	case reason.Countdown:
		return "interrupted: continuing in a moment"
	case reason.Scheduled:
		if s.Limit != limit.Unknown {
			return fmt.Sprintf("%s: trying again at %s", s.Limit, clockTime(s.ResumeAt, s.Unfinished.SentAt))
		}
		return "resuming at " + s.ResumeAt.Format(time.TimeOnly)
	case reason.Editing:
		return "waiting for your edit"
	case reason.Dialog:
		return name + " needs your answer"
	case reason.Menu:
		return name + "'s editor is not showing"
	case reason.Draft:
		return name + "'s editor has unsent text"
	case reason.NoSignal:
		return "cannot tell if " + name + " is ready"
	case reason.Unrecognised:
		return "cannot read " + name + "'s screen"
	case reason.Unresponsive:
		return "waiting for " + name + " to read what was sent"
	case reason.Question:
		return "the command is waiting for input"
	case reason.Approval:
		return "an agent wants to change the queue"
	case reason.OwnLine:
		return "the shell's prompt has a half-typed line"
	case reason.ShellStarting:
		return s.ShellName + " has not reached its prompt" + only(s.Job.Trouble != "", ": "+s.Job.Trouble)
	case reason.ShellReplaced:
		return "exec replaced the shell"
	case reason.Idle:
		return describeIdle(s)
	default:
		return describeStop(s)
	}
}

// clockTime names a time, with its day if that is a day or more after since.
func clockTime(t, since time.Time) string {
	if !since.IsZero() && t.Sub(since) >= 24*time.Hour {
		return t.Format("Mon 2 Jan 15:04")
	}
	return t.Format(time.TimeOnly)
}

// Name returns what to call a conversation.
func Name(s *api.Snapshot) string {
	if s.Agent == "" {
		return "shell"
	}
	return s.Agent
}

func describeIdle(s *api.Snapshot) string {
	switch {
	case s.Seen.Agent == queue.Silent:
		return Name(s)
	case s.TurnUnfinished():
		return Name(s) + " idle, last turn did not finish"
	}
	return Name(s) + " idle"
}

func describeShell(s *api.Snapshot) string {
	switch {
	case s.Job.For != "":
		return fmt.Sprintf("running for %s: %s", s.Job.For, startOfCommand(s.Job.Text))
	case s.Job.Running && s.Command.Row.IsTask() && !ownWords(s.Command.Row):
		return "running git"
	case s.Job.Running:
		return "running " + startOfCommand(s.Job.Text)
	case s.Reason == reason.Command:
		return "starting the next row"
	}
	return "the shell is in use"
}

// ownWords reports whether a task's step is a command that the user wrote.
func ownWords(step row.Row) bool { return step.Role() == row.Working || step.Role() == row.Checking }

func describeStop(s *api.Snapshot) string {
	switch s.Reason {
	case reason.TurnFailed:
		return "paused: " + Name(s) + "'s turn failed"
	case reason.TurnCancelled:
		return "paused: the turn was cancelled or denied"
	case reason.TurnUnclear:
		return "paused: cannot tell how the turn ended"
	case reason.TimedOut:
		return "paused: the turn timed out"
	case reason.Asked:
		return "paused: " + Name(s) + " asked you a question"
	case reason.NoReply:
		return "paused: there is no reply to fill in for " + row.ReplyMark
	case reason.NoSequence:
		return "paused: the named plan could not be read"
	case reason.NotDelivered:
		return "paused: " + Name(s) + " did not accept the prompt"
	case reason.CommandStopped:
		return "paused: the command is suspended (!fg continues it)"
	case reason.CommandNotRun:
		return "paused: the shell did not run the command"
	case reason.CommandFailed:
		return "paused: a command in the plan failed"
	case reason.NotParsed:
		return "paused: " + s.ShellName + " could not parse the command"
	case reason.CDFailed:
		return "paused: cd failed"
	case reason.GateFailed:
		return "paused: the gate failed"
	case reason.OtherAgentFailed:
		return "paused: " + cmp.Or(s.Results.Last.Row.To, "the other agent") + " did not finish its turn"
	case reason.ShellExited:
		return "paused: the shell exited"
	case reason.DirectoryMoved:
		return fmt.Sprintf("paused: %s works in %s, but commands would run in %s", Name(s), s.AgentDir, s.ShellDir)
	case reason.DirectoryGone:
		return fmt.Sprintf("paused: %s cannot be entered, so commands would run in %s", s.ShellDir, cmp.Or(s.AgentDir, "the shell's directory"))
	case reason.DirectoryUnknown:
		return fmt.Sprintf("paused: cannot tell where %s works; commands would run in %s", Name(s), s.ShellDir)
	case reason.Restored:
		return "paused: the queue was restored"
	case reason.MaybeSent:
		return "paused: the first row may have been sent already"
	case reason.NoOutput:
		return "paused: no command has run to fill in " + row.OutputMark
	case reason.Stranded:
		return fmt.Sprintf("paused: the first task was loaded for another directory than %s; delete it, and load the plan again", s.AgentDir)
	case reason.LinkLost:
		return "paused: the connection was lost"
	default:
		return "paused"
	}
}

// A status is what the header says beside the count.
type status struct {
	text string
	// key says how the user can move things on, if they need to.
	key  string
	look style
}

// status starts with the task that is under way, unless that is among the rows. The task's
// title is left out when the status names a key, because the cause of the wait matters more.
func (p *Panel) status() status {
	s := p.snapshot()
	status := p.activity()
	current := s.Task()
	if !current.IsTask() || current.Task.Number == 0 || current.ID == s.Head.ID {
		return status
	}
	status.text = current.Task.Label() + ": " + status.text
	if status.key == "" && current.Task.Title != "" {
		status.text = `"` + p.excerpt(current.Task.Title) + `", ` + status.text
	}
	return status
}

// excerpt returns as much of the start of a text as the status has room for.
func (p *Panel) excerpt(text string) string {
	const width = 24
	firstLine, _, _ := strings.Cut(text, "\n")
	start := images.Labelled(fmt.Sprintf("%.200s", firstLine))
	ellipsis := cmp.Or(only(p.theme.ASCII, "~"), "…")
	return glyph.Cut(start, width, ellipsis)
}

func (p *Panel) activity() status {
	s := p.snapshot()
	blockOnScreen := p.scene.Showing != TheAgent
	last := s.Results.Last
	switch {
	case p.scene.Keyboard == WithEditor:
		return status{"in your editor", "save and quit to return", faint}
	case p.scene.Keyboard == WithCommand && s.Reason == reason.Connecting:
		return status{Describe(s), "it has the keyboard", warning}
	case s.Reason == reason.ShellStarting, s.Reason == reason.ShellReplaced:
	case p.scene.Keyboard == WithCommand:
		return status{"the command has the keyboard", p.hint(keymap.Open, "queue"), warning}
	case s.NeedsAnswer:
	case s.Job.Running && (blockOnScreen || s.Reason == reason.Command):
		return status{describeShell(s) + p.elapsed(s.Job.Since), "", plain}
	case p.queuedTurnRuns():
		return status{Describe(s) + p.describeTurn(), p.wayOut(), p.statusLook()}
	case s.Reason == reason.Countdown:
		seconds := max(1, int(s.CountdownEnds.Sub(p.notices.second).Seconds()+0.9))
		return status{fmt.Sprintf("interrupted: continuing in %d", min(seconds, 3)), "Ctrl-C or Esc pauses", warning}
	case s.Reason == reason.Idle && p.scene.Showing == ABlock && last.Row.Kind == row.Command:
		return endOfBlock(last)
	case s.Reason == reason.Idle && last.Changes.Files > 0:
		return status{Describe(s) + " · last row: " + last.Changes.String(), "", p.statusLook()}
	}
	return status{Describe(s), p.wayOut(), p.statusLook()}
}

func endOfBlock(last outcome.Result) status {
	switch {
	case last.Status > 0:
		return status{fmt.Sprintf("command ended with status %d", last.Status), "", red}
	case last.IsFailure():
		return status{"command " + howItFailed(last), "", red}
	}
	return status{"command ended" + only(last.Changes.Files > 0, ": "+last.Changes.String()), "", green}
}

// queuedTurnRuns reports whether the agent works on a row that waited its turn. The user
// may not have seen it go.
func (p *Panel) queuedTurnRuns() bool {
	s := p.snapshot()
	return s.Reason == reason.Working && s.Turn.Phase == queue.Running && s.Turn.Row.Pace == row.InTurn
}

// describeTurn names the row that the agent works on. A task has its label already.
func (p *Panel) describeTurn() string {
	turn := p.snapshot().Turn
	if turn.Row.IsTask() {
		return p.elapsed(turn.SentAt)
	}
	return ": " + p.excerpt(turn.Row.Text) + p.elapsed(turn.SentAt)
}

// elapsed says for how long something has run, once that is worth saying.
func (p *Panel) elapsed(since time.Time) string {
	took := p.notices.second.Sub(since).Truncate(time.Second)
	return only(took >= time.Second, " ("+took.String()+")")
}

func (p *Panel) statusLook() style {
	s := p.snapshot()
	usersOwnDialog := s.Reason == reason.Dialog && s.Waiting == 0 && !p.IsOpen()
	switch {
	case s.Reason.Stops(), s.NeedsAnswer && !usersOwnDialog:
		return warning
	case s.Waiting > 0:
		return plain
	}
	return faint
}

// wayOut names the keys that end the present wait.
func (p *Panel) wayOut() string {
	s := p.snapshot()
	switch s.Reason {
	case reason.Starting:
		return only(s.Waiting > 0 && !s.AgentBlank, "answer any question that it shows")
	case reason.Connecting:
		return only(s.NeedsAnswer, p.hint(keymap.Switch, "to answer"))
	case reason.Working:
		return only(s.Tasks > 0, p.goOnKeys("stops waiting"))
	case reason.Background:
		return p.goOnKeys("stops waiting")
	case reason.OtherAgent:
		return p.hint(keymap.Switch, "shows it")
	case reason.Scheduled:
		return p.goOnKeys("resumes now")
	case reason.Dialog:
		return only(p.IsOpen(), "Esc to answer")
	case reason.Menu:
		return "close its menu to continue"
	case reason.Draft:
		return "queue it with Enter, or clear it"
	case reason.NoSignal:
		return p.goOnKeys("sends the next row")
	case reason.Unrecognised:
		return "return to its editor, or run lineup doctor " + glyph.Inert(Name(s))
	case reason.Unresponsive:
		return "if it is not stuck, type in its editor"
	case reason.Question:
		return p.hint(keymap.Switch, "to answer")
	case reason.Approval:
		return p.rowKeys(keymap.Review) + " to review"
	case reason.OwnLine:
		return "finish or clear it"
	case reason.ShellStarting:
		return cmp.Or(only(p.scene.Showing != TheAgent, "Ctrl-C gives up"), p.hint(keymap.Switch, "shows it"))
	case reason.ShellReplaced:
		return "exit the new shell to continue"
	default:
		return p.wayOutOfStop()
	}
}

func (p *Panel) wayOutOfStop() string {
	switch s := p.snapshot(); {
	case !s.Reason.Stops():
		return ""
	case s.Reason.IsFailure() && p.focus() == closed:
		return only(s.CanRetry, p.rowKeys(keymap.Retry)+" retry · ") + p.goOnKeys("skip")
	case s.Reason.IsFailure():
		return p.goOnKeys("skip")
	case s.Reason == reason.MaybeSent:
		return p.maybeSentKeys()
	case s.Reason == reason.NoOutput:
		return "run one, or edit the row"
	case s.Reason == reason.Asked:
		return "answer it, or " + p.goOnKeys("resumes")
	case s.Reason == reason.NoSequence, s.Reason == reason.NoReply:
		return "edit or delete the row"
	case s.Reason == reason.Stranded:
		return "delete the row"
	case s.Reason == reason.LinkLost:
		return "Ctrl-C quits and keeps the rows"
	case s.Reason.BlamesHead() && s.HeadFailed:
		return p.goOnKeys("runs it again")
	}
	return p.goOnKeys("resumes")
}

func (p *Panel) maybeSentKeys() string {
	return fmt.Sprintf("select it; %s sends it, %s deletes it", p.keymap.Label(keymap.Send), p.keymap.Label(keymap.Delete))
}

// goOnKeys names the keys that move a waiting queue on from where the keyboard is.
func (p *Panel) goOnKeys(does string) string {
	s := p.snapshot()
	footerHasKeys := s.Offered || (p.IsOpen() && p.focus() != onInput)
	switch {
	case footerHasKeys, s.Waiting == 0 && !s.Stopped():
		return ""
	case p.IsOpen() && p.Idle():
		return p.hint(keymap.SendNow, does)
	case p.Idle():
		return p.keymap.Label(keymap.Open) + " " + p.hint(keymap.SendNow, does)
	case s.Stopped(): // in the input, that key would send the draft
		return p.rowKeys(keymap.Pause) + " " + does
	}
	return p.rowKeys(keymap.Send) + " " + does
}

// keysTo returns the keys that lead from where the keyboard is to an action of the rows.
func (p *Panel) keysTo(action keymap.Action) []string {
	open := only(!p.HasKeyboard(), p.keymap.Label(keymap.Open))
	up := only(p.focus() != onRows, "Up")
	return []string{open, up, p.keymap.Label(action)}
}

// rowKeys names those keys briefly, for the status.
func (p *Panel) rowKeys(action keymap.Action) string {
	return joinWords(" ", p.keysTo(action)...)
}

// spellRowKeys names those keys in a sentence.
func (p *Panel) spellRowKeys(action keymap.Action) string {
	return joinWords(" then ", p.keysTo(action)...)
}

// hint names an action's key and what it does, if it has a key.
func (p *Panel) hint(action keymap.Action, does string) string {
	label := p.keymap.Label(action)
	return only(label != "", label+" "+does)
}

func startOfCommand(text string) string {
	const width = 40
	return glyph.Cut(glyph.Inert(text), width, "...")
}
