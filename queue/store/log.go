package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"lineup/queue/api"
)

// maxLog is the size from which the log is renamed. One such older part is kept.
const maxLog = 4 << 20

func (d Dir) logs() (older, newer string) {
	return filepath.Join(string(d), "log.1.jsonl"), filepath.Join(string(d), "log.jsonl")
}

// appendLog reports no failure: the queue's own file, on the same disk, will.
func (d Dir) appendLog(entries []api.Entry) {
	if len(entries) == 0 {
		return
	}
	var data []byte
	for _, entry := range entries {
		line, _ := json.Marshal(entry)
		data = append(append(data, line...), '\n')
	}
	older, newer := d.logs()
	if info, err := os.Stat(newer); err != nil {
		_ = os.MkdirAll(string(d), 0o700)
	} else if info.Size() > maxLog {
		_ = os.Rename(newer, older)
	}
	if file, err := os.OpenFile(newer, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		_, _ = file.Write(data)
		_ = file.Close()
	}
}

// Log returns the log, oldest first. A line that a full disk has cut is left out.
func (d Dir) Log() (entries []api.Entry, err error) {
	older, newer := d.logs()
	for _, path := range []string{older, newer} {
		data, err := os.ReadFile(path)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			// An entry that was appended to a cut line is still whole.
			var entry api.Entry
			if json.Unmarshal(line[max(0, bytes.LastIndex(line, []byte(`{"time":"`))):], &entry) == nil {
				entries = append(entries, entry)
			}
		}
	}
	return entries, nil
}
