// Package profile describes coding agents: how each is launched, where its editor is,
// how a prompt is typed into it, and what its screen says about a turn.
//
// A Profile is data. Each built-in agent has a file that fills one in, and uses Go only
// for what the fields cannot express. Package agent follows a running agent with it.
//
// Nothing here guesses. A screen that a profile does not recognise is a reason to wait.
package profile

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"lineup/internal/lib/program"
	"lineup/wrap/agent/locate"
)

// A Profile describes one agent. Only Name is required.
type Profile struct {
	// Name is the program's name, and what the panel calls it.
	Name string
	// Package is its name on npm.
	Package string
	// Tested is the version that the tests run.
	Tested string
	// Oldest is the first version that reports its state, if older ones do not.
	Oldest string
	// Signals says where its state is read, for lineup doctor.
	Signals string

	// BatchFlags and BatchCommands make the program run without its interface.
	BatchFlags    []string
	BatchCommands []string
	// DirFlags give the program another directory to work in.
	DirFlags []string
	// Worktrees says how it makes a git worktree to work in.
	Worktrees Worktrees
	// Daemon is the subcommand of a shared process that runs the agent's tools.
	Daemon string
	// ToolVariable is set in the environment of the tools that the daemon runs.
	ToolVariable string
	// Prepare adds to a launch what the agent needs to report its state.
	Prepare func(*Launch)
	// Locate says how to find the directory that it works in.
	Locate locate.Rules
	// Replies says where its replies are read, and Resume how a session is opened again.
	Replies Replies
	Resume  Resume

	// Editor says how its editor is drawn.
	Editor Layout
	// Input says how a prompt must be typed into that editor.
	Input Input
	// Controls start a new conversation, and interrupt a turn.
	Controls Controls
	// Immediate lists the slash commands that it answers at once, even during a turn.
	Immediate []string
	// SideChats lists those that open a second conversation, whose state it then reports.
	SideChats []string
	// SlashMenu says how it draws their menu.
	SlashMenu SlashMenu
	// LeavesRegions is set for an agent that ends a scroll region by setting one of its
	// whole height. If a resize overtakes that frame, the region is too short, and stays.
	LeavesRegions bool

	// ReportsEarly is set for an agent that first says that it is idle before it reads keys.
	ReportsEarly bool
	// ReportsSessions is set if the tasks that it reports are only its own conversations.
	ReportsSessions bool
	// Revisions correct the agent's own status reports.
	Revisions []Revision
	// States stand in for reports, for an agent that sends none. The first rule that
	// matches counts. Idle is the end of any turn; Transcript says how it ended.
	States []StateRule
	// FindState reads a state that such rules cannot describe.
	FindState func(View) State
	// Transcript says how the conversation above the editor is drawn.
	Transcript Transcript
	// TurnTask is the ID of a task that the agent's hooks report as done after a clean turn.
	TurnTask string
	// Spinner shows until the frame that ends a turn. It is set only for an agent whose title
	// or report is never idle between two steps of a turn.
	Spinner Sign
	// NewConversation lists the signs that all show when a new conversation is ready, and has
	// no prompt yet. If they do not show, a short wait stands in for them, unless
	// StartsNewSlowly is set: such an agent takes prompts for the old conversation meanwhile.
	NewConversation []Sign
	StartsNewSlowly bool
	// LoadsCommandsLate is set if it sends a slash command to the model in its first moments.
	LoadsCommandsLate bool

	// Jobs find the work that goes on although the agent says that it is done. The first
	// group of each pattern is a number of jobs.
	Jobs []Sign
	// WakeWait is how long after such a job the agent may start a turn of its own.
	WakeWait time.Duration
	// SubagentProbe counts such jobs that the screen does not show.
	SubagentProbe SubagentProbe

	// Variants are its other ways of drawing.
	Variants []Variant

	// Patterns, if set, replace Editor, States and Transcript.
	Patterns *Patterns
}

// A Launch is how an agent is started.
type Launch struct {
	program.Program
	// HideTitle is set if the user has asked the agent to leave the title alone.
	HideTitle bool
}

// A Revision says that a report of one state, with a certain message, means another.
// If that is Unclear, Transcript says how the turn ended.
type Revision struct {
	Reported State
	Message  Pattern
	Means    State
}

// Known reports whether lineup can read this program's screen.
func (p Profile) Known() bool {
	return p.Patterns != nil || p.Editor.Find != nil || len(p.Editor.Markers) > 0
}

// Watched reports whether the agent's state is read from its screen, and not reported.
func (p Profile) Watched() bool {
	return p.Patterns != nil || len(p.States) > 0 || p.FindState != nil
}

// Revise returns what one of the agent's reports really means.
func (p Profile) Revise(reported State, message string) State {
	for _, revision := range p.Revisions {
		if revision.Reported == reported && revision.Message.MatchString(message) {
			return revision.Means
		}
	}
	return reported
}

// TooOld reports whether a version such as 1.2.3 is known not to report its state.
func (p Profile) TooOld(version string) bool {
	if version == "" || p.Oldest == "" {
		return false
	}
	return slices.Compare(versionNumbers(version), versionNumbers(p.Oldest)) < 0
}

func versionNumbers(version string) []int {
	var numbers []int
	for part := range strings.SplitSeq(version, ".") {
		number, _ := strconv.Atoi(part) // a part that is not a number sorts first
		numbers = append(numbers, number)
	}
	return numbers
}
