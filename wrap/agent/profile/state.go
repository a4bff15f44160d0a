package profile

//go:generate go tool stringer -type State -linecomment -output state_string.go

// A State is what a program reports of itself or of one of its tasks, or what its
// screen shows in place of a report.
type State uint8

// The first six are those of the Program Status Protocol.
const (
	Cleared State = iota // clear
	Idle                 // idle
	Working              // working
	Blocked              // blocked
	Done                 // done
	Failed               // error

	// Lingering means that the turn is over, but the agent waits for work that it started.
	Lingering // lingering
	// Unclear means that the turn is over, and the screen does not say how it ended.
	Unclear // unclear
)

// Busy reports whether the agent has work in hand.
func (s State) Busy() bool {
	return s == Working || s == Blocked || s == Lingering
}

// FollowsATurn reports whether only a turn leads to the state.
func (s State) FollowsATurn() bool {
	return s == Done || s == Failed || s == Lingering || s == Unclear
}

// A StateRule says that a sign on the screen means a state.
type StateRule struct {
	State State
	// When is the sign. If it has no pattern, only Editor counts.
	When   Sign
	Editor Presence
}

// A Presence is what a rule requires of the editor.
type Presence uint8

// What a rule can require of the editor.
const (
	EitherWay Presence = iota
	Showing
	Hidden
)

func (r StateRule) matches(v View) bool {
	switch {
	case r.Editor == Showing && !v.Editor.Showing:
		return false
	case r.Editor == Hidden && v.Editor.Showing:
		return false
	}
	return r.When.Pattern == nil || r.When.shows(v)
}

// ReadState returns the state that the screen shows, or Cleared if it does not tell.
func (p Profile) ReadState(v View) State {
	if p.Patterns != nil {
		return p.Patterns.readState(v)
	}
	if p.FindState != nil {
		return p.FindState(v)
	}
	for _, rule := range p.States {
		if rule.matches(v) {
			return rule.State
		}
	}
	return Cleared
}

// ShowsNewConversation reports whether a new conversation is ready, with no prompt yet.
func (p Profile) ShowsNewConversation(v View) bool {
	if len(p.NewConversation) == 0 || !v.Editor.Showing {
		return false
	}
	for _, sign := range p.NewConversation {
		if !sign.shows(v) {
			return false
		}
	}
	return true
}

// menuHint matches the help that menus give on how to choose, or to leave.
var menuHint = re(`(?i)\b(esc|escape)\b|\benter\b.{0,4}\b(select|confirm|continue)|[❯›●>] +\d+\. `)

// ShowsMenu reports whether a screen without the editor looks like a menu.
func (Profile) ShowsMenu(v View) bool {
	return Sign{In: Anywhere, Pattern: menuHint}.shows(v)
}
