package mock

import (
	"encoding/base64"
	"encoding/json"
	"image"
	_ "image/jpeg" // an agent may convert what it is given
	_ "image/png"
	"slices"
	"strings"
)

// A picture has the fields in which the four protocols put an image.
type picture struct {
	Source, InlineData struct{ Data string }
	ImageURL           json.RawMessage `json:"image_url"`
}

// width returns the width of the image, or zero if there is none.
func (p picture) width() int {
	_, inURL, _ := strings.Cut(string(p.ImageURL), ";base64,")
	inURL, _, _ = strings.Cut(inURL, `"`)
	encoded := strings.NewReader(p.Source.Data + p.InlineData.Data + inURL)
	config, _, _ := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, encoded))
	return config.Width
}

// Pictures returns the width of each image that came with a prompt. Tests tell images apart
// by it, as agents encode them afresh.
func (m *Model) Pictures(prompt string) []int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.pictures[prompt]
}

// notePictures keeps the images that have come since the model last spoke.
func (m *Model) notePictures(prompt string, r request) {
	var widths []int
	for _, each := range slices.Concat(r.Messages, r.Input, r.Contents) {
		if each.Role == "assistant" || each.Role == "model" {
			widths = nil
		}
		for _, p := range slices.Concat(each.Content, each.Parts) {
			if width := p.width(); width > 0 {
				widths = append(widths, width)
			}
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.pictures == nil {
		m.pictures = map[string][]int{}
	}
	m.pictures[prompt] = widths
}
