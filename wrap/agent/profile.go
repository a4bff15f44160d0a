// Package agent knows coding agents: how each is launched, what it says about
// its turns, where its editor is, and how a prompt is typed into it. Each agent
// is a Profile in a file of its own; an Agent follows one that is running.
//
// Nothing here guesses. What a profile does not recognise is a reason to wait.
package agent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/program"
	"lineup/wrap/screen"
)

// A Profile describes one agent. Only Name is required.
type Profile struct {
	// Name is the program's, and what the panel calls it.
	Name string
	// Package is its name on npm, and Tested the version that the tests run.
	Package, Tested string
	// oldest, if set, is the first version that reports its state.
	oldest []int
	// Signals says where its state is read, for lineup doctor.
	Signals string

	// batchFlags and batchCommands make the program run without its interface.
	batchFlags, batchCommands []string
	// dirFlags give the program another directory to work in.
	dirFlags []string
	// daemon is the subcommand of a shared process that runs its tools, and
	// toolVariable marks their environment.
	daemon, toolVariable string
	// prepare adds to a launch what the agent needs to report its state.
	prepare func(*Launch)

	// readEditor finds the editor on the screen. It is nil for unknown programs.
	readEditor func(*screen.Screen) Editor
	// keys returns the bytes that put text in the editor without submitting it, and
	// those to send once it shows there. The default is a padded paste, then Enter.
	keys func(text string) (paste, submit string)
	// Enter is taken for a newline within burstGap of fast typing, or within
	// pasteGap of a paste.
	burstGap, pasteGap time.Duration

	// leavesRegions is set for an agent that ends a scroll region by setting one of its
	// whole height. In a frame that a resize overtakes, that region is too short, and stays.
	leavesRegions bool

	// revise says what one of the agent's reports really means.
	revise func(report) state
	// readState stands in for reports. It returns cleared where it cannot tell, and
	// idle at the end of any turn; readOutcome then says how that ended.
	readState, readOutcome func(view) state
	// finished reports whether the screen proves that a turn has come and gone.
	finished func(view) bool
	// isNew is for an agent that takes prompts for the old conversation while it
	// starts another. It reports whether the screen shows a new one with none yet.
	isNew func(view) bool
	// background counts jobs that are running although the agent says it is done.
	background func(view) int
	// wakeWait is how long after such a job it may start a turn of its own.
	wakeWait time.Duration
	// census counts such jobs that the screen does not show.
	census *census
}

// A view is what a profile has to go by.
type view struct {
	*screen.Screen
	editor Editor
	tasks  map[string]state
}

// A census is a shell script whose exit status is a number of jobs.
type census struct {
	// needed reports whether there may be any.
	needed func(view) bool
	// script gets the minutes since the launch as $1.
	script string
}

// A Launch is how an agent is started.
type Launch struct {
	program.Program
	// HideTitle is set if the user has asked the agent to leave the title alone.
	HideTitle bool
}

// Known reports whether lineup can read this program's screen.
func (p Profile) Known() bool { return p.readEditor != nil }

// TooOld reports whether a version such as 1.2.3 is known not to report its state.
func (p Profile) TooOld(version string) bool {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part) // what is no number is the lowest
		numbers = append(numbers, n)
	}
	return version != "" && slices.Compare(numbers, p.oldest) < 0
}

func builtIn() []Profile {
	return []Profile{claude(), codex(), gemini(), qwen(), opencode(), pi(), copilot()}
}
