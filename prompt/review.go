package prompt

import (
	"fmt"
	"strings"
	"time"

	"lineup/intercept/keys"
	"lineup/internal/lib/glyph"
	"lineup/queue/api"
)

// glance is the least time for which a page must have been on screen before a key counts.
const glance = 30 * time.Millisecond

// A review shows what an agent asks for, or a line that may be a password. It cannot be
// approved until all of it has been on screen.
type review struct {
	of       *api.Review
	scroll   int
	turnedAt time.Time
}

func (p *Panel) beginReview() {
	if first := p.snapshot().Review; first != nil {
		p.review = review{of: first, turnedAt: p.clock.Now()}
		p.userFocus = onReview
	}
}

func (p *Panel) reviewKey(k keys.Key) {
	r := &p.review
	page := p.arrange().room
	onwards := k.Chord == "y" || k.Chord == " " || k.Chord == "down" || k.Chord == "pgdown"
	switch {
	case k.Chord == "esc", k.Chord == "ctrl+c", r.of != p.snapshot().Review:
		p.userFocus = onRows
	case k.Chord == "n":
		p.decide(false)
	case k.At.Sub(r.turnedAt) < glance:
	case k.Chord == "y" && p.reviewAtEnd(page):
		p.decide(true)
	case onwards && !p.reviewAtEnd(page):
		r.scroll += page
		r.turnedAt = p.clock.Now()
	case k.Chord == "up", k.Chord == "pgup":
		r.scroll = max(0, r.scroll-page)
	}
}

func (p *Panel) decide(yes bool) {
	p.userFocus = onRows
	if err := p.conversation.Decide(yes); err != nil {
		p.Notify(Warning, err.Error())
	}
}

func (p *Panel) reviewAtEnd(page int) bool {
	return page > 0 && p.review.scroll+page >= len(p.reviewLines())
}

// reviewLines breaks the text at the edge, so that no character is left out.
func (p *Panel) reviewLines() []line {
	var lines []line
	look := bold
	for text := range strings.SplitSeq(reviewText(p.review.of), "\n") {
		for _, piece := range breakAt(glyph.Inert(text), p.cols-3) {
			lines = append(lines, line{ours(" ", plain), theirs(piece, look)})
		}
		look = plain
	}
	return lines
}

func breakAt(text string, width int) []string {
	var pieces []string
	for {
		piece := glyph.Cut(text, width, "")
		pieces = append(pieces, piece)
		text = text[len(piece):]
		if text == "" || piece == "" {
			return pieces
		}
	}
}

func reviewText(r *api.Review) string {
	if r.MaybeSecret() {
		return "You typed this near a password prompt, so it may be a password. Queue it?\n" + r.Rows[0].Line()
	}
	lines := []string{commandLine(r.Request)}
	for _, each := range r.Rows {
		lines = append(lines, fmt.Sprintf("%s: %s", each.Kind, each.Prefix()+each.Text))
	}
	if r.Request.Op == api.Move {
		lines = append(lines, fmt.Sprintf("to position %d", r.Request.Position))
	} else if r.Request.Text != "" {
		lines = append(lines, "with: "+r.Request.Text)
	}
	return strings.Join(lines, "\n")
}

// commandLine spells a request as the subcommand that made it.
func commandLine(r api.Request) string {
	return joinWords(" ",
		"lineup", string(r.Op),
		only(r.Front, "--front"),
		only(r.Resend, "--resend"),
		only(r.Retry, "--retry"),
		only(r.Skip, "--skip"),
		only(!r.At.IsZero(), "--at "+r.At.Format("Jan 2 15:04")),
	)
}
