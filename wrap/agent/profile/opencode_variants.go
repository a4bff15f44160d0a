package profile

import (
	"strings"

	"lineup/wrap/screen"
)

// These match the caption under a reply.
var (
	interruptedCaption = re(`^▣.* · interrupted`)
	timedCaption       = re(`^▣ .* · .* · \d[\d.]*(ms|s|m|h)\b`)
)

// opencodeWithoutPlugins reads the screen, as the plugin is not loaded. The caption under
// a reply has a duration only if the turn ended cleanly.
func opencodeWithoutPlugins(p *Profile) {
	p.Signals = "its screen"
	p.Spinner = Sign{}
	p.States = append(p.States,
		StateRule{State: Working, Editor: Showing, When: Sign{In: BelowEditor, Pattern: re(`\binterrupt\b`)}},
		StateRule{State: Idle},
	)
	p.Transcript = Transcript{
		Column: 5,
		Gap:    1,
		Outcomes: []Outcome{
			{State: Idle, Item: interruptedCaption},
			{State: Done, Item: timedCaption},
		},
	}
}

// opencodeMini loads no plugins either. Its caption has a duration even after an error.
func opencodeMini(p *Profile) {
	// After a resize, its footer no longer says that it works. A turn then lasts until its caption.
	atRest := re(`(?m)^(▣|█▀▀█  OpenCode)[^›]*\z`)
	p.States = append(p.States, StateRule{State: Working, Editor: Showing, When: Sign{In: AllAbove, Pattern: atRest, Missing: true}})
	opencodeWithoutPlugins(p)
	p.Editor = Layout{Placeholders: p.Editor.Placeholders, ShowsCursor: true, Find: findOpencodeMiniEditor}
	p.Transcript.Column = 0
	p.Transcript.HidesCancel = true
	p.Transcript.Outcomes = []Outcome{{State: Idle, Item: interruptedCaption}}
	p.Transcript.FindOutcome = findOpencodeMiniOutcome
}

// findOpencodeMiniOutcome looks for an error, in red, before the caption or after it.
func findOpencodeMiniOutcome(v View) State {
	const paragraphGap = 2
	last := Transcript{Gap: 1}.lastItem(v)
	if !timedCaption.MatchString(last.text) || v.Screen.Foreground(last.top-paragraphGap, 0).IsRed() {
		return Unclear
	}
	return Done
}

// miniFooter matches the row that names the mode, in capitals.
var miniFooter = re(`^ \p{Lu}{2,}\b`)

// findOpencodeMiniEditor reads the paragraph around the cursor, which has no marker and no
// edges. A blank row and the footer follow it.
func findOpencodeMiniEditor(l Layout, s *screen.Screen) Editor {
	cursor := s.Cursor()
	last := lastUsedRow(s)
	footer := cursor.Y + 1
	for footer <= last && !miniFooter.MatchString(s.Text(footer)) {
		footer++
	}
	if !l.cursorFits(s) || footer > last {
		return Editor{}
	}

	width, _ := s.Size()
	b := box{top: cursor.Y, end: cursor.Y + 1, right: width}
	for b.top > 0 && s.Text(b.top-1) != "" {
		b.top--
	}
	for b.end < footer && s.Text(b.end) != "" {
		b.end++
	}
	editor := l.read(s, b, cell{x: cursor.X, y: cursor.Y})
	editor.Shell = strings.HasPrefix(s.Text(footer), " SHELL")
	editor.Scrolled = editor.Lines != nil // earlier paragraphs look like the transcript
	return editor
}
