package plan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// This file finds the Markdown that is no step. A preview hides some of it, so a
// command in there must never run.

var (
	rule      = regexp.MustCompile(`^((- *){3,}|(\* *){3,}|(_ *){3,}|={3,} *)$`)
	underline = regexp.MustCompile(`^(-{3,}|={3,}) *$`)
	fence     = regexp.MustCompile("^(`{3,}[^`]*|~{3,}.*)$")
	setting   = regexp.MustCompile(`^[\w-]+:`)
)

const openComment, closeComment = "<!--", "-->"

// skipMarkup makes a # line of each line of front matter, comments and rules.
func skipMarkup(lines []string) error {
	for i := 0; i < len(lines); {
		n, err := markup(lines, i)
		if err != nil {
			return fmt.Errorf("%d: %w", i+1, err)
		}
		copy(lines[i:], slices.Repeat([]string{"#"}, n))
		i += max(n, 1)
	}
	return nil
}

// markup returns how many lines of markup start at line i.
func markup(lines []string, i int) (int, error) {
	switch line := strings.TrimRight(lines[i], " \t"); {
	case !startsRow(line):
	case i == 0 && line == "---" && len(lines) > 2 && setting.MatchString(lines[1]) && slices.Contains(lines[2:], "---"):
		return 3 + slices.Index(lines[2:], "---"), nil
	case i > 0 && underline.MatchString(line) && startsRow(lines[i-1]) && !bullet.MatchString(lines[i-1]):
		return 0, errors.New("this makes a heading of the row above: start that with #, or put a blank line between them")
	case rule.MatchString(line):
		return 1, nil
	case fence.MatchString(line):
		return 0, errors.New("each line in this code fence would be a row: indent it all under the prompt that it belongs to")
	case strings.HasPrefix(begin(i, line).lines[0], openComment):
		return comment(lines[i:])
	case strings.HasSuffix(line, closeComment) && !strings.Contains(line, openComment):
		return 0, errors.New("this ends a comment, but no line starts with <!--")
	}
	return 0, nil
}

func startsRow(line string) bool {
	return line != "" && line[0] != '#' && line == strings.TrimLeft(line, indents)
}

func comment(lines []string) (int, error) {
	for n, line := range lines {
		if _, rest, ends := strings.Cut(line, closeComment); ends && strings.TrimSpace(rest) != "" {
			return 0, errors.New("text follows the end of this comment: move it to a line of its own")
		} else if ends {
			return n + 1, nil
		}
	}
	return 0, errors.New("this comment has no -->")
}
