// Package config reads lineup's configuration. No file is needed; a mistake in
// one is an error that names the file, the line and the fix.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"lineup/intercept/keymap"
	"lineup/internal/lib/home"
	"lineup/internal/lib/textfile"
	"lineup/queue"
	"lineup/queue/row"
	"lineup/wrap/agent/profile"
	"lineup/wrap/ui"
)

// Config holds the settings.
type Config struct {
	AutoQueue     bool
	QueueWord     string
	QueueCommands bool
	Panel         bool
	PanelHeight   int
	Log           bool
	// WaitOnLimit waits out usage limits and outages, and then retries.
	WaitOnLimit   bool
	OnQuestion    queue.OnQuestion
	Notify        ui.Notifier
	NotifyCommand []string
	// SafeScrollback never relies on the terminal's scroll regions.
	SafeScrollback bool
	Keys           *keymap.Map
	// Agents are those that the user describes or mends, by name.
	Agents map[string]profile.Profile
	// Immediate replaces, by an agent's name, the slash commands that never queue by themselves.
	Immediate map[string][]string
}

// Default returns the settings of a user who has no file.
func Default() Config {
	return Config{
		AutoQueue:     true,
		QueueWord:     row.QueueWord,
		QueueCommands: true,
		Panel:         true,
		PanelHeight:   12,
		Log:           true,
		Notify:        ui.Auto,
		Keys:          keymap.Default(),
		Agents:        map[string]profile.Profile{},
	}
}

// Syntax returns how the user writes rows.
func (c Config) Syntax() row.Syntax { return row.Syntax{QueueWord: c.QueueWord, Sequences: true} }

// Catalog returns the agents that lineup knows with these settings.
func (c Config) Catalog() profile.Catalog {
	var described []profile.Profile
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		described = append(described, c.Agents[name])
	}
	catalog := profile.NewCatalog(described...)
	for i, p := range catalog {
		if commands, replaced := c.Immediate[p.Name]; replaced {
			catalog[i].Immediate = commands
		}
	}
	return catalog
}

// Path returns where the file is looked for. It is never a relative path, which would
// let a project supply the settings. It is empty if the user has no home.
func Path() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if filepath.IsAbs(dir) {
		return filepath.Join(dir, "lineup", "config.toml")
	}
	dir = home.Dir()
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, ".config", "lineup", "config.toml")
}

// Load reads the file at path or, if that is empty, the one at Path if there is one.
func Load(path string) (Config, error) {
	optional := path == ""
	if optional {
		path = Path()
	}
	text, err := textfile.Read(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Config{}, fmt.Errorf("cannot read the configuration: %w", err)
	}
	c, mistake := parse(text)
	if mistake != nil {
		return Config{}, fmt.Errorf("%s:%d: %s", path, mistake.lineIn(text), mistake.message)
	}
	return c, nil
}
