package effect

import "lineup/queue/api"

// Capture takes a snapshot of the work tree that holds Dir. Captured must follow.
type Capture struct {
	Conversation, Serial int
	Dir                  string
}

// Compare keeps the difference between two snapshots under the name Receipt. Compared must follow.
type Compare struct {
	Conversation  int
	Receipt       string
	Before, After api.Capture
}

func (Capture) action() {}
func (Compare) action() {}
