package row

import "strings"

// ReplyMark stands, in a prompt, for the last reply of any agent in the queue.
const ReplyMark = "{{reply}}"

// WantsReply reports whether the row is a prompt that reads the last reply.
func (r Row) WantsReply() bool {
	return r.Kind == Prompt && !r.Literal && strings.Contains(r.Text, ReplyMark)
}

// Filled returns the row with a command's result and a reply in place of their marks. Only
// the first mark of each kind gets a copy, so that the size of a prompt stays bounded. Marks
// in those copies are plain text.
func (r Row) Filled(output, reply string) Row {
	if !r.WantsOutput() && !r.WantsReply() {
		return r
	}
	text := replaceLater(r.Text, OutputMark, "the output above")
	text = replaceLater(text, ReplyMark, "the reply above")
	r.Text = Tidy(Prompt, strings.NewReplacer(OutputMark, output, ReplyMark, reply).Replace(text))
	return r
}

// replaceLater replaces every mark but the first.
func replaceLater(text, mark, words string) string {
	before, after, found := strings.Cut(text, mark)
	if !found {
		return text
	}
	return before + mark + strings.ReplaceAll(after, mark, words)
}

// WithNote returns a prompt with a paragraph of lineup's before it. A slash command has
// to come first, so it gets none.
func (r Row) WithNote(note string) Row {
	text := r.Text
	if r.To != "" {
		_, text = splitHandoff(r.Text)
	}
	if strings.HasPrefix(text, "/") {
		return r
	}
	r.Text = note + "\n\n" + text
	if r.To != "" {
		r.Text = ToWord + " " + r.To + " " + r.Text
	}
	return r
}
