package agent

// Demo returns the profile of lineup's own scripted agent, whose editor has the
// shape of Claude Code's.
func Demo() Profile {
	return Profile{
		Name:       "demo",
		ReadEditor: claudeEditor,
		Type:       func(text string) (string, string) { return pasteThenEnter(padded(text)) },
	}
}
