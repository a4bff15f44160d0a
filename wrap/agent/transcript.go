package agent

import "lineup/queue"

// TranscriptEnd returns the row after the conversation of an agent that is at rest. The
// agent will not draw the rows above it again, unless it draws the whole screen. It is zero
// if that cannot be told.
func (a *Agent) TranscriptEnd() int {
	if !a.profile.Known() || a.State() != queue.Ready {
		return 0
	}
	editor := a.profile.ReadEditor(a.screen)
	if !editor.Showing {
		return 0
	}
	end := editor.Top
	for end > 0 && a.screen.Text(end-1) != "" { // hints and rules belong to the editor
		end--
	}
	for end > 0 && a.screen.Text(end-1) == "" { // and so may its margin
		end--
	}
	return end
}

// ShowsEditor reports whether the agent's editor is on its screen at this moment. It is the
// last thing that an agent draws.
func (a *Agent) ShowsEditor() bool {
	return a.profile.Known() && a.profile.ReadEditor(a.screen).Showing
}

// MayRedraw reports whether the agent is one that draws an editor under its conversation, on
// the main screen. After a resize, it may print all that again.
func (a *Agent) MayRedraw() bool { return a.profile.Known() && !a.screen.Alternate() }
