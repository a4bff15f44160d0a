package config

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"lineup/intercept/keymap"
	"lineup/wrap/agent/profile"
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
		"auto_queue":      boolean(&c.AutoQueue),
		"queue_commands":  boolean(&c.QueueCommands),
		"panel":           boolean(&c.Panel),
		"panel_height":    integer(&c.PanelHeight, 2, 100),
		"queue_word":      c.setWord,
		"log":             boolean(&c.Log),
		"notify":          c.setNotify,
		"notify_command":  c.setNotifyCommand,
		"safe_scrollback": boolean(&c.Lift),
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
		if lines := strings.Split(text, "\n"); line <= len(lines) && strings.ContainsAny(strings.TrimSuffix(lines[line-1], "\r"), "\r\u00a0") {
			return Config{}, &mistake{line, "this line has a no-break space, or ends in CR alone: use plain spaces, and LF or CRLF"}
		}
		return Config{}, &mistake{line, strings.TrimPrefix(err.Error(), "toml: ") + `; write name = value, with text in quotes, as in open = 'ctrl+\'`}
	} else if err != nil {
		return Config{}, &mistake{1, err.Error()}
	}
	c := Default()
	r := reader{config: &c, setters: c.setters(), lines: map[string]int{}}
	r.parser.Reset([]byte(text))
	for table := ""; r.parser.NextExpression(); {
		if e := r.parser.Expression(); e.Kind != unstable.KeyValue {
			name, line := r.name("", e)
			if table = name + "."; !strings.HasPrefix(name, "agents.") {
				continue
			} else if m := r.describe(table, line); m != nil {
				return Config{}, m
			}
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
	for _, name := range slices.Sorted(maps.Keys(c.Agents)) {
		if c.Agents[name].Ready == nil {
			return Config{}, &mistake{r.lines["agents."+name], name + ` needs a pattern for its prompt: add ready = '>>> ', for example`}
		}
	}
	return c, nil
}

type reader struct {
	config  *Config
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

// describe makes room for the settings of an agent, if a dotted name is one of them.
func (r *reader) describe(dotted string, line int) *mistake {
	rest, isAgent := strings.CutPrefix(dotted, "agents.")
	end := strings.LastIndexByte(rest, '.')
	if !isAgent || end < 0 || r.config.Agents[rest[:end]] != nil {
		return nil
	}
	name, p := rest[:end], &profile.Patterns{}
	if !regexp.MustCompile(`^\w[\w.-]*$`).MatchString(name) { // it becomes a function in the shell
		return &mistake{line, fmt.Sprintf("%q cannot name an agent: use the program's name, in letters, digits, dots and dashes", name)}
	}
	r.config.Agents[name], r.lines["agents."+name] = p, line
	for key, to := range map[string]**regexp.Regexp{"ready": &p.Ready, "busy": &p.Busy, "dialog": &p.Dialog, "error": &p.Error} {
		r.setters["agents."+name+"."+key] = pattern(to)
	}
	return nil
}

func (r *reader) set(prefix string, e *unstable.Node) *mistake {
	name, line := r.name(prefix, e)
	if m := r.describe(name, line); m != nil {
		return m
	}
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
