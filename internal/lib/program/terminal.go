package program

//go:generate go tool stringer -type Reading -linecomment -output reading_string.go

// A TerminalState is what the system says about a program's terminal at one moment.
// The zero value stands for a program that is not running.
type TerminalState struct {
	// Hidden is set if keys are not echoed.
	Hidden bool
	// Raw is set if each key is read as it comes, not a line at a time.
	Raw bool
	// Signals is set if keys such as Ctrl-Z send signals.
	Signals bool
	// Leader is set if the program itself is in the foreground, not one of its jobs.
	Leader bool
	// Relayed is set if it is Raw only because sudo passes its keys on to another terminal.
	Relayed bool
	// Reading is not looked up while Hidden or Raw is set.
	Reading Reading
}

// Reading says whether a process in a terminal's foreground is waiting for input
// from that terminal.
type Reading uint8

// The answers that the system can give.
const (
	ReadingUnknown Reading = iota // unknown
	NotReading                    // not reading
	IsReading                     // reading
)
