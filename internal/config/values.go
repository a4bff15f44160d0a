package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/pelletier/go-toml/v2/unstable"
	"mvdan.cc/sh/v3/shell"

	"lineup/intercept/keys"
	"lineup/queue/row"
	"lineup/wrap/session"
)

func boolean(to *bool) setter {
	return func(value *unstable.Node) error {
		if value.Kind != unstable.Bool {
			return errors.New("write true or false, without quotes")
		}
		*to = string(value.Data) == "true"
		return nil
	}
}

func integer(to *int, least, most int) setter {
	return func(value *unstable.Node) error {
		n, err := strconv.ParseInt(string(value.Data), 0, 0)
		if *to = int(n); value.Kind != unstable.Integer || err != nil || *to < least || *to > most {
			return fmt.Errorf("write a whole number from %d to %d, without quotes", least, most)
		}
		return nil
	}
}

func (c *Config) setWord(value *unstable.Node) error {
	if c.QueueWord = string(value.Data); value.Kind == unstable.Bool && c.QueueWord == "false" {
		c.QueueWord = ""
	} else if value.Kind != unstable.String || !regexp.MustCompile(`^(/[\pL\d_-]+)?$`).MatchString(c.QueueWord) || c.QueueWord == row.GateWord {
		return errors.New(`write a slash and one word other than gate, as in "/later", or false for none`)
	}
	return nil
}

func chords(to *[]keys.Chord) setter {
	return func(value *unstable.Node) error {
		values := []*unstable.Node{value}
		if *to = nil; value.Kind == unstable.Array {
			values = nil
			for each := value.Children(); each.Next(); {
				values = append(values, each.Node())
			}
		}
		for _, v := range values {
			if v.Kind != unstable.String {
				return errors.New(`write a key in quotes, as in "ctrl+q", or a list of them, or [] for none`)
			}
			chord, err := keys.ParseChord(string(v.Data))
			if err != nil {
				return err
			}
			*to = append(*to, chord)
		}
		return nil
	}
}

func (c *Config) setNotify(value *unstable.Node) error {
	if c.Notify = session.Notifier(value.Data); value.Kind == unstable.Bool {
		c.Notify = map[string]session.Notifier{"true": session.Auto, "false": session.Off}[string(value.Data)]
	}
	if !slices.Contains([]session.Notifier{session.Auto, session.OSC9, session.OSC777, session.Bell, session.Off}, c.Notify) {
		return errors.New(`write "auto", "osc9", "osc777", "bell" or "off"`)
	}
	return nil
}

func (c *Config) setNotifyCommand(value *unstable.Node) (err error) {
	if c.NotifyCommand, err = shell.Fields(string(value.Data), nil); value.Kind != unstable.String || err != nil {
		return errors.New(`write one command in quotes, as in "notify-send --urgency=low"`)
	}
	return nil
}

func pattern(to **regexp.Regexp) setter {
	return func(value *unstable.Node) (err error) {
		if value.Kind != unstable.String || len(value.Data) == 0 {
			return errors.New(`write a regular expression in single quotes, as in '>>> '`)
		}
		*to, err = regexp.Compile(string(value.Data))
		return err
	}
}
