package plan

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"lineup/internal/lib/lazyregexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// This file asks goldmark for a document's blocks. Inline markup is never parsed,
// because a row holds its text as it was written.

const (
	openComment  = "<!--"
	closeComment = "-->"
)

var (
	errOpenFence   = errors.New("this code fence is never closed: close it, and indent all its lines alike")
	errOpenComment = errors.New("this comment has no -->: close it, and indent all its lines alike")
	errAfterEnd    = errors.New("text follows the end of this comment: move it to a line of its own")
	errTooComplex  = errors.New("the plan is too large or too deeply nested to read beyond this line: split it")
)

// markBlocks marks the lines that are code, comments, rules and headings.
func (d *document) markBlocks() error {
	src := newSource(d.lines)
	work := &budget{steps: maxSteps}
	blockParsers := parser.DefaultBlockParsers()
	for i, each := range blockParsers {
		blockParsers[i].Value = guardedParser{BlockParser: each.Value.(parser.BlockParser), budget: work}
	}
	markdown := parser.NewParser(
		parser.WithBlockParsers(blockParsers...),
		parser.WithParagraphTransformers(util.Prioritized(firstAndLastLine{}, 0)),
	)
	root := markdown.Parse(text.NewReader(src.text))
	if work.spent() {
		return d.refuse(src.lineAt(work.reached), errTooComplex)
	}
	return ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		return ast.WalkContinue, d.markBlock(node, src)
	})
}

func (d *document) markBlock(node ast.Node, src source) error {
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		return d.markFence(src.lineAt(node.Pos()), node.Lines().Len())
	case *ast.CodeBlock:
		first, last := src.span(node)
		d.markBlockLines(first, last, codeLine)
	case *ast.HTMLBlock:
		first, last := src.span(node)
		if node.HasClosure() {
			last = src.lineAt(node.ClosureLine.Start)
		}
		if node.HTMLBlockType == ast.HTMLBlockType2 {
			return d.markComment(first, last)
		}
		d.markBlockLines(first, last, codeLine)
	case *ast.ThematicBreak:
		d.lines[src.lineAt(node.Pos())].kind = ruleLine
	case *ast.Heading:
		d.markHeading(node, src)
	}
	return nil
}

func (d *document) markBlockLines(first, last int, kind lineKind) {
	for i := first; i <= last; i++ {
		d.lines[i].kind = kind
		d.lines[i].continues = i > first
	}
}

// markFence refuses a fence that ends without its closing line. CommonMark allows
// that, but lines that were meant as code would then run, or tasks would be lost.
func (d *document) markFence(first, contentLines int) error {
	last := first + contentLines + 1
	closed := last < len(d.lines) && closingFence.MatchString(d.lines[last].text)
	if !closed {
		return d.refuse(first, errOpenFence)
	}
	reopened := d.lines[first].kind == codeLine
	if reopened {
		return d.refuse(first, errOpenFence)
	}
	d.markBlockLines(first, last, codeLine)
	return nil
}

var closingFence = lazyregexp.New("^[ \t\u00a0>]*(`{3,}|~{3,})[ \t\u00a0]*$")

func (d *document) markComment(first, last int) error {
	if !strings.Contains(d.lines[last].text, closeComment) {
		return d.refuse(first, errOpenComment)
	}
	if !strings.HasSuffix(d.lines[last].words(), closeComment) {
		return d.refuse(last, errAfterEnd)
	}
	d.markBlockLines(first, last, hiddenLine)
	return nil
}

func (d *document) markHeading(heading *ast.Heading, src source) {
	if heading.Parent().Kind() != ast.KindDocument {
		return // a heading inside an item is that item's text
	}
	first := src.lineAt(heading.Pos())
	last := first
	if !hashes.MatchString(d.lines[first].words()) {
		_, last = src.span(heading)
		d.lines[last+1].kind = ruleLine // the underline
	}
	// Several lines above a row of dashes are meant as text and a rule, and so is a command.
	if first == last && !d.isRow(d.lines[first].words()) {
		d.lines[first].kind = headingLine
		d.lines[first].level = heading.Level
	}
}

