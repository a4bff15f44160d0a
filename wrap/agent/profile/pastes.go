package profile

import (
	"strings"
	"unicode/utf16"
)

// maxNewlines is the most that a short paste holds, on a screen that is tall enough.
const maxNewlines = 2

// shortPastes sends text in as few pastes as MaxPaste allows, since the editor does work for
// each. An attachment gets a paste of its own, and ends a piece.
func (in Input) shortPastes(text string, rows int) []Piece {
	p := packer{maxUnits: in.MaxPaste, maxNewlines: min(maxNewlines, rows-in.NewlinePasteRows+1)}
	text = strings.ReplaceAll(text, "\t", "    ") // the editor counts a tab as four spaces
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			p.addNewline()
		}
		for line != "" {
			chunk := firstUnits(line, in.MaxPaste)
			line = line[len(chunk):]
			if matches(in.Attachment, chunk) {
				p.addAttachment(chunk)
			} else {
				p.addText(chunk)
			}
		}
	}
	p.endPiece()
	return p.pieces
}

// A packer fills pastes, and puts them together into pieces.
type packer struct {
	maxUnits, maxNewlines int

	pieces     []Piece
	text, keys strings.Builder // of the piece that is being made
	open       string          // the paste that is being filled
}

func (p *packer) addText(text string) {
	if len(firstUnits(p.open+text, p.maxUnits)) < len(p.open+text) {
		p.endPaste()
	}
	p.open += text
	p.text.WriteString(text)
}

func (p *packer) addNewline() {
	if strings.Count(p.open, "\n") >= p.maxNewlines {
		p.endPaste()
	}
	if p.maxNewlines > 0 {
		p.addText("\n")
		return
	}
	p.keys.WriteString(shiftEnter)
	p.text.WriteString("\n")
}

func (p *packer) addAttachment(text string) {
	p.endPaste()
	p.addText(text)
	p.endPiece()
}

func (p *packer) endPaste() {
	if p.open != "" {
		p.keys.WriteString(paste(p.open))
		p.open = ""
	}
}

func (p *packer) endPiece() {
	p.endPaste()
	if p.keys.Len() > 0 {
		p.pieces = append(p.pieces, Piece{Text: p.text.String(), Keys: p.keys.String()})
		p.text.Reset()
		p.keys.Reset()
	}
}

// firstUnits returns as much of text as fits into so many UTF-16 units.
func firstUnits(text string, units int) string {
	for i, r := range text {
		units -= utf16.RuneLen(r)
		if units < 0 {
			return text[:i]
		}
	}
	return text
}
