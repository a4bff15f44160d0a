// Package reply reads what an agent said last in a turn, and the ID of its session.
//
// Some agents take a hook for one launch, which writes both to their terminal before the
// turn ends. The others have session files, which a script reads once it has ended.
package reply

import "lineup/internal/lib/lazyregexp"

// A Reply is what is known of one turn. Either part may be empty.
type Reply struct {
	Text    string `json:"last_assistant_message"`
	Session string `json:"session_id"`
}

// sessionID matches what is safe to put on a command line.
var sessionID = lazyregexp.New(`^\w[\w-]{0,99}$`)

// checked drops a session that does not look like one.
func (r Reply) checked() Reply {
	if !sessionID.MatchString(r.Session) {
		r.Session = ""
	}
	return r
}
