package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"lineup/internal/lib/lazyregexp"
	"lineup/queue"
	"lineup/queue/api"
	"lineup/queue/row"
)

// Format is the version of the files that this lineup writes. It reads older ones too.
// Format 2 added the place, the draft's kind and whether a question is open.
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
	Asked    *bool          `json:"asked,omitempty"`
	Changes  []queue.Change `json:"changes,omitempty"`
	Draft    *row.Row       `json:"draft_row,omitempty"`
	Restored []string       `json:"restored,omitempty"`

	// DraftLine is the draft in format 1, where a leading ! makes it a command.
	DraftLine *string `json:"draft,omitempty"`
}

func checksum(data []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(data)) }

func (r record) appendTo(out []byte) []byte {
	data, _ := json.Marshal(r) // every field can be marshalled
	out = append(out, checksum(data)+" "...)
	out = append(out, data...)
	return append(out, '\n')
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
	asked bool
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
	if r.Asked != nil {
		c.asked = *r.Asked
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

// recordSize is about how much text writeTo puts in one record. Neither it nor parse then
// needs a second copy of a large queue in memory.
const recordSize = 64 << 10

// writeTo writes a whole file that holds the contents and none of their history.
func (c *contents) writeTo(w io.Writer) (size int, err error) {
	r := record{Format: Format, Agent: c.agent, Dir: c.dir, Place: &c.place, Restored: c.restored}
	if c.asked {
		r.Asked = &c.asked
	}
	if c.hasDraft() {
		r.Draft = &c.draft
	}
	rest := c.rows.Changes()
	var line []byte
	for size == 0 || len(rest) > 0 {
		r.Changes, rest = cutChanges(rest, recordSize)
		line = r.appendTo(line[:0])
		if _, err := w.Write(line); err != nil {
			return 0, err
		}
		size += len(line)
		r = record{}
	}
	return size, nil
}

// cutChanges cuts a list after the change that brings its rows' text to size.
func cutChanges(changes []queue.Change, size int) (first, rest []queue.Change) {
	for i, change := range changes {
		size -= len(change.Row.Text)
		if size <= 0 {
			return changes[:i+1], changes[i+1:]
		}
	}
	return changes, nil
}

// parse reads a file. With an error, it returns what came before the problem.
func parse(file io.Reader) (contents, error) {
	var c contents
	lines := bufio.NewReader(file)
	for first := true; ; first = false {
		line, err := lines.ReadBytes('\n')
		ended := errors.Is(err, io.EOF)
		switch {
		case ended && (!first || len(line) == 0):
			return c, nil
		case err != nil && !ended:
			return c, err
		}
		r, err := parseRecord(bytes.TrimSuffix(line, []byte("\n")))
		if err != nil {
			return c, err
		}
		if first && r.Format == 0 {
			return c, errDamaged
		}
		if err := c.apply(r); err != nil {
			return c, err
		}
	}
}

// maxHeader has room for a file's format, agent and directory.
const maxHeader = 32 << 10

// parseDir returns the directory that a file names at its start, without reading any row.
func parseDir(file io.Reader) (string, error) {
	start := make([]byte, maxHeader)
	n, err := file.Read(start)
	if err != nil {
		return "", err
	}
	field := dirField.Compiled().FindSubmatch(start[:n])
	if field == nil {
		return "", errDamaged
	}
	var dir string
	err = json.Unmarshal(field[1], &dir)
	return dir, err
}

var dirField = lazyregexp.New(`^\w+ [^\[]*?"dir":("(?:[^"\\]|\\.)*")`)
