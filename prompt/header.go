package prompt

import (
	"cmp"
	"fmt"
	"slices"

	"lineup/intercept/keymap"
)

// header gives up, as the width shrinks: the hint, the long name of auto-queue,
// and then sharing a line with the status, or if it must share, the name itself.
func (p *Panel) header(s Status, mayWrap bool) part {
	width := p.width - 1
	count, look := ours(" lineup", faint), faint
	if n := len(p.queue.Rows()); n > 0 {
		marker := cmp.Or(only(p.list.collapsed, "▸"), "▾")
		count, look = ours(fmt.Sprintf(" %s %d queued", marker, n), bold), plain
	}
	if s.Alert {
		look = yellow
	}
	dot, state := ours(" · ", faint), cmp.Or(only(p.queue.Auto(), "on"), "off")
	status := line{theirs(s.Text, look)}
	if s.Key != "" {
		status = append(status, dot, ours(s.Key, look))
	}
	if s.Other != "" {
		status = append(status, dot, theirs(s.Other, yellow), ours(" ("+p.keymap.Label(keymap.Switch)+")", yellow))
	}
	if s.Unsaved {
		status = append(status, dot, ours("not saved", red))
	}
	long, short := line{dot, ours("auto-queue "+state, faint)}, line{dot, ours("auto "+state, faint)}
	first, toggle := slices.Concat(line{count, dot}, status), long
	var second []line
	switch {
	case first.width()+long.width() <= width:
	case mayWrap:
		first, second = line{count}, []line{slices.Concat(line{ours(" ", plain)}, keepEnd(status, width-1))}
	case first.width()+short.width() <= width:
		toggle = short
	default:
		first, toggle = slices.Concat(line{count, dot}, keepEnd(status, width-first[:2].width())), nil
	}
	targets := []target{{to: p.width, action: keymap.Collapse}, {from: first.width(), to: first.width() + toggle.width(), action: keymap.Auto}}
	first = slices.Concat(first, toggle)
	if (!p.IsOpen() || s.Suspended) && s.Key == "" {
		first = first.with(p.hints(width, p.hint(keymap.Open, "queue")), width)
	}
	return part{lines: append([]line{first}, second...), targets: targets}
}

// keepEnd cuts the first span of l, so that the key named after it stays whole.
func keepEnd(l line, width int) line {
	return slices.Concat(l[:1].cut(max(width-l[1:].width(), width/3)), l[1:])
}
