package store

import (
	"errors"
	"os"
	"slices"

	"lineup/queue/api"
)

// This file looks for something to offer when a conversation starts. That must cost the same
// however much has been left over, so the rows of a large file are not read.

// largeFile is the size of such a file.
const largeFile = 1 << 20

// peek returns the newest leftover in dir. If that is large, it has no rows.
func (s *Store) peek(dir string) (api.Leftover, error) {
	names, listError := s.dir.queueNames()
	var small []string
	var found []api.Leftover
	for _, name := range names {
		info, err := os.Stat(s.dir.queueFile(name))
		if err != nil || info.Size() < largeFile {
			small = append(small, name)
			continue
		}
		found = append(found, api.Leftover{Name: name, Dir: s.dir.dirOf(name), Time: info.ModTime(), Large: true})
	}
	read, readError := s.dir.readLeftovers(small)
	problems := errors.Join(listError, readError)

	found = slices.Concat(s.unsavedLeftovers(), read, found)
	found = slices.DeleteFunc(found, func(l api.Leftover) bool { return l.Dir != dir })
	if len(found) == 0 {
		return api.Leftover{}, problems
	}
	return slices.MinFunc(found, newestFirst), problems
}

// dirOf returns a leftover's directory, or nothing if the queue is live or unreadable.
func (d Dir) dirOf(name string) string {
	file, err := openLocked(d.queueFile(name), lockAsReader)
	if err != nil {
		return ""
	}
	defer unlockAndClose(file)
	dir, _ := parseDir(file) // a restore reports any damage
	return dir
}

// HasQueue reports whether a queue with this name is on disk, live or left over.
func (d Dir) HasQueue(name string) bool {
	_, err := os.Stat(d.queueFile(name))
	return err == nil
}
