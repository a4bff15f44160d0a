package profile

import (
	"slices"

	"lineup/wrap/screen"
)

// A Variant is another way in which an agent can run for a whole session, such as a mode
// for screen readers.
type Variant struct {
	// Flag turns it on. A variant without one is known by its editor, as a settings file
	// can turn it on too.
	Flag string
	// Change makes the agent's usual profile fit it.
	Change func(*Profile)
}

// forFlags returns the profile for an agent that is started with these arguments.
func (p Profile) forFlags(args []string) Profile {
	for _, variant := range p.Variants {
		if variant.Flag != "" && slices.Contains(args, variant.Flag) {
			variant.Change(&p)
		}
	}
	return p
}

// ForScreen returns p or else its variant, whichever finds an empty editor on the screen.
func (p Profile) ForScreen(s *screen.Screen) (fitting Profile, ok bool) {
	if p.ReadEditor(s).Empty() {
		return p, true
	}
	for _, variant := range p.Variants {
		if variant.Flag != "" {
			continue
		}
		changed := p
		variant.Change(&changed)
		if changed.ReadEditor(s).Empty() {
			return changed, true
		}
	}
	return Profile{}, false
}
