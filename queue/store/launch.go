package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"lineup/queue/api"
)

// This file keeps each directory's last launch, for `lineup continue`.

func (d Dir) launchFile(dir string) string {
	hash := sha256.Sum256([]byte(dir))
	return d.path("launches", fmt.Sprintf("%x.json", hash[:16]))
}

// LastLaunch returns how the last agent in dir was started. If there has been none, the
// error is fs.ErrNotExist.
func (d Dir) LastLaunch(dir string) (api.Launch, error) {
	var launch api.Launch
	path := d.launchFile(dir)
	data, err := os.ReadFile(path)
	if err != nil {
		return launch, err
	}
	err = json.Unmarshal(data, &launch)
	if err != nil || len(launch.Args) == 0 {
		return launch, fmt.Errorf("%s is damaged: start the agent yourself, and then use `lineup restore`", path)
	}
	return launch, nil
}

// saveLaunch replaces the file whole. Only its owner can read it, as a flag may hold a secret.
func (d Dir) saveLaunch(launch api.Launch) error {
	if d == nowhere {
		return errNoHome
	}
	path := d.launchFile(launch.Dir)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return err
	}
	err = errors.Join(json.NewEncoder(file).Encode(launch), file.Close())
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), path)
}

func (s *Store) noteLaunch(job api.Job, j *journal) {
	launch := *job.Launch
	launch.Conversation = job.Conversation
	launch.Queue = j.name
	s.launches = append(s.launches, launch)
}

// saveLaunches keeps what fails for the next time, and reports no failure: the queue's own
// file, on the same disk, will.
func (s *Store) saveLaunches() {
	for len(s.launches) > 0 {
		if err := s.dir.saveLaunch(s.launches[0]); err != nil {
			return
		}
		s.launches = s.launches[1:]
	}
}
