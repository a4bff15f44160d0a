package agent

import (
	"slices"
	"time"

	"lineup/wrap/agent/profile"
)

// A side chat is over once the main editor has been showing for sideChatWait. By then the
// agent has reported the main conversation's state again, if that is another.
const sideChatWait = time.Second

// A sideChat is a second conversation that the user has opened during a turn. The agent
// reports the state of whichever has the keyboard, so the end of a turn is believed only if
// it still stands when the user is back.
type sideChat struct {
	open     bool
	openedAt time.Time
	// withheld is the last report, if it says that a turn is over.
	withheld *report
}

// noteAside is called as the user submits an immediate command.
func (a *Agent) noteAside(line string) {
	if slices.Contains(a.profile.SideChats, profile.SlashWord(line)) {
		a.sideChat = sideChat{open: true, openedAt: a.clock.Now()}
	}
}

// withhold keeps a report back if it may be the end of the side chat's turn.
func (c *sideChat) withhold(r report) (withheld bool) {
	if !c.open || r.task != "" {
		return false
	}
	c.withheld = nil
	if r.state.Busy() {
		return false
	}
	if r.state == profile.Idle { // it says so of a turn that ended out of sight, however that went
		r.state = profile.Unclear
	}
	c.withheld = &r
	return true
}

func (a *Agent) advanceSideChat() {
	c := a.sideChat
	if !c.open || !a.clock.ElapsedOrWake(c.openedAt, sideChatWait) || !a.editorShownFor(sideChatWait) {
		return
	}
	a.sideChat = sideChat{}
	if c.withheld != nil {
		a.takeReport(*c.withheld)
	}
}
