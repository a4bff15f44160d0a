package agent

// AroundEditor returns the screen's rows above and below the editor's text, where some
// agents show their directory. Both are nil while the editor is not showing.
func (a *Agent) AroundEditor() (above, below []string) {
	editor := a.sight.editor
	if !editor.Showing {
		return nil, nil
	}
	_, rows := a.screen.Size()
	for y := range editor.Top {
		above = append(above, a.screen.Text(y))
	}
	for y := editor.End; y < rows; y++ {
		below = append(below, a.screen.Text(y))
	}
	return above, below
}

// Holds reports whether the editor's draft is this prompt, as far as the screen shows.
func (a *Agent) Holds(prompt string) bool { return a.sight.editor.ShowsPartOf(prompt) }
