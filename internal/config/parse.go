package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A file is the configuration as it is written. A field of type any has two forms.
type file struct {
	AutoQueue       bool                  `toml:"auto_queue"`
	QueueWord       any                   `toml:"queue_word"` // a string, or false
	QueueCommands   bool                  `toml:"queue_commands"`
	Panel           bool                  `toml:"panel"`
	PanelHeight     int                   `toml:"panel_height"`
	Log             bool                  `toml:"log"`
	Notify          any                   `toml:"notify"` // a string or a boolean
	NotifyCommand   string                `toml:"notify_command"`
	WaitOnLimit     bool                  `toml:"wait_on_limit"`
	PauseOnQuestion string                `toml:"pause_on_question"`
	SafeScrollback  bool                  `toml:"safe_scrollback"`
	Keys            map[string]any        `toml:"keys"` // each a string or a list
	Agents          map[string]agentTable `toml:"agents"`
	Immediate       map[string][]string   `toml:"immediate_commands"`
}

func defaultFile() file {
	c := Default()
	return file{
		AutoQueue:       c.AutoQueue,
		QueueWord:       c.QueueWord,
		QueueCommands:   c.QueueCommands,
		Panel:           c.Panel,
		PanelHeight:     c.PanelHeight,
		Log:             c.Log,
		Notify:          string(c.Notify),
		PauseOnQuestion: "auto",
		SafeScrollback:  c.SafeScrollback,
	}
}

// parse checks the syntax, then the names and types, and then the values.
func parse(text string) (Config, *mistake) {
	var document map[string]any
	err := toml.Unmarshal([]byte(text), &document)
	if err != nil {
		return Config{}, syntaxMistake(text, err)
	}
	f := defaultFile()
	err = toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&f)
	if err != nil {
		return Config{}, schemaMistake(err)
	}
	return f.config()
}

func syntaxMistake(text string, err error) *mistake {
	line := lineOf(err)
	lines := strings.Split(text, "\n")
	written := strings.TrimSuffix(lines[min(line, len(lines))-1], "\r")
	if strings.ContainsAny(written, "\r\u00a0") {
		return &mistake{line: line, message: "this line has a no-break space, or ends in CR alone: use plain spaces, and LF or CRLF"}
	}
	name, _, _ := strings.Cut(written, "=")
	name = strings.TrimSpace(name)
	if hint, known := hints[name]; known && !strings.Contains(err.Error(), "already") { // it is not set twice
		return &mistake{line: line, message: name + ": " + hint}
	}
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	return &mistake{line: line, message: problem + `; write name = value, with text in quotes, as in open = 'ctrl+\'`}
}

// schemaMistake explains a setting that does not exist or has the wrong type.
func schemaMistake(err error) *mistake {
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		return unknownSetting(unknown.Errors[0].Key()...)
	}
	var wrongType *toml.DecodeError
	if errors.As(err, &wrongType) && len(wrongType.Key()) > 0 {
		m := badValue(wrongType.Key()...)
		m.line = lineOf(err)
		return m
	}
	return &mistake{line: lineOf(err), message: fmt.Sprint(err, "; see docs/config.md for the settings")}
}

// lineOf returns the line that the decoder names, or else the first.
func lineOf(err error) int {
	var decodeErr *toml.DecodeError
	if !errors.As(err, &decodeErr) {
		return 1
	}
	line, _ := decodeErr.Position()
	return line
}
