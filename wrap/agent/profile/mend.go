package profile

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"lineup/internal/lib/glyph"
)

// Changes are what a user says of an agent in the configuration. Whatever is nil or empty
// stays as it is. docs/profiles.md explains each.
type Changes struct {
	Markers      *[]string
	ShellMarker  *string
	Indent       *int
	Above, Below *[]string
	Placeholders []string
	MaxRows      *int
	ShowsCursor  *bool

	Busy, BusyTitle     Pattern
	Dialog, DialogTitle Pattern
	IdleTitle           Pattern
	Jobs                Pattern

	Reply, Error, Cancelled Pattern
	TranscriptColumn        *int
	TranscriptGap           *int

	Submit        string
	Controls      Controls
	PasteGapMilli *int
}

// Renamed returns the profile of another program that behaves as this one does.
func (p Profile) Renamed(name string) Profile {
	if name == p.Name {
		return p
	}
	p.Name = name
	p.Package = ""
	p.Tested = ""
	p.Oldest = ""
	if len(p.Locate.Processes) > 0 {
		p.Locate.Processes = append(slices.Clone(p.Locate.Processes), name)
	}
	return p
}

// Mend makes the changes to the profile, and to each of its variants.
func (p *Profile) Mend(c Changes) {
	if !p.Known() {
		p.Signals = "its own OSC 7501 reports if it sends any, or else the patterns in the configuration"
		p.Transcript.Gap = 1
	}
	c.apply(p)
	p.Variants = slices.Clone(p.Variants)
	for i, variant := range p.Variants {
		p.Variants[i].Change = func(p *Profile) {
			variant.Change(p)
			c.apply(p)
		}
	}
}

func (c Changes) apply(p *Profile) {
	c.changeEditor(&p.Editor)
	c.changeStates(p)
	c.changeTranscript(&p.Transcript)
	c.changeInput(&p.Input)
	p.Controls.New = cmp.Or(c.Controls.New, p.Controls.New)
	p.Controls.Cancel = cmp.Or(c.Controls.Cancel, p.Controls.Cancel)
	if c.Jobs != nil {
		p.Jobs = []Sign{{In: Anywhere, Pattern: c.Jobs}}
	}
}

func (c Changes) changeEditor(l *Layout) {
	if c.Markers != nil {
		l.setMarkers(*c.Markers)
	}
	setIfGiven(&l.ShellMarker, c.ShellMarker)
	setIfGiven(&l.Indent, c.Indent)
	setIfGiven(&l.Above, c.Above)
	setIfGiven(&l.Below, c.Below)
	setIfGiven(&l.MaxRows, c.MaxRows)
	setIfGiven(&l.ShowsCursor, c.ShowsCursor)
	l.Placeholders = slices.Concat(c.Placeholders, l.Placeholders)
}

// setMarkers takes markers as they are written, with the spaces before the text.
func (l *Layout) setMarkers(written []string) {
	hadNone := len(l.Markers) == 0
	if hadNone && len(written) > 0 {
		l.Find = nil // it would ignore them
		l.Indent = glyph.Width(written[0])
	}
	l.AnySymbol = false
	l.Markers = nil
	for _, marker := range written {
		l.Markers = append(l.Markers, strings.TrimRight(marker, " ")) // the screen keeps no spaces at a row's end
	}
}

// changeStates puts the user's rules before the profile's own.
func (c Changes) changeStates(p *Profile) {
	rules := []StateRule{
		{State: Blocked, When: Sign{In: Title, Pattern: c.DialogTitle}},
		{State: Blocked, When: Sign{In: Anywhere, Pattern: c.Dialog}, Editor: Hidden},
		{State: Working, When: Sign{In: Title, Pattern: c.BusyTitle}},
		{State: Working, When: Sign{In: Anywhere, Pattern: c.Busy}},
	}
	rules = slices.DeleteFunc(rules, func(r StateRule) bool { return r.When.Pattern == nil })
	rules = append(rules, p.States...)

	// Without a sign of work, the lack of one would mean nothing.
	showsWork := slices.ContainsFunc(rules, func(r StateRule) bool { return r.State == Working })
	if !showsWork {
		return
	}
	if c.IdleTitle != nil || len(p.States) == 0 {
		rules = append(rules, StateRule{State: Idle, When: Sign{In: Title, Pattern: c.IdleTitle}})
	}
	p.States = rules
}

func (c Changes) changeTranscript(t *Transcript) {
	outcomes := []Outcome{{State: Idle, Item: c.Cancelled}, {State: Failed, Item: c.Error}, {State: Done, Item: c.Reply}}
	outcomes = slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.Item == nil })
	t.Outcomes = append(outcomes, t.Outcomes...)
	setIfGiven(&t.Column, c.TranscriptColumn)
	setIfGiven(&t.Gap, c.TranscriptGap)
	if c.Error != nil {
		t.Error = allowIndent(c.Error)
	}
}

// allowIndent turns a pattern for an item's text into one for its whole row.
func allowIndent(item Pattern) Pattern {
	rest, anchored := strings.CutPrefix(item.String(), "^")
	if !anchored {
		return item
	}
	return re(`(?:^ *)` + rest)
}

func (c Changes) changeInput(in *Input) {
	if c.Submit != "" {
		in.Submit = c.Submit
		in.SecondSubmit = ""
	}
	if c.PasteGapMilli != nil {
		in.PasteGap = time.Duration(*c.PasteGapMilli) * time.Millisecond
	}
}

func setIfGiven[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}
