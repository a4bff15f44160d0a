package screen

import "slices"

const (
	maxTableEntries = 4096
	maxTableBytes   = 512 << 10

	// sweepInterval is the fewest new strings between two sweeps of a table. It limits
	// the work when the screen itself shows more than a table can hold.
	sweepInterval = 16
)

// A table numbers the rare strings that cells refer to, so that a cell stays small.
// Number zero means none. Its size is bounded: when it is full, the strings that have
// left the screen are swept out.
type table struct {
	texts      []string // by number, less one
	numbers    map[string]uint16
	free       []uint16 // numbers that a sweep has released
	bytes      int
	sinceSweep int // how many new strings have been offered
}

// A numberSet has an element for each number of a table.
type numberSet [maxTableEntries + 1]bool

func (t *table) get(n uint16) string { return t.texts[n-1] }

// intern returns the number of text. It calls inUse if it needs to make room. If there
// is still none it returns zero, and the text loses its link or its accents when it is
// painted again.
func (t *table) intern(text []byte, inUse func() *numberSet) uint16 {
	if n, ok := t.numbers[string(text)]; ok {
		return n
	}
	t.sinceSweep++
	if !t.hasRoom(text) && t.sinceSweep >= sweepInterval {
		t.sweep(inUse())
	}
	if !t.hasRoom(text) {
		return 0
	}
	return t.add(string(text))
}

func (t *table) hasRoom(text []byte) bool {
	return len(t.numbers) < maxTableEntries && t.bytes+len(text) <= maxTableBytes
}

func (t *table) add(text string) uint16 {
	if t.numbers == nil {
		t.numbers = map[string]uint16{}
	}
	if len(t.free) == 0 {
		t.texts = append(t.texts, "")
		t.free = append(t.free, uint16(len(t.texts)))
	}
	n := t.free[len(t.free)-1]
	t.free = t.free[:len(t.free)-1]
	t.texts[n-1] = text
	t.numbers[text] = n
	t.bytes += len(text)
	return n
}

func (t *table) sweep(inUse *numberSet) {
	for i, text := range t.texts {
		n := uint16(i + 1)
		if text == "" || inUse[n] {
			continue
		}
		delete(t.numbers, text)
		t.texts[i] = ""
		t.free = append(t.free, n)
		t.bytes -= len(text)
	}
	t.sinceSweep = 0
}

func (s *Screen) linksInUse() *numberSet {
	var inUse numberSet
	for _, c := range []Cursor{s.cur, s.mainCur, s.main.saved, s.alt.saved} {
		inUse[c.pen.link] = true
	}
	for _, l := range slices.Concat(s.main.lines, s.alt.lines) {
		inUse[l.deferredPen.link] = true
		for _, c := range l.allCells() {
			inUse[c.pen.link] = true
		}
	}
	return &inUse
}

func (s *Screen) clustersInUse() *numberSet {
	if s.owner != nil {
		return s.owner.clustersInUse()
	}
	var inUse numberSet
	for _, l := range slices.Concat(s.main.lines, s.alt.lines) {
		for _, c := range l.allCells() {
			if c.isCluster() {
				inUse[c.r-firstCluster] = true
			}
		}
	}
	return &inUse
}
