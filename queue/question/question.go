// Package question tells whether an agent's reply ends by asking the user something.
package question

import (
	"slices"
	"strings"

	"lineup/internal/lib/lazyregexp"
)

var (
	fence      = lazyregexp.New("^[ \t>]*(```+|~~~+)(.*)")
	inlineCode = lazyregexp.New("``.*?``|`[^`\n]*`")
	linkTarget = lazyregexp.New(`\]\(\S*\)`)
	// An address stops short of a last question mark, which is the sentence's.
	address  = lazyregexp.New(`\b(\w+://|www\.)\S*[^\s?)*_"']`)
	listItem = lazyregexp.New(`^\s*([-*+•]|\**\(?(\d{1,2}|[A-Za-z])[.)]\**)\s`)
	// A mark ends a sentence. The one in a?.b or x ? y : z does not.
	mark = lazyregexp.New(`[^\s?(]\?+[!)*_"'”’»]*(\s|$)|\pL[ \x{a0}\x{202f}]\?[*_]*$|[？؟]`)
)

// Closes reports whether a reply ends in a question.
func Closes(reply string) bool { return Closing(reply) != "" }

// Closing returns the first line with a question in a reply's last paragraph, if it has one.
// A list or a block of code at the end belongs to the paragraph that leads up to it.
func Closing(reply string) string {
	for _, p := range slices.Backward(paragraphs(reply)) {
		if i := slices.IndexFunc(p, asks); i >= 0 {
			return p[i]
		}
		if !listItem.MatchString(p[0]) {
			return ""
		}
	}
	return ""
}

// paragraphs returns the lines of each paragraph, without code blocks, quotations and headings.
func paragraphs(reply string) [][]string {
	var all [][]string
	afterGap := true
	for _, line := range outsideFences(reply) {
		text := strings.TrimSpace(line)
		isIndented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		isCode := isIndented && afterGap && !listItem.MatchString(line)
		switch {
		case text == "", isCode, text[0] == '>', text[0] == '#':
			afterGap = true
		case afterGap:
			all = append(all, []string{text})
			afterGap = false
		default:
			all[len(all)-1] = append(all[len(all)-1], text)
		}
	}
	return all
}

// outsideFences returns the lines of a reply, with an empty one for each fenced block.
func outsideFences(reply string) []string {
	var lines []string
	opening := ""
	for line := range strings.SplitSeq(reply, "\n") {
		groups := fence.FindStringSubmatch(line)
		isFence := groups != nil && !strings.Contains(groups[2], "`")
		switch {
		case opening == "" && isFence:
			opening = groups[1]
			lines = append(lines, "")
		case opening == "":
			lines = append(lines, line)
		case isFence && strings.HasPrefix(groups[1], opening):
			opening = ""
		}
	}
	return lines
}

func asks(line string) bool {
	prose := inlineCode.Compiled().ReplaceAllString(line, "code")
	prose = linkTarget.Compiled().ReplaceAllString(prose, "]")
	prose = address.Compiled().ReplaceAllString(prose, "address")
	return mark.MatchString(prose)
}
