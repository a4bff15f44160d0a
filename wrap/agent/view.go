package agent

import (
	"math"
	"strconv"
	"strings"
)

// This file holds the ways in which profiles read a screen.

const (
	everyRow = math.MaxInt
	// An item of a transcript that fills more rows than this, and whose marker has
	// scrolled away, is a reply and not a notice.
	noticeRows = 8
)

// anyRow reports whether match accepts a row from from up to to.
func (v view) anyRow(from, to int, match func(row string) bool) bool {
	_, rows := v.Size()
	for y := max(from, 0); y < min(to, rows); y++ {
		if match(v.Text(y)) {
			return true
		}
	}
	return false
}

func (v view) shows(text string, from, to int) bool {
	return v.anyRow(from, to, func(row string) bool { return strings.Contains(row, text) })
}

// countBefore reads the number in a phrase such as "2 shells".
func (v view) countBefore(noun string, from, to int) (n int) {
	v.anyRow(from, to, func(row string) bool {
		before, _, found := strings.Cut(row, noun)
		count, err := strconv.Atoi(before[strings.LastIndexByte(before, ' ')+1:])
		if found && err == nil {
			n = count
		}
		return n > 0
	})
	return n
}

// itemAbove finds the last item of a transcript: the nearest row above y that
// starts in column x. If there is none, at is negative.
func (v view) itemAbove(y, x int) (item string, at int) {
	cols, _ := v.Size()
	for at = y - 1; at >= 0; at-- {
		if v.Span(at, x, x+1) != "" {
			return v.Span(at, x, cols), at
		}
	}
	return "", -1
}
