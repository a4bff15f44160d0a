package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"lineup/queue"
)

// Format is the version of the files that this lineup writes and reads.
const Format = 1

var (
	errDamaged = errors.New("damaged")
	errNewer   = errors.New("written by a newer lineup")
)

// A record is one line of a queue's file, after its CRC-32 in hex and a space. A
// line without its newline was never acknowledged, and does not count.
type record struct {
	Format   int            `json:"format,omitempty"` // on the first line
	Agent    string         `json:"agent,omitempty"`
	Dir      string         `json:"dir,omitempty"`
	Changes  []queue.Change `json:"changes,omitempty"`
	Draft    *string        `json:"draft,omitempty"`
	Restored []string       `json:"restored,omitempty"`
}

func (r record) appendTo(out []byte) []byte {
	data, _ := json.Marshal(r) // it has nothing that cannot be
	return fmt.Appendf(out, "%08x %s\n", crc32.ChecksumIEEE(data), data)
}

// contents are what the records of a file come to.
type contents struct {
	agent, dir, draft string
	rows              queue.Stored
	// restored names the leftovers that are now here, and may not be deleted yet.
	restored []string
}

func (c *contents) apply(r record) bool {
	if r.Dir != "" {
		c.agent, c.dir = r.Agent, r.Dir
	}
	if r.Draft != nil {
		c.draft = *r.Draft
	}
	c.restored = append(c.restored, r.Restored...)
	for _, change := range r.Changes {
		if !c.rows.Apply(change) {
			return false
		}
	}
	return true
}

func (c *contents) snapshot() []byte {
	return record{Format, c.agent, c.dir, c.rows.Changes(), &c.draft, c.restored}.appendTo(nil)
}

// parse returns as much as is sound, with any error.
func parse(data []byte) (c contents, err error) {
	const prefix = len("01234567 ")
	first := true
	for line := range bytes.Lines(data) {
		body, whole := bytes.CutSuffix(line[min(prefix, len(line)):], []byte("\n"))
		var r record
		switch {
		case !whole && !first && len(line) > 0 && line[len(line)-1] != '\n':
			return c, nil
		case !bytes.HasPrefix(line, fmt.Appendf(nil, "%08x ", crc32.ChecksumIEEE(body))):
			return c, errDamaged
		case json.Unmarshal(body, &r) != nil && r.Format <= Format, first && r.Format == 0:
			return c, errDamaged
		case r.Format > Format:
			return c, errNewer
		case !c.apply(r):
			return c, errDamaged
		}
		first = false
	}
	return c, nil
}
