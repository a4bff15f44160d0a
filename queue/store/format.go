package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"

	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

// Format is the version of the files that this lineup writes. It reads older ones too.
// Format 2 added the place and the draft's kind.
const Format = 2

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
	Place    *api.Place     `json:"place,omitempty"`
	Changes  []queue.Change `json:"changes,omitempty"`
	Draft    *row.Row       `json:"draft_row,omitempty"`
	Restored []string       `json:"restored,omitempty"`

	// DraftLine is the draft in format 1, where a leading ! makes it a command.
	DraftLine *string `json:"draft,omitempty"`
}

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

func (r record) appendTo(out []byte) []byte {
	data, _ := json.Marshal(r) // every field can be marshalled
	return fmt.Appendf(out, "%s %s\n", checksum(data), data)
}

// parseRecord reads a line without its newline.
func parseRecord(line []byte) (record, error) {
	sum, data, _ := bytes.Cut(line, []byte(" "))
	if string(sum) != checksum(data) {
		return record{}, errDamaged
	}
	var r record
	err := json.Unmarshal(data, &r)
	if r.Format > Format { // which explains any error
		return record{}, errNewer
	}
	if err != nil {
		return record{}, errDamaged
	}
	if r.DraftLine != nil {
		draft := row.Typed(*r.DraftLine)
		r.Draft = &draft
	}
	return r, nil
}

// contents are what the records of a file add up to.
type contents struct {
	agent string
	dir   string
	place api.Place
	rows  queue.Stored
	draft row.Row
	// restored names the leftovers whose rows are now here, and which may still exist.
	restored []string
}

// apply fails if the record does not fit those before it.
func (c *contents) apply(r record) error {
	if r.Dir != "" {
		c.agent = r.Agent
		c.dir = r.Dir
	}
	if r.Place != nil {
		c.place = *r.Place
	}
	if r.Draft != nil {
		c.draft = *r.Draft
	}
	c.restored = append(c.restored, r.Restored...)
	for _, change := range r.Changes {
		fits := c.rows.Apply(change)
		if !fits {
			return errDamaged
		}
	}
	return nil
}

func (c *contents) hasDraft() bool { return c.draft.Text != "" }

// snapshot returns a whole file that holds the contents and none of their history.
func (c *contents) snapshot() []byte {
	r := record{Format: Format, Agent: c.agent, Dir: c.dir, Place: &c.place, Changes: c.rows.Changes(), Restored: c.restored}
	if c.hasDraft() {
		r.Draft = &c.draft
	}
	return r.appendTo(nil)
}

// parse reads a file. With an error, it returns what came before the problem.
func parse(data []byte) (contents, error) {
	var c contents
	first := true
	for line := range bytes.Lines(data) {
		line, complete := bytes.CutSuffix(line, []byte("\n"))
		if !complete && !first {
			break
		}
		r, err := parseRecord(line)
		if err != nil {
			return c, err
		}
		if first && r.Format == 0 {
			return c, errDamaged
		}
		if err := c.apply(r); err != nil {
			return c, err
		}
		first = false
	}
	return c, nil
}
