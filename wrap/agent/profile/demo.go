package profile

// Demo returns the profile of lineup's own scripted agent, whose editor has the
// shape of Claude Code's.
func Demo() Profile {
	return Profile{Name: "demo", Editor: claudeLayout(), Controls: Controls{Cancel: esc}}
}