// A source is the text that goldmark reads. It has the same lines as the document.
type source struct {
	text   []byte
	starts []int
}

func newSource(lines []line) source {
	src := source{starts: make([]int, len(lines))}
	for i, l := range lines {
		src.starts[i] = len(src.text)
		if l.kind != hiddenLine {
			src.text = append(src.text, skeleton(l.text)...)
		}
		src.text = append(src.text, '\n')
	}
	return src
}

// skeleton returns a short line that starts and ends the same blocks as the given one.
// goldmark scans a line again for each level of nesting, so a long one would be slow.
func skeleton(text string) string {
	const maxLead, maxStart = 160, 40
	text = strings.ReplaceAll(text, "\u00a0", " ") // as in text that was copied from a web page
	rest := strings.TrimLeft(text, " \t>-*+_=#.)0123456789")
	lead := min(len(text)-len(rest), maxLead)
	start := min(len(rest), maxStart)
	parts := []string{text[:lead], rest[:start]}
	if strings.Contains(rest[start:], "`") {
		parts = append(parts, " `") // so the line is still no fence
	}
	for _, end := range []string{closeComment, "</pre>", "</script>", "</style>"} {
		if strings.Contains(text, end) {
			parts = append(parts, end)
		}
	}
	return strings.Join(parts, "")
}

// firstAndLastLine drops a paragraph's other lines, for each of which goldmark would
// make a node.
type firstAndLastLine struct{}

func (firstAndLastLine) Transform(paragraph *ast.Paragraph, _ text.Reader, _ parser.Context) {
	lines := paragraph.Lines()
	if lines.Len() > 2 {
		lines.Set(1, lines.At(lines.Len()-1))
		lines.SetSliced(0, 2)
	}
}

func (s source) lineAt(offset int) int { return sort.SearchInts(s.starts, offset+1) - 1 }

// span returns the first and the last line of a block's text.
func (s source) span(node ast.Node) (first, last int) {
	segments := node.Lines()
	return s.lineAt(segments.At(0).Start), s.lineAt(segments.At(segments.Len() - 1).Start)
}

// A budget bounds goldmark's time and memory. Trying a line against an open block is
// one step.
type budget struct {
	steps int
	// reached is the offset at which the steps ran out.
	reached int
}

const (
	maxSteps      = 600_000
	stepsPerBlock = 10
	maxOpenBlocks = 64
)

func (b *budget) spent() bool { return b.steps <= 0 }

func (b *budget) spend(steps int, reader text.Reader) {
	_, position := reader.Position()
	b.reached = position.Start
	b.steps -= steps
}

// A guardedParser is one of goldmark's block parsers that stops when the budget is spent.
type guardedParser struct {
	parser.BlockParser
	budget *budget
}

func (g guardedParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if g.budget.spent() || g.opensPlainHTML(reader) {
		return nil, parser.NoChildren
	}
	if len(pc.OpenedBlocks()) >= maxOpenBlocks {
		g.budget.spend(maxSteps, reader)
		return nil, parser.NoChildren
	}
	node, state := g.BlockParser.Open(parent, reader, pc)
	if node != nil {
		g.budget.spend(stepsPerBlock, reader)
	}
	return node, state
}

func (g guardedParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	if g.budget.spent() {
		return parser.Close
	}
	g.budget.spend(1, reader)
	return g.BlockParser.Continue(node, reader, pc)
}

var rawHTML = lazyregexp.New(`(?i)^ {0,3}<(!--|(pre|script|style)[\s>])`)

// opensPlainHTML reports whether the parser is about to read a tag such as <details>.
// Such a line is left as text, so that lists and code fences below it are still found.
func (g guardedParser) opensPlainHTML(reader text.Reader) bool {
	if !slices.Contains(g.Trigger(), '<') {
		return false
	}
	line, _ := reader.PeekLine()
	return !rawHTML.Compiled().Match(line)
}
