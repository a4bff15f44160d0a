package prompt

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"lineup/intercept/keymap"
	"lineup/internal/lib/glyph"
)

var dot = ours(" · ", faint)

// header gives up, as the width shrinks: the hint, the long name of auto-queue, and then
// sharing a line with the status or, if it must share, auto-queue itself.
func (p *Panel) header(mayWrap bool) part {
	width := p.cols - 1
	status := p.status()
	words := p.statusLine(status)
	label := line{p.countLabel()}
	state := cmp.Or(only(p.snapshot().AutoQueue, "on"), "off")
	long := line{dot, ours("auto-queue "+state, faint)}
	short := line{dot, ours("auto "+state, faint)}

	first := slices.Concat(label, line{dot}, words)
	toggle := long
	var more []line
	switch {
	case first.width()+long.width() <= width:
	case mayWrap:
		first = label
		more = p.statusBelow(status, words)
	case first.width()+short.width() <= width:
		toggle = short
	default:
		first = slices.Concat(label, line{dot}, keepEnd(words, width-label.width()-line{dot}.width()))
		toggle = nil
	}
	targets := []target{
		{to: p.cols, action: keymap.Collapse},
		{from: first.width(), to: first.width() + toggle.width(), action: keymap.Auto},
	}
	first = slices.Concat(first, toggle)
	if !p.HasKeyboard() && status.key == "" {
		first = first.with(p.hints(width, p.hint(keymap.Open, "queue")), width)
	}
	return part{lines: append([]line{first}, more...), targets: targets}
}

// statusBelow draws the status on a line of its own. One that names directories may take two.
func (p *Panel) statusBelow(status status, words line) []line {
	indent := line{ours(" ", plain)}
	width := p.cols - 2
	var lines []line
	if p.snapshot().Reason.AboutDirectory() && words.width() > width {
		first := glyph.Cut(words[0].text, width, "")
		lines = append(lines, slices.Concat(indent, line{theirs(first, status.look)}))
		words = slices.Concat(line{theirs(words[0].text[len(first):], status.look)}, words[1:])
	}
	return append(lines, slices.Concat(indent, keepEnd(words, width)))
}

func (p *Panel) countLabel() span {
	n := len(p.snapshot().Rows)
	if n == 0 {
		return ours(" lineup", faint)
	}
	marker := cmp.Or(only(p.list.collapsed, "▸"), "▾")
	return ours(fmt.Sprintf(" %s %d queued", marker, n), bold)
}

func (p *Panel) statusLine(status status) line {
	s := p.snapshot()
	l := line{theirs(status.text, status.look)}
	if status.key != "" {
		l = append(l, dot, ours(status.key, status.look))
	}
	if dir := p.shellDirLabel(); dir != "" {
		l = append(l, dot, theirs("shell in "+dir, plain))
	}
	if p.scene.Caller != "" {
		l = append(l, dot, theirs(p.scene.Caller, warning), ours(" needs you ("+p.keymap.Label(keymap.Switch)+")", warning))
	}
	if s.WaitOnLimit && s.Waiting > 0 && s.ResumeAt.IsZero() {
		l = append(l, dot, ours("retries at usage limits", faint))
	}
	if s.Unsaved {
		l = append(l, dot, ours("not saved", red))
	}
	return l
}

// shellDirLabel names the shell's directory, if that is not the agent's.
func (p *Panel) shellDirLabel() string {
	s := p.snapshot()
	if s.AgentDir == "" || s.ShellDir == s.AgentDir || s.Reason.AboutDirectory() {
		return ""
	}
	if relative, err := filepath.Rel(s.AgentDir, s.ShellDir); err == nil && filepath.IsLocal(relative) {
		return "./" + relative
	}
	return s.ShellDir
}

// keepEnd cuts the first span of l, so that the key named after it stays whole.
func keepEnd(l line, width int) line {
	room := max(width-l[1:].width(), width/3)
	return slices.Concat(l[:1].cut(room), l[1:])
}

// tabsPart draws the switcher, if the user has come to the panel on purpose. Each tab is
// labelled with its key.
func (p *Panel) tabsPart() part {
	onPurpose := p.deliberate || p.focus() == onRows
	if len(p.tabs) == 0 || !onPurpose {
		return part{}
	}
	var l line
	var targets []target
	for i, tab := range p.tabs {
		label := fmt.Sprintf(" %d %s ", i, tab.Name) + only(tab.Queued > 0, fmt.Sprintf("(%d) ", tab.Queued)) + only(tab.Alert, "! ")
		from := l.width()
		l = append(l, ours(" ", plain), theirs(label, tabLook(tab)))
		targets = append(targets, target{from: from, to: l.width(), action: keymap.OtherView, tab: tab.Number})
	}
	return part{lines: []line{l}, targets: targets}
}

func tabLook(tab Tab) style {
	switch {
	case tab.Shown:
		return selected
	case tab.Alert:
		return warning
	}
	return faint
}

// newsLines draws what is between the rows and the input: a message, the lines that may be
// passwords, and a failure.
func (p *Panel) newsLines() []line {
	n := p.notices.current
	look := faint
	if n.level == Warning {
		look = red
	}
	lines := p.paragraph(n.text, look, 3)
	if unconfirmed := p.snapshot().Unconfirmed; unconfirmed > 0 && p.focus() != onReview {
		text := fmt.Sprintf("%s may be a password. To queue or discard, press %s", count(unconfirmed, "line"), p.spellRowKeys(keymap.Review))
		lines = append(lines, p.paragraph(text, warning, 2)...)
	}
	return append(lines, p.failureLines()...)
}

// failureLines shows the prompt that has paused the queue, or else the last failure that
// the user has not seen.
func (p *Panel) failureLines() []line {
	s := p.snapshot()
	var title, message string
	switch results := &s.Results; {
	case p.focus() == onHelp || p.focus() == onReview:
		return nil
	case s.Stop.IsFailure() && s.TurnUnfinished():
		title = "failed: " + cmp.Or(s.Unfinished.Row.Text, "your last prompt")
		message = s.Unfinished.Message
	case results.Unseen > 1:
		title = fmt.Sprintf("%d rows failed; %s", results.Unseen, DescribeFailure(results.Latest))
		message = results.Latest.Message
	case results.Unseen == 1:
		title = DescribeFailure(results.Latest)
		message = results.Latest.Message
	default:
		return nil
	}
	first := slices.Concat(line{ours(" ✗ ", red)}, preview(title, p.cols, red)).cut(p.cols - 1)
	return append([]line{first}, p.paragraph(message, red, 2)...)
}

func (p *Panel) paragraph(text string, look style, maxLines int) []line {
	var lines []line
	for _, each := range wrap(strings.Split(glyph.Inert(text), " "), " ", p.cols-2) {
		lines = append(lines, line{ours(" ", plain), theirs(each, look)})
	}
	return lines[:min(len(lines), maxLines)]
}
