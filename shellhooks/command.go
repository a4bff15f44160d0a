package shellhooks

import (
	"lineup/internal/lib/lazyregexp"
	"lineup/internal/lib/shellword"
)

//go:generate go tool stringer -type Outcome -linecomment -output outcome_string.go

// A Command is a command line, and how to run it.
type Command struct {
	Text string
	// Dir is the physical path to run it in. If it is empty, the command runs
	// wherever the shell is.
	Dir string
	// Return sends the shell back afterwards, before it draws its prompt, with
	// OLDPWD and its directory stack as they were.
	Return bool
	// NoPager turns pagers off for this command only.
	NoPager bool
	// Contained runs it in a subshell, if it could end the shell or change its options.
	Contained bool
}

var mayAffectShell = lazyregexp.New(`\b(exit|exec|logout|set|setopt|shopt|trap)\b`)

// forShell returns the command as the shell with this name is to get it.
func (c Command) forShell(name string) Command {
	if !c.Contained || !mayAffectShell.MatchString(c.Text) {
		return c
	}
	c.Contained = false
	if name == "fish" { // which has no subshells
		c.Text = "$__fish_bin_dir/fish -c " + shellword.Quote(c.Text)
	} else {
		c.Text = "( " + c.Text + "\n)"
	}
	return c
}

// Outcome is how a command ended.
type Outcome uint8

// The outcomes of a command.
const (
	// Exited means that it ran to its end.
	Exited Outcome = iota // exited
	// Stopped means that it, or a part of it, is now a stopped job.
	Stopped // stopped
	// Invalid means that the shell did not run it: a syntax error, or only a comment.
	Invalid // invalid
	// Incomplete means that the shell wanted more of it, as after an open quote.
	Incomplete // incomplete
	// Unheard means that the shell did not take it.
	Unheard // unheard
	// NoDirectory means that the shell could not enter Command.Dir, and ran nothing.
	NoDirectory // no directory
)

// NoStatus stands for an exit status that the shell could not tell.
const NoStatus = -1

// A Result is the end of a command.
type Result struct {
	Outcome Outcome
	// Status is the exit status, or NoStatus.
	Status int
	// Dir is the physical directory at the command's end, before any Return. It is
	// empty if the shell could not tell.
	Dir string
	// FailedCD reports that a cd or pushd of the command's own failed, and that the
	// command did not allow for that, as `cd x || true` does.
	FailedCD bool
}

// A flight is a command from Run until its Result, with what the shell has said about it.
type flight struct {
	Command
	outcome  Outcome // Invalid until the shell says otherwise
	retried  bool    // the trigger has been sent a second time
	newJob   bool    // it left a job stopped
	startDir string
	endDir   string
	cds      []cdCall
}

// result sums the flight up. hasStoppedJobs says whether the shell has any, old or new.
func (f *flight) result(status int, hasStoppedJobs bool) Result {
	result := Result{Outcome: f.outcome, Status: NoStatus, Dir: f.endDir}
	if f.outcome == Exited {
		result.Status = status
		result.FailedCD = f.failedCD(status)
	}
	stoppedAgain := hasStoppedJobs && isStopStatus(result.Status) // as after fg
	if f.newJob || stoppedAgain {
		result.Outcome = Stopped
	}
	return result
}

// isStopStatus reports whether status stands for a stop signal, on Linux or on macOS.
func isStopStatus(status int) bool {
	const (
		first = 128 + 17
		last  = 128 + 22
	)
	return first <= status && status <= last
}
