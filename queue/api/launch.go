package api

// A Launch is how to start a directory's last agent again.
type Launch struct {
	// Dir is where it was started.
	Dir   string `json:"dir"`
	Agent string `json:"agent"`
	// Args open its Session, if that is known. They have its flags, and not its first prompt.
	Args    []string `json:"args"`
	Session string   `json:"session,omitempty"`
	// Worktree is the one that the agent has made to work in, if any.
	Worktree string `json:"worktree,omitempty"`
	// The store adds the Conversation, and the name that its Queue has as a leftover.
	Conversation ID     `json:"conversation"`
	Queue        string `json:"queue"`
}
