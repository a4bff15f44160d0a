package config

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"
	"lineup/wrap/agent/profile"
)

// An agentTable is [agents.NAME] as it is written. What is not written is nil.
type agentTable struct {
	Like *string `toml:"like"`

	// Ready makes it a program that works a line at a time.
	Ready *string `toml:"ready"`

	Markers      *[]string `toml:"markers"`
	ShellMarker  *string   `toml:"shell_marker"`
	Indent       *int      `toml:"indent"`
	Above        *[]string `toml:"above"`
	Below        *[]string `toml:"below"`
	Placeholders []string  `toml:"placeholders"`
	MaxRows      *int      `toml:"max_rows"`
	ShowsCursor  *bool     `toml:"shows_cursor"`

	Busy        *string `toml:"busy"`
	BusyTitle   *string `toml:"busy_title"`
	Dialog      *string `toml:"dialog"`
	DialogTitle *string `toml:"dialog_title"`
	IdleTitle   *string `toml:"idle_title"`
	Jobs        *string `toml:"jobs"`

	Reply            *string `toml:"reply"`
	Error            *string `toml:"error"`
	Cancelled        *string `toml:"cancelled"`
	TranscriptColumn *int    `toml:"transcript_column"`
	TranscriptGap    *int    `toml:"transcript_gap"`

	Submit     *string `toml:"submit"`
	Cancel     *string `toml:"cancel"`
	NewCommand *string `toml:"new_command"`
	PasteGap   *int    `toml:"paste_gap_ms"`
}

// maxAgentNumber is beyond any column, row or pause that an agent needs.
const maxAgentNumber = 1000

func agentKeys() []string {
	var names []string
	for field := range reflect.TypeFor[agentTable]().Fields() {
		names = append(names, field.Tag.Get("toml"))
	}
	return names
}

// agentHint says what to write for a key of an agent's table.
func agentHint(key string) string {
	switch strings.ToLower(key) {
	case "like":
		return `write the name of a built-in agent in quotes, as in "claude"`
	case "markers", "above", "below", "placeholders":
		return `write a list of texts that are not blank, as in ["> ", "* "]`
	case "shell_marker":
		return `write a text in quotes, as in "!"`
	case "indent", "max_rows", "transcript_column", "transcript_gap", "paste_gap_ms":
		return fmt.Sprintf("write a whole number from 0 to %d, without quotes", maxAgentNumber)
	case "shows_cursor":
		return booleanHint
	case "submit", "cancel":
		return `write one or more keys in quotes, as in "ctrl+j" or "ctrl+x enter"`
	case "new_command":
		return `write a slash command in quotes, as in "/new"`
	default:
		return patternHint
	}
}

func (f file) agents() (map[string]profile.Profile, *mistake) {
	agents := map[string]profile.Profile{}
	for _, name := range slices.Sorted(maps.Keys(f.Agents)) {
		reader := agentReader{name: name, table: f.Agents[name]}
		agents[name] = reader.profile()
		if reader.mistake != nil {
			return nil, reader.mistake
		}
	}
	return agents, nil
}

// An agentReader turns a table into a profile, and keeps the first mistake in it.
type agentReader struct {
	name    string
	table   agentTable
	mistake *mistake
}

func (r *agentReader) refuse(key, problem string) {
	if r.mistake == nil {
		r.mistake = mistakeAt(problem, "agents", r.name, key)
	}
}

func (r *agentReader) refuseTable(message string) {
	if r.mistake == nil {
		r.mistake = &mistake{key: []string{"agents", r.name}, message: message}
	}
}

func (r *agentReader) profile() profile.Profile {
	isFunctionName := regexp.MustCompile(`^\w[\w.-]*$`).MatchString(r.name) // the shell gets a function for it
	if !isFunctionName {
		r.refuseTable(fmt.Sprintf("%q cannot name an agent: use the program's name, in letters, digits, dots and dashes", r.name))
	}
	if r.table.Ready != nil {
		return r.lineProgram()
	}

	p := r.base()
	p.Mend(r.changes())
	watches := r.table.Dialog != nil || r.table.DialogTitle != nil || r.table.IdleTitle != nil
	if watches && p.Known() && !p.Watched() {
		r.refuseTable(r.name + ` needs a pattern that shows when it is working: add busy = 'esc to interrupt', or busy_title`)
	}
	if !p.Known() {
		r.refuseTable(r.name + ` needs a way to find its prompt: add ready = '>>> ' for a REPL, markers = ["> "] for a full-screen editor, or like = "claude"`)
	}
	return p
}

