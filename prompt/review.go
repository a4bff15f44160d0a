package prompt

import (
	"strings"

	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
)

// A review shows what an agent asks for. It cannot be approved until all of it has
// been on screen.
type review struct {
	text         string
	scroll, page int
	read         bool
}

// SetProposal sets what waits for the user's approval, if anything.
func (p *Panel) SetProposal(text string) {
	if text != p.review.text {
		p.review = review{text: text}
	}
}

func (p *Panel) reviewKey(k keys.Key) Request {
	r := &p.review
	switch {
	case k.Chord == "y" && r.read:
		p.focus = onRows
		return Approve
	case k.Chord == "n":
		p.focus = onRows
		return Refuse
	case k.Chord == "y", k.Chord == " ", k.Chord == "down", k.Chord == "pgdown":
		r.scroll, r.page = r.scroll+r.page, 0 // a page is turned only once it has been drawn
	case k.Chord == "up", k.Chord == "pgup":
		r.scroll = max(0, r.scroll-r.page)
	case k.Chord == "esc", k.Chord == "ctrl+c":
		p.focus = onRows
	}
	return Nothing
}

// reviewLines breaks the proposal at the edge, so that no character is left out.
func (p *Panel) reviewLines() (lines []line) {
	look := bold
	for text := range strings.SplitSeq(p.review.text, "\n") {
		for rest := glyph.Inert(text); ; {
			row := glyph.Cut(rest, p.width-3, "")
			lines = append(lines, line{ours(" ", plain), theirs(row, look)})
			if rest = rest[len(row):]; rest == "" || row == "" {
				break
			}
		}
		look = plain
	}
	return lines
}

func (p *Panel) reviewPart(room int) part {
	r, lines := &p.review, p.reviewLines()
	r.scroll, r.page = min(r.scroll, max(0, len(lines)-room)), room
	r.read = r.read || r.scroll+room >= len(lines)
	return part{lines: lines[r.scroll:min(len(lines), r.scroll+room)]}
}
