package api

import (
	"time"

	"lineup/queue"
	"lineup/queue/row"
)

// A Job is what a conversation asks of the store. Its parts are done in this order.
type Job struct {
	Conversation ID
	Agent, Dir   string

	// Shelve is rows to keep as a leftover, with the conversation's Place and Asked.
	Shelve []row.Row

	// Changes, Draft, Place, Asked and Restored are stored together or not at all.
	Changes []queue.Change
	// Draft, unless it is nil, is the new content of the input: its Kind, and its Text
	// as typed, without the ! of a command. One with no text clears the draft.
	Draft *row.Row
	// Place, unless it is nil, is where the conversation now works.
	Place *Place
	// Asked, unless it is nil, says whether the agent has a question that is not answered.
	Asked *bool
	// Restored names the leftover whose rows the changes include. It is then deleted.
	Restored string

	Log []Entry
	// Launch, unless it is nil, is how to start the agent again.
	Launch *Launch
	// Release gives up a leftover that was recalled and could not be restored.
	Release string
	Recall  *Recall
	// End says that the conversation is over. What still waits is then a leftover.
	End bool
}

// Empty reports whether the job has nothing for the store to do.
func (j *Job) Empty() bool {
	changesContext := j.Place != nil || j.Asked != nil
	changesQueue := j.Changes != nil || j.Draft != nil || changesContext || j.End
	touchesLeftovers := j.Shelve != nil || j.Restored != "" || j.Release != "" || j.Recall != nil
	return !changesQueue && !touchesLeftovers && j.Log == nil && j.Launch == nil
}

// A Recall asks for the leftover with a name, or else for the newest in the
// conversation's directory. Unless it is to Peek, no one else can then have it.
type Recall struct {
	Name string
	Peek bool
}

// A Place is where a conversation works, as physical paths on the agent's machine.
type Place struct {
	AgentDir string `json:"agent_dir,omitempty"`
	// ShellDir is where its next command runs.
	ShellDir string `json:"shell_dir,omitempty"`
}

// A Leftover is rows that a conversation did not get to.
type Leftover struct {
	Name  string `json:"name"`
	Agent string `json:"agent"`
	Dir   string `json:"dir"`
	// Place is empty in a queue that was saved in the first format.
	Place
	Time time.Time `json:"time"`
	Rows []row.Row `json:"rows"`
	// Draft is the line as it would be typed. A prompt can start with ! too, so only
	// DraftKind says what it is.
	Draft     string   `json:"draft"`
	DraftKind row.Kind `json:"draft_kind"`

	// Asked is set if the agent had a question that was not answered.
	Asked bool `json:"asked,omitempty"`

	// Large is set, in the answer to a Peek, if there are too many rows to read just for that.
	Large bool `json:"-"`
}

// DraftRow returns the draft as the input held it. It has no text if there was none.
func (l Leftover) DraftRow() row.Row {
	if l.DraftKind == row.Command {
		return row.Typed(l.Draft)
	}
	return row.Row{Kind: l.DraftKind, Text: l.Draft}
}
