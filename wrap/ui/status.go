package ui

import (
	"slices"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/reason"
)

//go:generate go tool stringer -type terminalStatus -linecomment -output status_string.go

// A terminalStatus is what lineup reports to the terminal by OSC 7501, in its agents' place.
type terminalStatus uint8

const (
	unreported    terminalStatus = iota // clear
	statusIdle                          // idle
	statusDone                          // done
	statusError                         // error
	statusWorking                       // working
	statusBlocked                       // blocked
)

var byUrgency = []terminalStatus{unreported, statusIdle, statusDone, statusError, statusWorking, statusBlocked}

// urgency decides between the statuses of several conversations.
func (s terminalStatus) urgency() int { return slices.Index(byUrgency, s) }

// afterExit returns the status to leave behind. A result stays, for a user who is away; any
// other status would be false once lineup has gone.
func (s terminalStatus) afterExit() terminalStatus {
	if s == statusDone || s == statusError {
		return s
	}
	return unreported
}

func statusOf(s *api.Snapshot) terminalStatus {
	reportsNothingItself := s.Agent == "" || s.Seen.Agent == queue.Silent
	switch {
	case reportsNothingItself && s.Progress != api.Draining:
		return unreported
	case s.NeedsAnswer && s.Reason != reason.Draft:
		return statusBlocked
	case s.Busy && s.Seen.Agent != queue.Starting:
		return statusWorking
	case s.Stop.ByUser() || s.Progress == api.Fresh || s.Seen.Agent == queue.Starting:
		return statusIdle
	case s.Stopped() || s.TurnUnfinished() || s.Results.Unseen > 0:
		return statusError
	}
	return statusDone
}

func (u *UI) report(status terminalStatus) {
	if status != u.reported {
		u.reported = status
		u.display.Tell("\x1b]7501;state=" + status.String() + ":app=lineup\x1b\\")
	}
}
