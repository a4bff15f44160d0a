package session

import (
	"strings"
	"testing"
	"time"

	"lineup/queue/api"
	"lineup/queue/row"
)

func TestARedrawForThePanelDoesNotEraseACommandsOutput(t *testing.T) {
	r := start(t)
	r.enter("one")
	r.finish()
	r.enter("!echo between")
	r.finish()
	r.enter("two")
	r.finish()
	r.see("one", "between", "two")

	r.AgentLag = time.Hour // the test draws for it
	r.request(api.Request{Op: api.Pause})
	r.request(api.Request{Op: api.Add, Rows: []row.Row{{Text: "three"}}}) // the panel grows
	r.writes(r.Agent.ID, "\x1b[H\x1b[2J\x1b[3J\x1b[H")
	r.writes(r.Agent.ID, "the agent's new picture\r\n")
	r.miss("new picture")
	r.Pass(time.Second)
	r.see("new picture")
	if strings.Contains(r.written.String(), "\x1b[3J") {
		t.Error("the scrollback was erased")
	}
}
