package config

import (
	"errors"
	"maps"
	"regexp"
	"slices"

	"mvdan.cc/sh/v3/shell"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/ui"
)

const (
	minPanelHeight = 2
	maxPanelHeight = 100
)

// config checks the values, and converts them.
func (f file) config() (Config, *mistake) {
	c := Config{
		AutoQueue:      f.AutoQueue,
		QueueCommands:  f.QueueCommands,
		Panel:          f.Panel,
		PanelHeight:    f.PanelHeight,
		Log:            f.Log,
		WaitOnLimit:    f.WaitOnLimit,
		SafeScrollback: f.SafeScrollback,
	}
	if c.PanelHeight < minPanelHeight || c.PanelHeight > maxPanelHeight {
		return Config{}, badValue("panel_height")
	}
	var m *mistake
	c.QueueWord, m = f.queueWord()
	if m != nil {
		return Config{}, m
	}
	c.OnQuestion, m = f.onQuestion()
	if m != nil {
		return Config{}, m
	}
	c.Notify, m = f.notifier()
	if m != nil {
		return Config{}, m
	}
	c.NotifyCommand, m = f.notifyCommand()
	if m != nil {
		return Config{}, m
	}
	c.Keys, m = f.keymap()
	if m != nil {
		return Config{}, m
	}
	c.Agents, m = f.agents()
	if m != nil {
		return Config{}, m
	}
	c.Immediate, m = f.immediate(c.Catalog())
	if m != nil {
		return Config{}, m
	}
	return c, nil
}

func (f file) immediate(agents profile.Catalog) (map[string][]string, *mistake) {
	for _, name := range slices.Sorted(maps.Keys(f.Immediate)) {
		if _, err := agents.Named(name); err != nil {
			return nil, mistakeAt(err.Error(), "immediate_commands", name)
		}
		for _, command := range f.Immediate[name] {
			if command == "" || profile.SlashWord(command) != command {
				return nil, badValue("immediate_commands", name)
			}
		}
	}
	return f.Immediate, nil
}

func (f file) queueWord() (string, *mistake) {
	if f.QueueWord == false || f.QueueWord == "" {
		return "", nil
	}
	word, _ := f.QueueWord.(string)
	isSlashWord := regexp.MustCompile(`^/[\pL\d_-]+$`).MatchString(word)
	if !isSlashWord || word == row.GateWord {
		return "", badValue("queue_word")
	}
	return word, nil
}

func (f file) notifier() (ui.Notifier, *mistake) {
	switch f.Notify {
	case true:
		return ui.Auto, nil
	case false:
		return ui.Off, nil
	}
	for _, notifier := range []ui.Notifier{ui.Auto, ui.OSC9, ui.OSC777, ui.Bell, ui.Off} {
		if f.Notify == string(notifier) {
			return notifier, nil
		}
	}
	return "", badValue("notify")
}

func (f file) notifyCommand() ([]string, *mistake) {
	if f.NotifyCommand == "" {
		return nil, nil
	}
	words, err := shell.Fields(f.NotifyCommand, nil)
	if err != nil {
		return nil, badValue("notify_command")
	}
	return words, nil
}

func (f file) keymap() (*keymap.Map, *mistake) {
	bindings := keymap.Default()
	actions := keymap.Actions()
	var changed []keymap.Action
	for _, name := range slices.Sorted(maps.Keys(f.Keys)) {
		i := slices.IndexFunc(actions, func(a keymap.Action) bool { return a.String() == name })
		if i < 0 {
			return nil, unknownSetting("keys", name)
		}
		chords, err := parseChords(f.Keys[name])
		if err != nil {
			return nil, mistakeAt(err.Error(), "keys", name)
		}
		bindings[actions[i]] = chords
		changed = append(changed, actions[i])
	}
	// Clashes are looked for last, so that two actions can swap their keys.
	for _, action := range changed {
		err := bindings.Check(action)
		if err != nil {
			return nil, mistakeAt(err.Error(), "keys", action.String())
		}
	}
	return bindings, nil
}

// parseChords reads one key, or a list of them.
func parseChords(value any) ([]keys.Chord, error) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var chords []keys.Chord
	for _, item := range list {
		name, isString := item.(string)
		if !isString {
			return nil, errors.New(keyHint)
		}
		chord, err := keys.ParseChord(name)
		if err != nil {
			return nil, err
		}
		chords = append(chords, chord)
	}
	return chords, nil
}

func (f file) onQuestion() (queue.OnQuestion, *mistake) {
	switch f.PauseOnQuestion {
	case "auto":
		return queue.PauseIfUnchanged, nil
	case "always":
		return queue.AlwaysPause, nil
	case "never":
		return queue.NeverPause, nil
	}
	return 0, badValue("pause_on_question")
}
