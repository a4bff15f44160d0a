package shellhooks

//go:generate go tool stringer -type Stage -linecomment -output stage_string.go

// Stage is where a shell is in running a command.
type Stage uint8

// The stages.
const (
	// Starting means that the shell has not reached a prompt.
	Starting Stage = iota // starting
	// Idle means that it is at its prompt.
	Idle // idle
	// Engaged means that the user is running something of their own.
	Engaged // engaged
	// Triggered means that it has been asked to read a command.
	Triggered // triggered
	// Receiving means that it is reading the command.
	Receiving // receiving
	// Loaded means that the command is in its line editor.
	Loaded // loaded
	// Running means that it is running the command, or refusing it.
	Running // running
	// Draining means that it is discarding keys that the command left unread.
	Draining // draining
	// Ended means that it is on its way back to the prompt.
	Ended // ended
)

// InFlight reports whether the shell is busy with a command of lineup's, from the
// trigger to the next prompt.
func (s Stage) InFlight() bool { return s == Triggered || s == Receiving || s.Delivered() }

// Delivered reports whether the shell has received the command in flight.
func (s Stage) Delivered() bool { return s == Loaded || s == Running || s == Draining || s == Ended }
