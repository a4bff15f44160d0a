package outcome

import (
	"time"

	"lineup/queue/row"
)

// A Task says what became of one task of a plan.
type Task struct {
	ID     row.ID
	Number int
	Title  string
	Fate   Fate
	Took   time.Duration
	// Failure is the step that failed, if one did.
	Failure Result
	// Recovery says how to get back changes that have been set aside.
	Recovery string
}

// A Fate is how a task ended.
type Fate uint8

const (
	// NotRun is a task that never began.
	NotRun Fate = iota
	// Unfinished has begun, and has neither passed nor been skipped.
	Unfinished
	// Passed has got through all its steps.
	Passed
	// Skipped has failed, and the queue has gone on without it.
	Skipped
)
