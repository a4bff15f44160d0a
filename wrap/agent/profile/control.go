package profile

// NewCommand returns the slash command that starts a new conversation.
func (p Profile) NewCommand() string {
	switch p.Name {
	case "opencode", "pi", "copilot":
		return "/new"
	default:
		return "/clear"
	}
}

// CancelKeys returns what to send to interrupt a turn.
func (p Profile) CancelKeys() string {
	const esc, unambiguousEsc = "\x1b", "\x1b[27u"
	switch {
	case p.Patterns != nil || !p.Known():
		return "\x03"
	case p.Name == "opencode", p.Name == "copilot": // they want it twice
		return unambiguousEsc + esc
	default:
		return esc
	}
}
