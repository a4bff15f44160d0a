package row

import (
	"fmt"
	"strings"

	"lineup/queue/images"
)

// OutputMark stands, in a prompt, for the result of the last command.
const OutputMark = "{{output}}"

// Line returns the row as it would be typed.
func (r Row) Line() string {
	if r.Kind == Command && !r.Gate {
		return Bang + r.Text
	}
	return r.Prefix() + r.Text
}

// Prefix returns the words that make a command a gate, if it is one.
func (r Row) Prefix() string {
	switch {
	case r.Fixes > 0:
		return fmt.Sprintf("%s --fix=%d ", GateWord, r.Fixes)
	case r.Gate:
		return GateWord + " "
	}
	return ""
}

// Warning returns what to show before a row that may have been sent already.
func (r Row) Warning() string {
	if r.MaybeSent {
		return "(maybe sent) "
	}
	return ""
}

// Label returns the row as lists show it.
func (r Row) Label() string {
	if r.IsNumberedTask() {
		return r.Warning() + r.Task.Label() + ": " + r.Task.Title
	}
	return r.Warning() + images.Labelled(r.Line())
}

// WantsOutput reports whether the row is a prompt that reads the last command's result.
func (r Row) WantsOutput() bool {
	return r.Kind == Prompt && !r.Literal && strings.Contains(r.Text, OutputMark)
}

// Retype returns what to type to get the row again.
func (r Row) Retype() Row {
	if r.Gate {
		return Row{Text: r.Line()}
	}
	return Row{Kind: r.Kind, Text: r.Text, Literal: r.Literal}
}
