package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"lineup/intercept/keymap"
	"lineup/intercept/keys"
)

// A mistake is what is wrong with a file, and where.
type mistake struct {
	line int
	fix  string
}

// A setter takes a value, or says what it should have been.
type setter func(value *unstable.Node) error

// setters returns what can be set, by its dotted name.
func (c *Config) setters() map[string]setter {
	all := map[string]setter{
		"auto_queue":     boolean(&c.AutoQueue),
		"queue_commands": boolean(&c.QueueCommands),
		"panel":          boolean(&c.Panel),
		"panel_height":   integer(&c.PanelHeight, 2, 100),
		"queue_word":     c.setWord,
	}
	for _, action := range keymap.Actions() {
		all["keys."+action.String()] = chords(&c.Keys[action])
	}
	return all
}

func parse(text string) (Config, *mistake) {
	// The decoder finds what breaks TOML's own rules, such as a key given twice.
	var syntax *toml.DecodeError
	if err := toml.Unmarshal([]byte(text), &struct{}{}); errors.As(err, &syntax) {
		line, _ := syntax.Position()
		return Config{}, &mistake{line, strings.TrimPrefix(err.Error(), "toml: ") + `; write name = value, with text in quotes, as in open = 'ctrl+\'`}
	} else if err != nil {
		return Config{}, &mistake{1, err.Error()}
	}
	c := Default()
	r := reader{setters: c.setters(), lines: map[string]int{}}
	r.parser.Reset([]byte(text))
	for table := ""; r.parser.NextExpression(); {
		if e := r.parser.Expression(); e.Kind != unstable.KeyValue {
			table, _ = r.name("", e)
			table += "."
		} else if m := r.set(table, e); m != nil {
			return Config{}, m
		}
	}
	for _, action := range keymap.Actions() {
		if line, set := r.lines["keys."+action.String()]; set {
			if err := c.Keys.Check(action); err != nil {
				return Config{}, &mistake{line, err.Error()}
			}
		}
	}
	return c, nil
}

type reader struct {
	parser  unstable.Parser
	setters map[string]setter
	lines   map[string]int // where each setting is
}

func (r *reader) name(prefix string, e *unstable.Node) (name string, line int) {
	var parts []string
	for key := e.Key(); key.Next(); {
		parts, line = append(parts, string(key.Node().Data)), r.parser.Shape(key.Node().Raw).Start.Line
	}
	return prefix + strings.Join(parts, "."), line
}

func (r *reader) set(prefix string, e *unstable.Node) *mistake {
	name, line := r.name(prefix, e)
	set, known := r.setters[name]
	switch {
	case known:
		r.lines[name] = line
		if err := set(e.Value()); err != nil {
			return &mistake{line, fmt.Sprintf("%s: %v", name, err)}
		}
	case e.Value().Kind == unstable.InlineTable:
		for inner := e.Value().Children(); inner.Next(); {
			if m := r.set(name+".", inner.Node()); m != nil {
				return m
			}
		}
	default:
		return &mistake{line, fmt.Sprintf("there is no setting %q: %s", name, suggest(name, slices.Sorted(maps.Keys(r.setters))))}
	}
	return nil
}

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
	} else if value.Kind != unstable.String || !regexp.MustCompile(`^(/[\pL\d_-]+)?$`).MatchString(c.QueueWord) {
		return errors.New(`write a slash and one word, as in "/later", or false for none`)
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
