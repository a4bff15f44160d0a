package plan

import (
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"lineup/internal/lib/glyph"
)

// A Mark is what is in a box.
type Mark uint8

// The marks.
const (
	NoBox Mark = iota
	Open
	Ticked
	// OtherMark is one such as [-], which means neither.
	OtherMark
)

// boxStart matches a box. The * after it is how some tools mark an optional task.
var boxStart = lazyregexp.New(`^\[([ \xa0]{0,3}|[ ]?[xX][ ]?|[^\]]\x{fe0f}?)\](\*[ \t\xa0]+|[ \t\xa0]*)`)

// cutBox returns the mark of the box that starts some text, and what follows the box.
func cutBox(text string) (mark Mark, rest string) {
	if !strings.HasPrefix(text, "[") {
		return NoBox, text
	}
	match := boxStart.FindStringSubmatch(text)
	if match == nil {
		return NoBox, text
	}
	rest = text[len(match[0]):]
	inside := strings.TrimSpace(match[1])
	standsAlone := match[2] != "" || rest == ""
	switch {
	case !standsAlone && (match[1] == "" || strings.ContainsAny(rest[:1], "([:")): // a link, or []byte
		return NoBox, text
	case inside == "":
		return Open, rest
	case strings.EqualFold(inside, "x"):
		return Ticked, rest
	case standsAlone:
		return OtherMark, rest
	}
	return NoBox, text
}

// A Box is a check box, with what it takes to find it again in an edited plan.
type Box struct {
	Line int  `json:"line"`
	Mark Mark `json:"mark"`
	// Label holds the words after the box.
	Label string `json:"label"`
	// Under holds the words of the heading and of the unindented item above the box.
	Under string `json:"under,omitempty"`
}

// Boxes returns every box that starts a line of text, an item or a heading. It reads
// any text, because a plan that is being edited need not be one that Parse accepts.
func Boxes(text string) []Box {
	var boxes []Box
	var heading, item string
	number := 0
	for _, raw := range splitLines(text) {
		number++
		l := newLine(glyph.Plain(strings.TrimPrefix(raw, "\ufeff")))
		level := hashes.Compiled().FindString(l.content)
		marker := bullet.Compiled().FindString(l.content)
		mark, rest := cutBox(l.content[len(level)+len(marker):])
		if level != "" || (marker != "" && l.indent == 0) {
			item = ""
		}
		if level != "" {
			heading = label(rest)
		}
		if mark != NoBox {
			boxes = append(boxes, Box{Line: number, Mark: mark, Label: label(rest), Under: strings.TrimSpace(heading + " " + item)})
		}
		if marker != "" && l.indent == 0 {
			item = label(rest)
		}
	}
	return boxes
}

func label(text string) string { return normalize(withoutStatus(shorten(text))) }

var rawBox = lazyregexp.New(`\[[^\[\]\x1b]*\]`)

// SetMarks returns text with the boxes on some lines opened or ticked, and no other change.
func SetMarks(text string, marks map[int]Mark) string {
	var out strings.Builder
	copied := 0
	number := 0
	for start, raw := range splitLines(text) {
		number++
		if marks[number] == NoBox {
			continue
		}
		box := rawBox.FindStringIndex(raw)
		if box == nil {
			continue
		}
		out.WriteString(text[copied : start+box[0]])
		if marks[number] == Ticked {
			out.WriteString("[x]")
		} else {
			out.WriteString("[ ]")
		}
		copied = start + box[1]
	}
	out.WriteString(text[copied:])
	return out.String()
}

// A Match is what became of a box when its plan was edited.
type Match struct {
	// Box has no mark if the box is gone.
	Box
	// Reworded is set if only its place says that it is the same box.
	Reworded bool
}

// Follow returns, for each box of a plan, what it became in an edited copy.
func Follow(before, after []Box) []Match {
	f := follower{before: before, after: after, taken: make([]bool, len(after))}
	f.found = slices.Repeat([]int{notFound}, len(before))
	f.pairEqual(func(b Box) string { return b.Under + "\n" + b.Label }, inOrder)
	f.pairEqual(func(b Box) string { return b.Label }, ifAsMany)
	for _, g := range f.gaps() {
		f.pairExtended(g)
	}
	matches := make([]Match, len(before))
	for i, j := range f.found {
		if j != notFound {
			matches[i].Box = after[j]
		}
	}
	for _, g := range f.gaps() {
		if len(g.before) != len(g.after) {
			continue
		}
		for n, i := range g.before {
			matches[i] = Match{Box: after[g.after[n]], Reworded: true}
		}
	}
	return matches
}

const notFound = -1

type follower struct {
	before []Box
	after  []Box
	// found holds, for each box before, its index after.
	found []int
	taken []bool
}

// A pairing says what to do when a name belongs to more boxes on one side than the other.
type pairing uint8

const (
	inOrder pairing = iota
	ifAsMany
)

func (f *follower) pair(i, j int) {
	f.found[i] = j
	f.taken[j] = true
}

// pairEqual pairs, from top to bottom, the remaining boxes that have the same name.
func (f *follower) pairEqual(name func(Box) string, rule pairing) {
	olds := map[string][]int{}
	for i, box := range f.before {
		if f.found[i] == notFound {
			olds[name(box)] = append(olds[name(box)], i)
		}
	}
	news := map[string][]int{}
	for j, box := range f.after {
		if !f.taken[j] {
			news[name(box)] = append(news[name(box)], j)
		}
	}
	for each, old := range olds {
		if rule == ifAsMany && len(old) != len(news[each]) {
			continue
		}
		for n := range min(len(old), len(news[each])) {
			f.pair(old[n], news[each][n])
		}
	}
}

// A gap is the unpaired boxes, before and after, that follow the same paired box.
type gap struct {
	before []int
	after  []int
}

func (f *follower) gaps() []gap {
	var gaps []gap
	next := 0
	for i := 0; i < len(f.before); {
		if f.found[i] != notFound {
			next = f.found[i] + 1
			i++
			continue
		}
		var g gap
		for ; i < len(f.before) && f.found[i] == notFound; i++ {
			g.before = append(g.before, i)
		}
		for ; next < len(f.after) && !f.taken[next]; next++ {
			g.after = append(g.after, next)
		}
		gaps = append(gaps, g)
	}
	return gaps
}

// pairExtended pairs boxes whose text has only had words added to it.
func (f *follower) pairExtended(g gap) {
	const lookAhead = 20
	rest := g.after
	for _, i := range g.before {
		old := " " + f.before[i].Label + " "
		extends := func(j int) bool { return strings.Contains(" "+f.after[j].Label+" ", old) }
		n := slices.IndexFunc(rest[:min(len(rest), lookAhead)], extends)
		if n >= 0 {
			f.pair(i, rest[n])
			rest = rest[n+1:]
		}
	}
}
