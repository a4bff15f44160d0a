package agent

import (
	"slices"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/wrap/agent/profile"
)

// This file follows a slash command that the user types in the agent's own editor.

const (
	// menuWait is how long after a key the menu of commands may still be the old one.
	menuWait = 100 * time.Millisecond
	// lateMenuWait is how long a busy agent may take to find a match for the typed word.
	lateMenuWait = 1500 * time.Millisecond
)

// A SlashCommand is what Enter would run.
type SlashCommand struct {
	// Line is the draft, as the menu would complete it. It is empty if the draft is no command.
	Line string
	// Immediate is set if the agent answers it at once, even during a turn.
	Immediate bool
	// Partial is set if the menu shows only a part of its name. Tab puts all of it in the editor.
	Partial bool
	// unmatched is set if it is a lone word for which the menu offers nothing.
	unmatched bool
}

// SlashCommand returns the command in the agent's editor.
func (a *Agent) SlashCommand() SlashCommand {
	draft, _ := a.Draft()
	typed := profile.SlashWord(draft)
	if typed == "" || !strings.HasPrefix(draft, typed) {
		return SlashCommand{}
	}
	asTyped := SlashCommand{Line: draft, Immediate: slices.Contains(a.profile.Immediate, typed)}
	selected := a.profile.ReadMenu(a.view())
	movedInMenu := a.typing.inexact
	farGuess := !movedInMenu && !abbreviates(typed, selected.Command)
	switch {
	case draft != typed, asTyped.Immediate && !movedInMenu:
		return asTyped
	case selected.MayBeCut:
		return SlashCommand{Line: draft, Partial: true}
	case selected.Command == "", farGuess:
		asTyped.unmatched = true
		return asTyped
	}
	return SlashCommand{Line: selected.Command, Immediate: slices.Contains(a.profile.Immediate, selected.Command)}
}

// abbreviates reports whether the letters of short are all in long, in order.
func abbreviates(short, long string) bool {
	rest := strings.ToLower(long)
	for _, letter := range strings.ToLower(short) {
		_, after, found := strings.Cut(rest, string(letter))
		if !found {
			return false
		}
		rest = after
	}
	return true
}

// MenuShows reports whether the agent offers to complete a slash command.
func (a *Agent) MenuShows() bool {
	return a.profile.ReadMenu(a.view()).Command != ""
}

// MenuSettled reports whether the menu of commands has had time to follow the last key.
func (a *Agent) MenuSettled() bool {
	return a.profile.SlashMenu.Selected == nil || a.clock.ElapsedOrWake(a.typing.echoedAt, menuWait)
}

// MenuMayBeLate reports whether the menu has no match for the typed word, and may yet get one.
func (a *Agent) MenuMayBeLate() bool {
	hasMenu := a.profile.SlashMenu.Selected != nil
	return hasMenu && a.SlashCommand().unmatched && !a.clock.ElapsedOrWake(a.typing.echoedAt, lateMenuWait)
}

// TypedAside is Typed for a key that runs an immediate command, or that goes to the dialog
// which it opens. Such a key is no part of the turn: Enter submits no prompt, and Esc
// neither cancels nor declines anything.
func (a *Agent) TypedAside(k keys.Key) {
	switch {
	case a.turn.phase == betweenTurns:
		a.Typed(k)
	case k.Chord == "enter" && a.sight.editor.Showing:
		a.noteAside(a.SlashCommand().Line)
		a.typing.burst = false
		a.awaitEmpty(awaitingSubmit)
	default:
		before := a.turn
		a.Typed(k)
		a.turn.cancelledAt = before.cancelledAt
		a.turn.dialog = before.dialog
	}
}
