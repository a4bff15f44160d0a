package api

import (
	"time"

	"lineup/queue"
	"lineup/queue/limit"
	"lineup/queue/reason"
	"lineup/queue/row"
)

// A Snapshot is all that can be seen of a conversation. The panel draws it, and the
// subcommands are told a part of it. It has reason codes and no wording.
type Snapshot struct {
	Overview
	// Rows are the waiting rows, less a head that is offered.
	Rows []row.Row
	// Review is the first thing that waits for the user's yes or no, or nil.
	Review *Review
}

// An Overview is a Snapshot without its lists, so that two can be compared.
type Overview struct {
	queue.View

	ID ID
	// Agent is the agent's name. It is empty for a wrapped shell's own queue.
	Agent string
	// ShellName is what to call the shell, and Link the other machine, if there is one.
	ShellName, Link string
	// Dir is where the conversation was started, after its machine's name if that is another.
	Dir string
	Place

	// Reason is what the conversation waits for.
	Reason reason.Code
	// NeedsAnswer is set if nothing will move until the user answers something.
	NeedsAnswer bool
	Progress    Progress

	// Tasks counts what the agent says that it runs in the background.
	Tasks int
	// AgentBlank is set while the agent is starting and has drawn nothing.
	AgentBlank bool
	// ImagesAsPaths is set for an agent that takes no attachments.
	ImagesAsPaths bool
	Job           ShellJob
	// SecretRisk is set while what the user types may be a password.
	SecretRisk bool

	// OfferedAt is when the head was offered, CountdownEnds when the countdown after a
	// Ctrl-C ends, and ResumeAt when the queue is to go on.
	OfferedAt, CountdownEnds, ResumeAt time.Time

	// Limit is what the queue waits out until ResumeAt, if that was not the user's choice.
	Limit limit.Cause

	// Approvals counts the requests of agents, and Unconfirmed the lines that may be
	// passwords, that wait for the user.
	Approvals, Unconfirmed int
	// Unsaved is set while the queue would not survive a crash.
	Unsaved bool
}

// Progress says what a conversation has been doing, in the long view.
type Progress uint8

const (
	// Fresh has not run anything yet.
	Fresh Progress = iota
	// Attended has run only what the user sent at once.
	Attended
	// Draining is working through rows that waited their turn.
	Draining
	// Halted is paused or held, with nothing under way.
	Halted
)

// A ShellJob is the command of lineup's that the conversation's shell is running.
type ShellJob struct {
	Running bool
	Text    string
	// For is the name of the conversation that it belongs to, if that is another.
	For   string
	Since time.Time
	// Trouble is why the shell cannot reach its prompt, if that is known.
	Trouble string
}

// A Review is something that waits for the user's yes or no.
type Review struct {
	// Request is what an agent's tool has asked for. It has no Op if this is a line that
	// may be a password.
	Request Request
	// Rows are that line, or the rows that the request adds or changes.
	Rows []row.Row
}

// MaybeSecret reports whether the review is of a line that may be a password.
func (r *Review) MaybeSecret() bool { return r.Request.Op == "" }

// A Notice is news for the user that is not a state.
type Notice struct {
	Kind NoticeKind
	// Text, Number and Err are the details that its kind needs.
	Text   string
	Number int
	Err    error
}

// A NoticeKind says what a Notice is about.
type NoticeKind uint8

const (
	// Problem is an error that explains itself, in Err.
	Problem NoticeKind = iota
	// NotSaving has the cause in Err.
	NotSaving
	// DiskHangs says that the store has stopped answering.
	DiskHangs
	// SavingAgain ends either of those.
	SavingAgain
	// LeftOver counts in Number the rows that can be restored. With none, it is a draft.
	LeftOver
	// MuchLeftOver is LeftOver for a queue whose rows have not been counted.
	MuchLeftOver
	// Shelved counts in Number the rows that have left the queue.
	Shelved
	// Restored follows a restore.
	Restored
	// ShellDeaf says that the shell did not take a command.
	ShellDeaf
	// ShellDied has the exit status in Number.
	ShellDied
	// ShellDiedEarly is ShellDied before the first prompt.
	ShellDiedEarly
	// KeysUnread says that a command left keys unread. Text has them, if they were echoed.
	KeysUnread
)
