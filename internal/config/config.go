// Package config reads lineup's configuration. No file is needed; a mistake in
// one is an error that names the file, the line and the fix.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"lineup/intercept/keymap"
	"lineup/internal/textfile"
	"lineup/queue"
)

// Config holds the settings.
type Config struct {
	AutoQueue     bool
	QueueWord     string
	QueueCommands bool
	Panel         bool
	PanelHeight   int
	Keys          *keymap.Map
}

// Default returns the settings of a user who has no file.
func Default() Config {
	return Config{AutoQueue: true, QueueWord: queue.Word, QueueCommands: true, Panel: true, PanelHeight: 12, Keys: keymap.Default()}
}

// Path returns where the file is looked for.
func Path() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(os.Getenv("HOME"), ".config")
	}
	return filepath.Join(dir, "lineup", "config.toml")
}

// Load reads the file at path or, if that is empty, the one at Path if any.
func Load(path string) (Config, error) {
	optional := path == ""
	if optional {
		path = Path()
	}
	text, err := textfile.Read(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	} else if err != nil {
		return Config{}, fmt.Errorf("cannot read the configuration: %w", err)
	}
	c, mistake := parse(text)
	if mistake != nil {
		return Config{}, fmt.Errorf("%s:%d: %s", path, mistake.line, mistake.fix)
	}
	return c, nil
}
