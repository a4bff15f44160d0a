package profile

import (
	"strings"

	"lineup/wrap/screen"
)

// PiecesWith is Pieces for a prompt in which these paths are images. If the editor attaches
// images, each path is a paste of its own, and must show before any more is sent.
func (in Input) PiecesWith(prompt string, images []string, s *screen.Screen) []Piece {
	if len(images) == 0 || !in.AttachesImages || !s.Modes().On(screen.BracketedPaste) {
		return in.Pieces(spaceOut(prompt, images), s)
	}
	rest := in.pad(prompt)
	in.Unpadded = true
	in.Nudge = ""

	var pieces []Piece
	for rest != "" {
		before, image, after := cutAtFirst(rest, images)
		// OpenCode and Cline take a paste of only white space for the clipboard's image.
		if strings.TrimSpace(before) != "" {
			pieces = append(pieces, in.Pieces(before, s)...)
		}
		if image != "" {
			pieces = append(pieces, Piece{Text: image, Keys: paste(quotePath(image))})
		}
		rest = after
	}
	return pieces
}

// quotePath writes a path as a terminal would drop it.
func quotePath(path string) string {
	if strings.ContainsAny(path, " '") {
		return `"` + path + `"`
	}
	return path
}

// spaceOut keeps each path apart from the words around it, so that a model can tell where
// it starts and ends.
func spaceOut(text string, paths []string) string {
	spaced := ""
	for {
		before, path, after := cutAtFirst(text, paths)
		spaced += before
		if path == "" {
			return spaced
		}
		if spaced == "" { // a leading slash could be taken for a command
			spaced = "Image:"
		}
		if !strings.ContainsAny(spaced[len(spaced)-1:], " \n") {
			spaced += " "
		}
		spaced += quotePath(path)
		if after != "" && !strings.ContainsAny(after[:1], " \n") {
			spaced += " "
		}
		text = after
	}
}

// cutAtFirst cuts text around whichever of the paths comes first. If none is in it, all of
// the text is before.
func cutAtFirst(text string, paths []string) (before, path, after string) {
	before = text
	for _, candidate := range paths {
		head, tail, found := strings.Cut(text, candidate)
		if found && len(head) < len(before) {
			before = head
			path = candidate
			after = tail
		}
	}
	return before, path, after
}
