package engine

import (
	"time"

	"lineup/queue/api"
	"lineup/queue/outcome"
	"lineup/queue/row"
)

// An Event is something that has happened in a conversation, for whoever shows it.
type Event struct {
	In   *Conversation
	News News
}

// News is one of the types below.
type News interface{ news() }

// Opened says that a wrapped shell has started an agent.
type Opened struct{}

// Connected says that the login on another machine is over, and the agent is starting.
type Connected struct{}

// Closed says that an agent in a wrapped shell has exited.
type Closed struct{ Summary Summary }

// Sent says that a row has gone out.
type Sent struct{ Row row.Row }

// Ended says how a row, or a step of a task, has ended.
type Ended struct {
	Result outcome.Result
	Took   time.Duration
}

// Entered is a prompt that the user has sent from the agent's own editor.
type Entered struct{ Text string }

// KeysReturned holds keys that the shell read while it was starting an agent.
type KeysReturned struct {
	Keys    string
	TypedAt time.Time
}

// DraftRestored is a line for the input, from a saved queue.
type DraftRestored struct{ Draft row.Row }

// EditLost says that the row under edit has been taken out of the queue.
type EditLost struct{}

// SetAside is a line that may be a password, and has been kept out of the queue.
type SetAside struct{ Line row.Row }

// Rested says that the queue has got to its end or has stopped. Was is what it had been doing.
type Rested struct{ Was api.Progress }

// Noticed is a message for the user.
type Noticed struct{ api.Notice }

func (Opened) news()        {}
func (Connected) news()     {}
func (Closed) news()        {}
func (Sent) news()          {}
func (Ended) news()         {}
func (Entered) news()       {}
func (KeysReturned) news()  {}
func (DraftRestored) news() {}
func (EditLost) news()      {}
func (SetAside) news()      {}
func (Rested) news()        {}
func (Noticed) news()       {}

// TakeEvents returns what has happened since it was last called.
func (e *Engine) TakeEvents() []Event {
	events := e.events
	e.events = nil
	return events
}

func (c *Conversation) emit(news News) {
	c.engine.events = append(c.engine.events, Event{In: c, News: news})
}

func (c *Conversation) notice(n api.Notice) { c.emit(Noticed{n}) }

func (c *Conversation) warn(err error) { c.notice(api.Notice{Kind: api.Problem, Err: err}) }
