package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"iter"
	"os"
	"slices"

	"lineup/queue/api"
)

// maxLog is the size from which the log is renamed. One such older part is kept.
const maxLog = 4 << 20

// entryStart is how every entry of the log begins.
const entryStart = `{"time":"`

func (d Dir) olderLog() string { return d.path("log.1.jsonl") }

func (d Dir) currentLog() string { return d.path("log.jsonl") }

// appendLog reports no failure: the queue's own file, on the same disk, will.
func (d Dir) appendLog(entries []api.Entry) { _ = d.AppendLog(entries...) }

// AppendLog adds entries to the log.
func (d Dir) AppendLog(entries ...api.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	var data []byte
	for _, entry := range entries {
		line, _ := json.Marshal(entry)
		data = append(data, line...)
		data = append(data, '\n')
	}
	info, err := os.Stat(d.currentLog())
	if err != nil {
		_ = os.MkdirAll(string(d), 0o700)
	} else if info.Size() > maxLog {
		_ = os.Rename(d.currentLog(), d.olderLog())
	}
	file, err := os.OpenFile(d.currentLog(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// Log returns the log's entries, newest first. Each is decoded only when it is asked for. A
// line that a full disk has cut is left out.
func (d Dir) Log() (iter.Seq[api.Entry], error) {
	var lines [][]byte
	for _, path := range []string{d.olderLog(), d.currentLog()} {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		lines = slices.AppendSeq(lines, bytes.Lines(data))
	}
	return func(yield func(api.Entry) bool) {
		for _, line := range slices.Backward(lines) {
			entry, err := parseEntry(line)
			if err == nil && !yield(entry) {
				return
			}
		}
	}, nil
}

// parseEntry reads the last entry on a line: one that was appended to a cut line is
// still whole.
func parseEntry(line []byte) (api.Entry, error) {
	start := max(0, bytes.LastIndex(line, []byte(entryStart)))
	var entry api.Entry
	err := json.Unmarshal(line[start:], &entry)
	return entry, err
}

// ClearLog deletes the whole log. A lineup that is running starts a new one.
func (d Dir) ClearLog() error {
	for _, path := range []string{d.olderLog(), d.currentLog()} {
		err := os.Remove(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
