package prompt

import (
	"strings"

	"lineup/prompt/editor"
	"lineup/queue/images"
	"lineup/queue/row"
)

// TakesImages reports whether an image that is pasted now would be part of a prompt. In a
// command, a path must stay a path.
func (p *Panel) TakesImages() bool {
	switch p.focus() {
	case onOffer, onSearch, onReview:
		return false
	case onEdit:
		return !p.wouldBeCommand(&p.edit, "")
	default:
		return p.snapshot().Agent != "" && !p.startsCommand() && !p.wouldBeCommand(&p.input, "")
	}
}

// AttachImages adds images at the caret, in the row under edit or else in the input.
func (p *Panel) AttachImages(names []images.Name) {
	var marks []string
	for _, name := range names {
		marks = append(marks, name.Mark())
	}
	p.InsertInPrompt(strings.Join(marks, " "))
}

// InsertInPrompt adds text where AttachImages would, and gives that the keyboard.
func (p *Panel) InsertInPrompt(text string) {
	if p.userFocus != onEdit {
		p.declineOffer()
		p.userFocus = onInput
	}
	f := p.field()
	f.touched = true
	f.Insert(f.labelImages(text))
	p.notices.current = notice{}
	p.followMention()
	p.changed()
}

// showImages puts labels in place of the marks in a field that has just been reset.
func (f *field) showImages() {
	text := f.String()
	if len(images.In(text)) == 0 {
		return
	}
	labelled := f.labelImages(text)
	f.Replace(0, f.Len(), labelled)
	attached := f.Attachments()
	f.Reset(labelled) // or an undo would bring the marks back
	for _, a := range attached {
		f.Declare(a)
	}
}

// labelImages returns text for the field to hold: each image's mark has become a label, which
// the field turns back into that mark.
func (f *field) labelImages(text string) string {
	labels := map[images.Name]string{}
	for _, a := range f.Attachments() {
		labels[images.Name(a.File)] = a.Label
	}
	return images.Replace(text, func(name images.Name) string {
		if labels[name] == "" {
			labels[name] = f.declareImage(name, text)
		}
		return labels[name]
	})
}

// declareImage returns a new label for an image. Neither the field nor the text that is about
// to go into it has the same words.
func (f *field) declareImage(name images.Name, text string) string {
	for n := 1; ; n++ {
		label := images.Label(n)
		if !f.InUse(label) && !strings.Contains(text, label) {
			f.Declare(editor.Attachment{Label: label, Text: name.Mark(), File: string(name)})
			return label
		}
	}
}

// imageNote says of a row that the agent will get the paths of its images.
func (p *Panel) imageNote(r row.Row) line {
	if !p.snapshot().ImagesAsPaths || r.Target() != row.Prompt || len(images.In(r.Text)) == 0 {
		return nil
	}
	return line{ours("image is sent as a path", faint)}
}
