package agent

import (
	"bytes"

	"lineup/wrap/vt"
)

// ReportForTmux returns the body of a status report that is wrapped for tmux to pass on.
// An agent that finds $TMUX set may do that, although its terminal is lineup.
func ReportForTmux(t *vt.Token) (body []byte, ok bool) {
	const opening = "tmux;\x1b\x1b]" + StatusCommand + ";"
	if t.Kind != vt.String {
		return nil, false
	}
	body, ok = bytes.CutPrefix(t.Data, []byte(opening))
	if !ok {
		return nil, false
	}
	if end := bytes.IndexAny(body, "\a\x1b"); end >= 0 {
		body = body[:end]
	}
	return body, true
}
