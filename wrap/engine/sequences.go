package engine

import (
	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/effect"
)

// A named sequence is read as soon as its call is queued, so what the agent writes to its
// file afterwards is never run.

// projectDir returns where to look for the project's sequences, which is on this machine.
func (c *Conversation) projectDir() string {
	if c.engine.panes.Link() != nil {
		return ""
	}
	return c.home()
}

func (c *Conversation) expand(r row.Row) {
	call, _ := c.queue.Options().Syntax.Call(r)
	c.engine.out.Add(effect.Expand{Conversation: c.number, Dir: c.projectDir(), Row: r, Call: call})
}

// Expanded takes the typed rows of a sequence, or why it has none.
func (e *Engine) Expanded(request effect.Expand, rows []row.Row, err error) {
	if c := e.numbered(request.Conversation); c != nil && !e.Ended() {
		c.tell(queue.Expanded{Call: request.Row, Rows: rows, Err: err})
	}
}

func (c *Conversation) listSequences() {
	if c.queue.Options().Syntax.Sequences {
		c.engine.out.Add(effect.ListSequences{Conversation: c.number, Dir: c.projectDir()})
	}
}

// SequencesListed takes the names of the sequences.
func (e *Engine) SequencesListed(request effect.ListSequences, names []string) {
	if c := e.numbered(request.Conversation); c != nil {
		c.sequences = names
	}
}

// Sequences returns the names that /run knew when the user's line began.
func (c *Conversation) Sequences() []string { return c.sequences }
