package engine

import (
	"cmp"
	"strings"
	"time"

	"lineup/queue"
	"lineup/queue/outcome"
	"lineup/wrap/agent"
	"lineup/wrap/agent/reply"
	"lineup/wrap/pane"
)

// This file gets each turn's reply and session, and tells the queue before the turn's end.

const (
	// maxReply is how many bytes of a reply are kept.
	maxReply = 256 << 10
	// A session file that has a turn's prompt but not its end is read again after rereadWait,
	// until lateFileLimit has passed. No search may take longer than replySearchLimit.
	rereadWait       = 20 * time.Millisecond
	lateFileLimit    = time.Second
	replySearchLimit = 5 * time.Second
	// A turn that lasts for sessionWait is looked up, so that a crash cannot lose its session.
	sessionWait = time.Second
)

type turnReplies struct {
	decoder reply.Decoder
	hooked  bool // a hook has sent something, so there is no need to read files
	// text is the reply of the turn under way, once that is known.
	text string
	// query describes that turn, which began no earlier than since. It holds the session.
	query reply.Query
	since time.Time
	// file is where the last turn was found.
	file string

	search     searchState
	helper     *pane.Pane // nil unless the files are being read
	endedAt    time.Time  // when the search for the turn's end began
	answeredAt time.Time  // when the files were last read

	// held are the agent's events from a turn's end on, while its reply is looked for.
	held []queue.Event
}

type searchState uint8

const (
	notSearching searchState = iota
	sessionDue               // a prompt has gone in, perhaps to a session that is not known yet
	seekingReply
	searchOver
	searchesOff // the agent has exited
)

// takeHook takes a part of what the agent's hook sends.
func (r *turnReplies) takeHook(body []byte) {
	sent, ended := r.decoder.Take(body)
	if ended {
		r.hooked = true
		r.text = sent.Text
		r.query.Session = cmp.Or(sent.Session, r.query.Session)
	}
}

// notePrompt takes a line that the agent is given. It is empty if it could not be read.
func (r *turnReplies) notePrompt(line string, now time.Time) {
	if len(r.query.Prompts) == 0 {
		r.since = now
	}
	r.query.Prompts = append(r.query.Prompts, line)
	if agent.StartsAfresh(line) {
		r.query.Session = ""
	}
	if line == "" || strings.HasPrefix(line, "/") {
		r.query.Stayed = false
	}
	if r.search == notSearching && !r.query.Stayed {
		r.search = sessionDue
	}
}

func (r *turnReplies) becomeSearch(state searchState) {
	if r.helper != nil {
		r.helper.Close()
		r.helper = nil
	}
	if r.search != searchesOff {
		r.search = state
	}
}

// withReplies returns the events that the queue may have now, with a Replied before the end
// of each turn.
func (t *agentTarget) withReplies(events []queue.Event) []queue.Event {
	r := &t.replies
	r.held = append(r.held, events...)
	var ready []queue.Event
	for len(r.held) > 0 {
		event := r.held[0]
		if event == queue.Clean && !t.seekReply() {
			return ready
		}
		switch event := event.(type) {
		case queue.Entered:
			r.notePrompt(string(event), t.conversation.engine.clock.Now())
		case queue.TurnEnded:
			ready = append(ready, t.takeReply())
		}
		ready = append(ready, event)
		r.held = r.held[1:]
	}
	t.seekSession()
	return ready
}

// takeReply returns what is known of a turn that has ended, and begins the next.
func (t *agentTarget) takeReply() queue.Replied {
	r := &t.replies
	replied := queue.Replied{
		Text:    outcome.Abridge(r.text, maxReply),
		Session: r.query.Session,
		Reopen:  t.command.Profile.Reopen(r.query.Session),
	}
	r.text = ""
	r.query.Prompts = nil
	r.since = t.conversation.engine.clock.Now()
	r.becomeSearch(notSearching)
	return replied
}

// seekReply carries on the search for the reply of a turn that has ended, and reports
// whether that is over.
func (t *agentTarget) seekReply() (over bool) {
	r := &t.replies
	clock := t.conversation.engine.clock
	switch {
	case !t.readsFiles(), r.search == searchOver, r.search == searchesOff:
		return true
	case r.search != seekingReply:
		r.becomeSearch(seekingReply)
		r.endedAt = clock.Now()
		t.readFiles(t.foundReply)
	case r.helper == nil && clock.ElapsedOrWake(r.answeredAt, rereadWait):
		t.readFiles(t.foundReply)
	}
	return clock.ElapsedOrWake(r.endedAt, replySearchLimit)
}

func (t *agentTarget) foundReply(found reply.Found) {
	r := &t.replies
	r.answeredAt = t.conversation.engine.clock.Now()
	fileIsLate := found.Session != "" && !found.Ended
	if fileIsLate && r.answeredAt.Sub(r.endedAt) < lateFileLimit {
		return
	}
	r.becomeSearch(searchOver)
	if found.Ended {
		r.text = found.Text
		r.query.After = found.At
	}
}

func (t *agentTarget) seekSession() {
	r := &t.replies
	if r.search != sessionDue || !t.readsFiles() || t.Delivering() {
		return
	}
	if t.conversation.engine.clock.ElapsedOrWake(r.since, sessionWait) {
		r.becomeSearch(notSearching)
		t.readFiles(func(reply.Found) {})
	}
}

func (t *agentTarget) readsFiles() bool {
	return t.command.Profile.Replies.Files != nil && !t.replies.hooked
}

// readFiles looks for the turn in the agent's session files, and notes its session.
func (t *agentTarget) readFiles(then func(reply.Found)) {
	r := &t.replies
	engine := t.conversation.engine
	files := t.command.Profile.Replies.Files
	if !r.query.Stayed {
		r.file = ""
	}
	script := files.Program(t.command.OwnArgs(), r.file)
	script.Dir = t.launchDir
	script.Env = t.env
	r.helper = engine.panes.RunHelper(script, func(output []string, _ int) {
		r.helper = nil
		r.query.Age = engine.clock.Now().Sub(r.since)
		r.query.Dir = t.conversation.directories().AgentDir
		found := files.Find(r.query, output)
		if found.Session == "" && r.file != "" { // the session may have gone on in another file
			r.file = ""
			t.readFiles(then)
			return
		}
		r.file = found.File
		r.query.Stayed = found.Session != ""
		r.query.Session = cmp.Or(found.Session, r.query.Session)
		then(found)
	})
}

// seen returns how the agent stands. Its turn is not over until the queue has been told so.
func (t *agentTarget) seen() queue.Observe {
	if len(t.replies.held) > 0 {
		return queue.Observe{Agent: queue.Working, Editor: queue.Unsettled}
	}
	return queue.Observe{Agent: t.State(), Editor: t.Editor()}
}
