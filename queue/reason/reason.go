// Package reason names what a conversation is waiting for. The names are the `code`
// of `lineup status --json`, so they never change. Package prompt has the wording.
package reason

import "fmt"

//go:generate go tool stringer -type Code -linecomment -output code_string.go

// A Code is one thing that a conversation can wait for.
type Code uint8

// These waits end by themselves.
const (
	Idle             Code = iota // idle
	Connecting                   // connecting
	Starting                     // starting
	Working                      // working
	Compacting                   // compacting
	Background                   // background
	Sending                      // sending
	Redrawing                    // redrawing
	Unresponsive                 // unresponsive
	Command                      // command
	OtherAgent                   // other-agent
	ShellBusy                    // shell-busy
	FindingDirectory             // finding-directory
	ReadingPlan                  // reading-plan
	Snapshot                     // taking-snapshot
	Countdown                    // countdown
	Scheduled                    // scheduled

	// These end when the user has dealt with something.

	Editing       // editing
	Dialog        // dialog
	Menu          // menu
	Draft         // draft
	NoSignal      // no-signal
	Unrecognised  // unrecognised-screen
	Question      // command-asking
	Approval      // approval
	OwnLine       // half-typed-line
	ShellStarting // shell-not-ready
	ShellReplaced // shell-replaced

	// These pause the queue, until a turn ends cleanly or the user resumes.

	TurnFailed    // turn-failed
	TurnCancelled // turn-cancelled
	TurnUnclear   // turn-unclear
	TimedOut      // timed-out
	Asked         // agent-asked

	// These hold the queue until the user resumes.

	HeldByUser       // held-by-user
	NotDelivered     // not-delivered
	CommandStopped   // command-stopped
	CommandNotRun    // command-not-run
	CommandFailed    // command-failed
	NotParsed        // not-parsed
	CDFailed         // cd-failed
	GateFailed       // gate-failed
	OtherAgentFailed // other-agent-failed
	ShellExited      // shell-exited
	DirectoryMoved   // directory-moved
	DirectoryGone    // directory-gone
	DirectoryUnknown // directory-unknown
	Restored         // restored

	// These hold it for as long as their cause lasts, whatever the user resumes.

	MaybeSent  // maybe-sent
	NoOutput   // no-output
	NoReply    // no-reply
	NoSequence // no-sequence
	Stranded   // task-stranded
	LinkLost   // link-lost

	count
)

// None is the zero Code, where that says that there is no pause, hold or obstacle.
const None = Idle

// Stops reports whether the code is that of a paused or held queue.
func (c Code) Stops() bool {
	switch c {
	case TurnFailed, TurnCancelled, TurnUnclear, TimedOut, Asked,
		HeldByUser, NotDelivered, CommandStopped, CommandNotRun, ShellExited, Restored,
		DirectoryMoved, DirectoryGone, DirectoryUnknown:
		return true
	default:
		return c.BlamesHead() || c.OutlastsResume()
	}
}

// BlamesHead reports whether the queue holds because its first row has failed. Resuming
// runs that row again.
func (c Code) BlamesHead() bool {
	switch c {
	case CommandFailed, NotParsed, CDFailed, GateFailed, OtherAgentFailed:
		return true
	default:
		return false
	}
}

// OutlastsResume reports whether the queue holds until the cause itself has gone.
func (c Code) OutlastsResume() bool {
	switch c {
	case MaybeSent, NoOutput, NoReply, NoSequence, Stranded, LinkLost:
		return true
	default:
		return false
	}
}

// IsFailure reports whether the queue has paused at a prompt that must be retried or skipped.
func (c Code) IsFailure() bool { return c == TurnFailed || c == TimedOut }

// ByUser reports whether the user stopped the queue themselves.
func (c Code) ByUser() bool { return c == HeldByUser || c == TurnCancelled }

// MarshalText writes the code's name.
func (c Code) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads the code's name.
func (c *Code) UnmarshalText(name []byte) error {
	for _, code := range All() {
		if code.String() == string(name) {
			*c = code
			return nil
		}
	}
	return fmt.Errorf("unknown reason code %q", name)
}

// All returns every code.
func All() []Code {
	var all []Code
	for code := range count {
		all = append(all, code)
	}
	return all
}

// Passes reports whether the code is that of ordinary work, which ends by itself.
func (c Code) Passes() bool {
	switch c {
	case Starting, Working, Compacting, Background, Sending, Redrawing, Command, OtherAgent, FindingDirectory, ReadingPlan,
		Snapshot:
		return true
	default:
		return false
	}
}

// AboutDirectory reports whether the queue holds because a command might run in the wrong place.
func (c Code) AboutDirectory() bool {
	return c == DirectoryMoved || c == DirectoryGone || c == DirectoryUnknown
}
