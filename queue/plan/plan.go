// Package plan reads a plan: text or Markdown with one row on each line.
//
// Indented lines continue a row. Blank lines, lines that start with #, ticked boxes,
// comments, rules and front matter are skipped; bullets, numbers and empty boxes are
// dropped.
package plan

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"lineup/internal/lib/glyph"
	"lineup/queue"
)

// A Plan is rows, and the line on which each starts.
type Plan struct {
	Rows  []queue.Row
	Lines []int
}

const indents = " \t\u00a0"

var (
	bullet  = regexp.MustCompile(`^([-*+]|\d{1,9}[.)])([\s\xa0]+|$)`)
	box     = regexp.MustCompile(`^\[(?:[ \xa0]|([xX]))\]([\s\xa0]+|$)`)
	lineEnd = regexp.MustCompile(`(?m)[ \t]+$`)
	newline = regexp.MustCompile(`\r\n|\r|\n`)
)

// A draft is a row that later lines may continue.
type draft struct {
	line    int
	lines   []string
	indent  string // of its first continuation
	blanks  int    // lines since its last
	skipped bool
}

func (d *draft) command() bool {
	first := d.lines[0]
	if rest, ok := queue.CutWord(first, queue.Word); ok {
		first = rest
	}
	_, gate := queue.CutWord(first, queue.GateWord)
	return gate || strings.HasPrefix(first, "!") && !strings.HasPrefix(first, "![")
}

// Parse reads a plan. An error starts with the number of its line.
func Parse(text string) (Plan, error) {
	lines := newline.Split(text, -1)
	for i, line := range lines {
		if strings.ContainsAny(line, "\x00\ufffd") {
			return Plan{}, fmt.Errorf("%d: this is not UTF-8 text: save the file as UTF-8, or as UTF-16 with a byte order mark", i+1)
		}
		lines[i] = glyph.Plain(line)
	}
	if err := skipMarkup(lines); err != nil {
		return Plan{}, err
	}
	var p Plan
	var d *draft
	for i, line := range lines {
		words := strings.TrimLeft(line, indents)
		switch indent := line[:len(line)-len(words)]; {
		case strings.TrimSpace(words) == "":
			if d != nil {
				d.blanks++
			}
		case indent != "" && d != nil:
			if err := d.extend(indent, words); err != nil {
				return Plan{}, fmt.Errorf("%d: %w", i+1, err)
			}
		case strings.HasPrefix(words, "#"):
			p.add(d)
			d = nil
		case indent != "":
			return Plan{}, fmt.Errorf("%d: this line is indented, but continues no row: remove the indent", i+1)
		default:
			p.add(d)
			d = begin(i+1, words)
		}
	}
	p.add(d)
	return p, nil
}

func begin(line int, text string) *draft {
	d := &draft{line: line}
	text = text[len(bullet.FindString(text)):]
	if m := box.FindStringSubmatch(text); m != nil {
		text, d.skipped = text[len(m[0]):], m[1] != ""
	}
	d.lines = []string{text}
	return d
}

func (d *draft) extend(indent, words string) error {
	if !d.skipped && d.command() && bullet.MatchString(words) {
		return errors.New("a bullet under a command would run as part of it: remove the indent to make it a row")
	}
	if d.indent == "" {
		d.indent = indent
	}
	rest, _ := strings.CutPrefix(indent, d.indent)
	d.lines = append(d.lines, strings.Repeat("\n", d.blanks)+rest+words)
	d.blanks = 0
	return nil
}

func (p *Plan) add(d *draft) {
	if d == nil || d.skipped {
		return
	}
	row := queue.Row{Text: strings.Join(d.lines, "\n")}
	if d.command() {
		row = queue.Typed(row.Text)
	} else {
		row.Text = lineEnd.ReplaceAllString(row.Text, "")
	}
	if strings.TrimSpace(row.Text) != "" {
		p.Rows, p.Lines = append(p.Rows, row), append(p.Lines, d.line)
	}
}
