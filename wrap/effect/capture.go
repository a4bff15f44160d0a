package effect

import (
	"lineup/queue/api"
	"lineup/queue/outcome"
)

// Capture takes a snapshot of the work tree that holds Dir. Captured must follow.
type Capture struct {
	Conversation, Serial int
	Dir                  string
	// Before, if set, is an earlier snapshot. The difference is kept under the name Receipt.
	Before  *api.Capture
	Receipt string
}

// Captured is the answer to a Capture: the snapshot or, if there was an earlier one, the changes.
type Captured struct {
	Capture api.Capture
	Changes outcome.Changes
	Err     error
}

func (Capture) action() {}
