// Package keymap says which keys do what. Editing keys, Enter, Esc and the
// arrows are fixed; every other action can be bound in the configuration.
package keymap

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"lineup/intercept/keys"
)

// An Action is something that a key can be bound to.
type Action uint8

// The actions, grouped by where they apply.
const (
	None Action = iota

	Open
	ToggleAuto
	Switch

	SendNow
	Previous
	Next
	Search
	External
	InputHelp

	Up
	Down
	MoveUp
	MoveDown
	Edit
	Delete
	Undo
	Send
	Retry
	Pause
	Collapse
	Auto
	WaitOnLimit
	OtherView
	GiveKeyboard
	Restore
	Review
	Help

	actions
)

// WordGap is the longest pause between two letters of a word. A letter on the rows is an
// order only if no other comes that close after it.
const WordGap = 300 * time.Millisecond

// Moves reports whether the action only moves the selection or its row. That is easily
// taken back, so it need not wait for WordGap.
func (a Action) Moves() bool { return a == Up || a == Down || a == MoveUp || a == MoveDown }

// A Scope is where a binding applies.
type Scope uint8

// The scopes. Keys bound anywhere come before those of the other two.
const (
	Anywhere Scope = iota
	InInput
	OnRows
)

// Scope returns where the action applies.
func (a Action) Scope() Scope {
	switch {
	case a < SendNow:
		return Anywhere
	case a < Up:
		return InInput
	}
	return OnRows
}

var table = [actions]struct {
	name   string
	chords []keys.Chord
}{
	Open:         {"open", []keys.Chord{`ctrl+\`, "alt+q"}},
	ToggleAuto:   {"toggle_auto_queue", []keys.Chord{"alt+j"}},
	Switch:       {"switch", []keys.Chord{"alt+o"}},
	SendNow:      {"send_now", []keys.Chord{"ctrl+s"}},
	Previous:     {"history_previous", []keys.Chord{"ctrl+p"}},
	Next:         {"history_next", []keys.Chord{"ctrl+n"}},
	Search:       {"history_search", []keys.Chord{"ctrl+r"}},
	External:     {"external_editor", []keys.Chord{"ctrl+g"}},
	InputHelp:    {"help", []keys.Chord{"f1"}},
	Up:           {"row_up", []keys.Chord{"k"}},
	Down:         {"row_down", []keys.Chord{"j"}},
	MoveUp:       {"row_move_up", []keys.Chord{"K", "shift+up"}},
	MoveDown:     {"row_move_down", []keys.Chord{"J", "shift+down"}},
	Edit:         {"row_edit", []keys.Chord{"e"}},
	Delete:       {"row_delete", []keys.Chord{"d", "delete"}},
	Undo:         {"row_undo", []keys.Chord{"u"}},
	Send:         {"row_send_now", []keys.Chord{"s"}},
	Retry:        {"row_retry", []keys.Chord{"r"}},
	Pause:        {"row_pause", []keys.Chord{"p"}},
	Collapse:     {"row_collapse", []keys.Chord{"c"}},
	Auto:         {"row_auto_queue", []keys.Chord{"a"}},
	WaitOnLimit:  {"row_wait_on_limit", []keys.Chord{"w"}},
	OtherView:    {"row_other_view", []keys.Chord{"o"}},
	GiveKeyboard: {"row_type_to_command", []keys.Chord{"t"}},
	Restore:      {"row_restore", []keys.Chord{"R"}},
	Review:       {"row_review", []keys.Chord{"v"}},
	Help:         {"row_help", []keys.Chord{"?"}},
}

func (a Action) String() string { return table[a].name }

// Actions returns every action that can be bound.
func Actions() []Action {
	var all []Action
	for a := None + 1; a < actions; a++ {
		all = append(all, a)
	}
	return all
}

// A Map holds the keys of each action.
type Map [actions][]keys.Chord

// Default returns the keys that lineup starts with.
func Default() *Map {
	var m Map
	for a := range m {
		m[a] = table[a].chords
	}
	return &m
}

// Action returns what chord does in a scope.
func (m *Map) Action(scope Scope, chord keys.Chord) Action {
	for a := None + 1; a < actions; a++ {
		if a.Scope() == scope && slices.Contains(m[a], chord) {
			return a
		}
	}
	return None
}

// Check says why an action's keys cannot work, if they cannot.
func (m *Map) Check(a Action) error {
	for _, chord := range m[a] {
		if slices.Contains([]keys.Chord{"enter", "esc", "up", "down", "tab", "backspace", "ctrl+c", "ctrl+z"}, chord) {
			return fmt.Errorf("%s has a fixed meaning: choose another key", chord)
		}
		if a.Scope() != OnRows && utf8.RuneCountInString(string(chord)) == 1 {
			return fmt.Errorf("%q could no longer be typed: add ctrl+ or alt+", chord)
		}
		for b := None + 1; b < actions; b++ {
			clash := a.Scope() == b.Scope() || a.Scope() == Anywhere || b.Scope() == Anywhere
			if a != b && clash && slices.Contains(m[b], chord) {
				return fmt.Errorf("%s is also the key of %s: change one of them", chord, b)
			}
		}
	}
	return nil
}

// Label returns an action's first key as the panel writes it, such as "Ctrl-S".
func (m *Map) Label(a Action) string {
	if len(m[a]) == 0 {
		return ""
	}
	return label(string(m[a][0]))
}

// Labels returns all of an action's keys, written in the same way.
func (m *Map) Labels(a Action) []string {
	var labels []string
	for _, chord := range m[a] {
		labels = append(labels, label(string(chord)))
	}
	return labels
}

func label(chord string) string {
	if utf8.RuneCountInString(chord) == 1 {
		return chord
	}
	parts := strings.Split(chord, "+")
	for i, part := range parts {
		letterWithCtrl := part != "" && strings.HasPrefix(chord, "ctrl")
		if len(part) > 1 || letterWithCtrl {
			parts[i] = strings.ToUpper(part[:1]) + part[1:]
		}
	}
	return strings.Join(parts, "-")
}
