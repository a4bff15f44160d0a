package profile

import (
	"slices"
	"strings"
)

// A Transcript says how the conversation above the editor is drawn. It is a list of
// items, such as prompts, replies and notices, that each start with a marker.
type Transcript struct {
	// Column is where the markers are. An item's other rows are indented further.
	Column int
	// Gap is how many rows lie between the transcript and the editor's text.
	Gap int
	// Marked, if set, matches the rows that start an item, where the others are not indented.
	Marked Pattern
	// Ignore matches the items that say nothing about how a turn ended.
	Ignore Pattern
	// Outcomes say how a turn ended, by its last item. The first that matches counts.
	Outcomes []Outcome
	// FindOutcome reads an end that Outcomes cannot describe.
	FindOutcome func(View) State
	// HidesCancel is set if a turn that was cancelled or denied something looks like a clean
	// one. The user's keys then decide.
	HidesCancel bool
	// ErrorEnd matches the last rows of an error. If it is set, any other item that is
	// too long for its marker to be on the screen is taken for a reply.
	ErrorEnd Pattern
	// Finished matches a last item that proves that a turn has come and gone.
	Finished Pattern

	// The rest are matched against whole rows.

	// Prompt matches the first row of one of the user's prompts.
	Prompt Pattern
	// Error matches the marker before an error's message, which runs to a blank row.
	Error Pattern
	// Denial is for an agent that carries on when the user denies it something. It matches
	// the row that tells of that.
	Denial Pattern
	// UnknownCommand matches the row that rejects a slash command. Its first group is
	// the message, and its second the command.
	UnknownCommand Pattern
	// NotYet matches the row that refuses a slash command for now, and leaves it in the editor.
	NotYet Pattern
}

// An Outcome says that a turn whose last item matches has ended in a state. Idle means
// that it was cancelled.
type Outcome struct {
	Item  Pattern
	State State
}

const (
	// An item that fills more rows than this is too long for a notice.
	noticeRows = 8
	// errorEndRows is how many of an item's last rows ErrorEnd is tried on.
	errorEndRows = 4
	// scrollBar holds the characters that agents draw down the right of a transcript.
	scrollBar = "█│┃"
)

// An item is one entry of a transcript.
type item struct {
	// text is its first row from the marker on, or empty if that has scrolled away.
	text string
	// top is its first row, if that shows, and end the row after its last.
	top, end int
}

func (t Transcript) lastItem(v View) item {
	width, _ := v.Screen.Size()
	end := v.Editor.Top - t.Gap
	for y := end - 1; y >= 0; y-- {
		hasMarker := v.Screen.Span(y, t.Column, t.Column+1) != ""
		if t.Marked != nil {
			hasMarker = t.Marked.MatchString(v.Screen.Text(y))
		}
		if !hasMarker {
			continue
		}
		text := trimScrollBar(v.Screen.Span(y, t.Column, width))
		if !matches(t.Ignore, text) {
			return item{text: text, top: y, end: end}
		}
		end = y
	}
	return item{end: end}
}

func (t Transcript) isLongReply(v View, last item) bool {
	if t.ErrorEnd == nil || last.text != "" || last.end <= noticeRows {
		return false
	}
	return !anyMatch(t.ErrorEnd, v.rows(last.end-errorEndRows, last.end))
}

// lastAnswer returns the rows between the user's last prompt and the editor.
func (t Transcript) lastAnswer(v View) []string {
	rows := v.rows(0, v.Editor.Top-t.Gap)
	start := 0
	for y, row := range rows {
		rows[y] = trimScrollBar(row)
		if matches(t.Prompt, row) {
			start = y + 1
		}
	}
	return rows[start:]
}

func trimScrollBar(row string) string {
	return strings.TrimRight(row, scrollBar+" ")
}

// ReadOutcome returns how the last turn ended: Done, Failed, Idle or Unclear.
func (p Profile) ReadOutcome(v View) State {
	if p.Patterns != nil {
		return p.Patterns.readOutcome(v)
	}
	last := p.Transcript.lastItem(v)
	for _, outcome := range p.Transcript.Outcomes {
		if outcome.Item.MatchString(last.text) {
			return outcome.State
		}
	}
	if p.Transcript.FindOutcome != nil {
		return p.Transcript.FindOutcome(v)
	}
	if p.Transcript.isLongReply(v, last) || p.turnTaskDone(v) {
		return Done
	}
	return Unclear
}

// ShowsFinishedTurn reports whether the view proves that a turn has come and gone.
func (p Profile) ShowsFinishedTurn(v View) bool {
	if p.Patterns != nil {
		return p.Patterns.Busy == nil
	}
	return p.ProvesEnd(v)
}

// ProvesEnd reports whether a hook or the transcript says outright that a turn has ended.
func (p Profile) ProvesEnd(v View) bool {
	return p.turnTaskDone(v) || matches(p.Transcript.Finished, p.Transcript.lastItem(v).text)
}

// SpinnerHasGone reports whether the screen has caught up with an agent that says it is
// idle, if that can be trusted.
func (p Profile) SpinnerHasGone(v View) bool {
	return p.Spinner.Pattern != nil && !p.Spinner.shows(v)
}

func (p Profile) turnTaskDone(v View) bool {
	return p.TurnTask != "" && v.Tasks[p.TurnTask] == Done
}

// ShowsDenial reports whether the user has denied something since their last prompt.
func (p Profile) ShowsDenial(v View) bool {
	return anyMatch(p.Transcript.Denial, p.Transcript.lastAnswer(v))
}

// ShowsNotYet reports whether, since the last prompt, the agent has said that a slash command must wait.
func (p Profile) ShowsNotYet(v View) bool {
	return anyMatch(p.Transcript.NotYet, p.Transcript.lastAnswer(v))
}

// ReadError returns the last error message since the user's last prompt, with its rows
// joined. It is empty if the screen shows none.
func (p Profile) ReadError(v View) string {
	if p.Patterns != nil {
		return p.Patterns.readError(v)
	}
	marker := p.Transcript.Error
	answer := p.Transcript.lastAnswer(v)
	for y, row := range slices.Backward(answer) {
		if matches(marker, row) {
			answer[y] = row[marker.FindStringIndex(row)[1]:]
			return firstParagraph(answer[y:])
		}
	}
	return ""
}

func firstParagraph(rows []string) string {
	var words []string
	for _, row := range rows {
		if row == "" {
			break
		}
		words = append(words, strings.Fields(row)...)
	}
	return strings.Join(words, " ")
}

// ReadRejection returns the message in which the agent says that it does not know a
// slash command such as "/deplyo". It is empty if the screen shows none.
func (p Profile) ReadRejection(v View, command string) string {
	pattern := p.Transcript.UnknownCommand
	if pattern == nil {
		return ""
	}
	for _, row := range p.Transcript.lastAnswer(v) {
		groups := pattern.FindStringSubmatch(row)
		if len(groups) > 2 && strings.TrimSuffix(groups[2], ".") == strings.TrimSuffix(command, ".") {
			return groups[1]
		}
	}
	return ""
}
