package screen

import "slices"

// A cell holds a character, which is a rune or one of the values below.
type cell struct {
	r   rune
	pen pen
}

const (
	blank        rune = 0
	wideTail     rune = -1       // the right half of a wide character
	firstCluster rune = 0x110000 // plus a number in Screen.clusters
)

func (c *cell) set(r rune, pen *pen) {
	c.r = r
	c.pen = *pen
}

func (c cell) isCluster() bool { return c.r >= firstCluster }

// A line holds a row's cells as far as the last one written, so clearing and
// scrolling cost nothing per column.
type line struct {
	cells   []cell
	wrapped bool
	// headless is set if the row is the rest of a line that has left the screen.
	headless bool
	// entered is set once a line feed has brought the cursor to the row.
	entered bool

	// uncut is the whole row, if a narrower screen has cut it and it has not changed since.
	uncut []cell

	// A deferred row has no cells yet, only its bytes and the pen that they start with.
	deferred    []byte
	deferredPen pen
}

func (l *line) clear() {
	l.cells = l.cells[:0]
	l.deferred = l.deferred[:0]
	l.wrapped = false
	l.headless = false
	l.uncut = nil
}

// flowsOn reports whether printing the line wraps into the next, as it first did.
func (l *line) flowsOn(cols int) bool { return l.wrapped && len(l.cells) == cols }

// span returns the cells from x to end for the caller to overwrite, blanking
// any wide character that this would cut in half.
func (l *line) span(x, end int) []cell {
	l.split(x)
	l.split(end)
	if have := len(l.cells); have < end {
		l.cells = slices.Grow(l.cells, end-have)[:end]
		clear(l.cells[have:max(have, x)])
	}
	return l.cells[x:end]
}

// reserve returns the cells up to end, for writing from x on. Those past the line's
// end hold anything, and count only once they are committed.
func (l *line) reserve(x, end int) []cell {
	have := len(l.cells)
	l.split(x)
	if cap(l.cells) < end {
		l.cells = slices.Grow(l.cells, end-have)
	}
	if have < x {
		clear(l.cells[have:x])
	}
	return l.cells[:end]
}

// commit takes in the cells written up to end, and blanks what is left of a wide
// character that they have cut in half.
func (l *line) commit(end int) {
	if end >= len(l.cells) {
		l.cells = l.cells[:end]
	} else if l.cells[end].r == wideTail {
		l.cells[end].r = blank
	}
}

// split blanks a wide character that lies across the left edge of column x.
func (l *line) split(x int) {
	if x > 0 && x < len(l.cells) && l.cells[x].r == wideTail {
		l.cells[x-1].r = blank
		l.cells[x].r = blank
	}
}

func (l *line) cut(cols int) {
	l.split(cols)
	l.cells = l.cells[:min(cols, len(l.cells))]
}

// setWidth cuts the row to cols, or gives it back what an earlier call cut off.
func (l *line) setWidth(cols int) {
	if l.uncut != nil {
		l.cells = l.uncut
		l.uncut = nil
	}
	if len(l.cells) > cols {
		l.uncut = slices.Clone(l.cells)
		l.cut(cols)
	}
}

// allCells returns the row's cells, with any that are cut off.
func (l *line) allCells() []cell {
	if l.uncut != nil {
		return l.uncut
	}
	return l.cells
}

// length returns how many cells there are up to the last one with a character.
func (l *line) length() int {
	n := len(l.cells)
	for n > 0 && l.cells[n-1].r == blank {
		n--
	}
	return n
}

func (l *line) erase(x, end int, bg color) {
	if bg == 0 && end >= len(l.cells) {
		l.cut(x)
		l.wrapped = false
		return
	}
	cells := l.span(x, end)
	for i := range cells {
		cells[i] = cell{pen: pen{bg: bg}}
	}
}

func (l *line) insert(x, n, cols int) {
	if x >= len(l.cells) {
		return
	}
	l.split(x)
	blanks := make([]cell, min(n, cols-x))
	l.cells = slices.Insert(l.cells, x, blanks...)
	l.cut(cols)
}

func (l *line) remove(x, n int) {
	if x >= len(l.cells) {
		return
	}
	end := min(x+n, len(l.cells))
	l.split(x)
	l.split(end)
	l.cells = slices.Delete(l.cells, x, end)
}