// base returns the profile that the table changes.
func (r *agentReader) base() profile.Profile {
	builtIn := profile.NewCatalog()
	if r.table.Like == nil {
		return builtIn.Recognise([]string{r.name}).Profile
	}
	p, err := builtIn.Named(*r.table.Like)
	if err != nil {
		r.refuse("like", fmt.Sprintf("%q is not built in: use one of %s", *r.table.Like, strings.Join(builtIn.Names(), ", ")))
	}
	return p.Renamed(r.name)
}

func (r *agentReader) lineProgram() profile.Profile {
	applies := []string{"ready", "busy", "dialog", "error", "submit", "cancel", "new_command"}
	table := reflect.ValueOf(r.table)
	for i, key := range agentKeys() {
		if !table.Field(i).IsNil() && !slices.Contains(applies, key) {
			r.refuse(key, "this is for a full-screen agent, and ready is for a REPL: remove one of them")
		}
	}

	changes := r.changes()
	patterns := profile.Patterns{Ready: r.pattern("ready", r.table.Ready), Busy: changes.Busy, Dialog: changes.Dialog, Error: changes.Error}
	p := patterns.Profile(r.name)
	p.Mend(profile.Changes{Submit: changes.Submit, Controls: changes.Controls})
	return p
}

func (r *agentReader) changes() profile.Changes {
	t := r.table
	return profile.Changes{
		Markers:      r.texts("markers", t.Markers),
		ShellMarker:  t.ShellMarker,
		Indent:       r.number("indent", t.Indent),
		Above:        r.texts("above", t.Above),
		Below:        r.texts("below", t.Below),
		Placeholders: *r.texts("placeholders", &t.Placeholders),
		MaxRows:      r.number("max_rows", t.MaxRows),
		ShowsCursor:  t.ShowsCursor,

		Busy:        r.pattern("busy", t.Busy),
		BusyTitle:   r.pattern("busy_title", t.BusyTitle),
		Dialog:      r.pattern("dialog", t.Dialog),
		DialogTitle: r.pattern("dialog_title", t.DialogTitle),
		IdleTitle:   r.pattern("idle_title", t.IdleTitle),
		Jobs:        r.jobsPattern(),

		Reply:            r.pattern("reply", t.Reply),
		Error:            r.pattern("error", t.Error),
		Cancelled:        r.pattern("cancelled", t.Cancelled),
		TranscriptColumn: r.number("transcript_column", t.TranscriptColumn),
		TranscriptGap:    r.number("transcript_gap", t.TranscriptGap),

		Submit:        r.keys("submit", t.Submit),
		Controls:      profile.Controls{New: r.newCommand(), Cancel: r.keys("cancel", t.Cancel)},
		PasteGapMilli: r.number("paste_gap_ms", t.PasteGap),
	}
}

func (r *agentReader) texts(key string, texts *[]string) *[]string {
	isBlank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if texts != nil && slices.ContainsFunc(*texts, isBlank) {
		r.refuse(key, agentHint(key))
	}
	return texts
}

func (r *agentReader) number(key string, n *int) *int {
	if n != nil && (*n < 0 || *n > maxAgentNumber) {
		r.refuse(key, agentHint(key))
		return nil
	}
	return n
}

func (r *agentReader) pattern(key string, source *string) profile.Pattern {
	if source == nil {
		return nil
	}
	if *source == "" {
		r.refuse(key, patternHint)
	}
	pattern, err := lazyregexp.Parse(*source)
	if err != nil {
		r.refuse(key, err.Error())
	}
	return pattern
}

func (r *agentReader) jobsPattern() profile.Pattern {
	pattern := r.pattern("jobs", r.table.Jobs)
	if pattern != nil && pattern.Compiled().NumSubexp() == 0 {
		r.refuse("jobs", `it needs a group for the number of jobs, as in '(\d+) running'`)
	}
	return pattern
}

func (r *agentReader) keys(key string, names *string) string {
	if names == nil {
		return ""
	}
	sent, err := encodeKeys(*names)
	switch {
	case err != nil:
		r.refuse(key, err.Error())
	case sent == "":
		r.refuse(key, agentHint(key))
	}
	return sent
}

func (r *agentReader) newCommand() string {
	command := r.table.NewCommand
	if command == nil {
		return ""
	}
	if profile.SlashWord(*command) == "" {
		r.refuse("new_command", agentHint("new_command"))
	}
	return *command
}
