package session

import (
	"lineup/wrap/report"
	"lineup/wrap/ui"
)

// A front shows the engine to the user: on a terminal, or as lines of text.
type front interface {
	// Inform tells the engine what it needs to know before it advances.
	Inform()
	// Advance catches up with the engine, and reports whether the engine must now do the same.
	Advance() bool
	// Present shows the state, once that has been saved.
	Present()
	// UserBusy reports whether the user is part-way through something.
	UserBusy() bool
	// Warn shows why something went wrong.
	Warn(err error)
	// Close follows the engine's end.
	Close()
	// Output returns the bytes to write.
	Output() []byte
}

var (
	_ front = (*ui.UI)(nil)
	_ front = (*report.Reporter)(nil)
)
