// Package outcome is the one record of how rows have ended. The status row, the log,
// the summary at exit and the exit status are all derived from it.
package outcome

import (
	"time"

	"lineup/queue/row"
)

//go:generate go tool stringer -type Kind -linecomment -output kind_string.go

// A Kind is a way for a row to end. Its name is the `outcome` in the log.
type Kind uint8

const (
	// Clean is a turn that the agent finished.
	Clean Kind = iota // clean
	// Local is a slash command that finished without a turn.
	Local // local
	// Unwatched is a prompt for a program that does not say how its turns end.
	Unwatched // sent
	// Failed is a turn that ended in an error.
	Failed // failed
	// Cancelled is a turn that the user cancelled, or in which they denied a permission.
	Cancelled // cancelled
	// Unclear is a turn that ended with no sign of how.
	Unclear // unclear
	// NotDelivered is a prompt that the agent did not take.
	NotDelivered // not delivered
	// TakenBack is a row that is known not to have gone out, and waits its turn again.
	TakenBack // taken back

	// Finished is a command that exited.
	Finished // finished
	// NotParsed is a command of which the shell ran nothing: it has a syntax error, say.
	NotParsed // not parsed
	// Interrupted is a command that the user ended with Ctrl-C.
	Interrupted // interrupted
	// Suspended is a command that the user stopped with Ctrl-Z.
	Suspended // suspended
	// ShellExited is a command that took its shell with it.
	ShellExited // shell exited
	// NeverRan is a command that the shell did not take.
	NeverRan // never ran

	// TimedOut is a turn or a command that was interrupted at its task's timeout.
	TimedOut // timed out
	// CutShort is a row that was under way when its conversation or its link ended.
	CutShort // cut short
	// Asked is a task whose turn ended in a question that the user has not answered.
	Asked // asked
)

// NoStatus stands for an exit status where there is none.
const NoStatus = -1

// A Result is how one row ended.
type Result struct {
	Row  row.Row
	Kind Kind
	// SentAt is when the row went out.
	SentAt time.Time
	// Status is a command's exit status, or NoStatus.
	Status int
	// Message is what the agent said of an error, or the question that it asked.
	Message string
	// Output is the end of what a command printed. A Record does not keep it.
	Output string
	// Reply is the agent's last message in a turn. It is empty if it could not be read.
	Reply string
	// Session is the agent's name for its conversation, and Reopen the command line that
	// opens that again.
	Session, Reopen string
	// Changes is what the row changed. Only a Record has it, once the row has been inspected.
	Changes Changes
	// FailedCD marks a command in which a change of directory failed.
	FailedCD bool
	// Private marks a command that the shell keeps out of its history.
	Private bool
}

// ByUser reports whether the user ended the row themselves.
func (r Result) ByUser() bool {
	return r.Kind == Cancelled || r.Kind == Interrupted || r.Kind == Suspended
}

// IsFailure reports whether the row's work was not done.
func (r Result) IsFailure() bool {
	switch r.Kind {
	case Clean, Local, Unwatched, TakenBack:
		return false
	case Finished, ShellExited:
		unproven := r.Row.Gate && (r.Status == NoStatus || r.Kind == ShellExited)
		return r.Status > 0 || r.FailedCD || unproven
	default:
		return true
	}
}
