package api

import (
	"lineup/queue"
	"lineup/queue/row"
)

// A Job is what a conversation asks of the store. Its parts are done in this order.
type Job struct {
	Conversation ID
	Agent, Dir   string

	// Shelve is rows to keep as a leftover.
	Shelve []row.Row
	// Changes, Draft and Place are stored together or not at all. Restored names the
	// leftover that they include, which then goes.
	Changes  []queue.Change
	Draft    *string
	Place    *Place
	Restored string
	Log      []Entry
	// Release gives up a leftover that was recalled and could not be restored.
	Release string
	Recall  *Recall
	// End says that the conversation is over. What still waits is then a leftover.
	End bool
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
