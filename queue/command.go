package queue

// A Command is an event that the user asks for. The panel and the subcommands send the
// same ones.
type Command interface {
	Event
	command()
}

func (Submit) command()            {}
func (Add) command()               {}
func (SendNow) command()           {}
func (BeginEdit) command()         {}
func (EndEdit) command()           {}
func (Replace) command()           {}
func (Lock) command()              {}
func (Move) command()              {}
func (Delete) command()            {}
func (Undo) command()              {}
func (Clear) command()             {}
func (Hold) command()              {}
func (Resume) command()            {}
func (Retry) command()             {}
func (ToggleAuto) command()        {}
func (ToggleWaitOnLimit) command() {}
func (Acknowledge) command()       {}

// ToggleAuto switches auto-queue.
type ToggleAuto struct{}

func (ToggleAuto) apply(q *Queue) error {
	q.autoQueue = !q.autoQueue
	return nil
}

// ToggleWaitOnLimit switches whether usage limits and outages are waited out.
type ToggleWaitOnLimit struct{}

func (ToggleWaitOnLimit) apply(q *Queue) error {
	q.waitOnLimit = !q.waitOnLimit
	return nil
}

// Acknowledge says that the user has seen the failures so far.
type Acknowledge struct{}

func (Acknowledge) apply(q *Queue) error {
	q.record.MarkSeen()
	return nil
}

// Reported says that a script has been told of the failures so far.
type Reported struct{}

func (Reported) apply(q *Queue) error {
	q.record.MarkReported()
	return nil
}
