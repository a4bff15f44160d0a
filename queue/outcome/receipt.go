package outcome

import (
	"fmt"
	"hash/fnv"
	"time"
)

// NewReceipt returns a short name for the serial'th thing that a process has done.
func NewReceipt(process, serial int, now time.Time) string {
	const letters = "23456789abcdefghjkmnpqrstuvwxyz" // none that is easily taken for another
	hash := fnv.New64a()
	_, _ = fmt.Fprint(hash, serial, process, now.UnixNano()) // a hash takes everything
	n := hash.Sum64()
	name := make([]byte, 6)
	for i := range name {
		name[i] = letters[n%uint64(len(letters))]
		n /= uint64(len(letters))
	}
	return string(name)
}

// String sums the changes up, as in "2 files +10 -3".
func (c Changes) String() string {
	switch c.Files {
	case 0:
		return "no change"
	case 1:
		return fmt.Sprintf("1 file +%d -%d", c.Added, c.Removed)
	}
	return fmt.Sprintf("%d files +%d -%d", c.Files, c.Added, c.Removed)
}
