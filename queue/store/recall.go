package store

import (
	"errors"
	"slices"
	"time"

	"lineup/queue/api"
)

var errNoLeftover = errors.New("there is no such queue to restore: `lineup restore --list` lists the saved queues")

// Recall finds a leftover for a conversation in dir. After a Peek that finds none,
// there is no error unless some file was unreadable.
func (s *Store) Recall(dir string, recall api.Recall) (api.Leftover, error) {
	if recall.Peek {
		return s.peek(dir)
	}
	saved, scanError := s.dir.Leftovers()
	candidates := slices.DeleteFunc(slices.Concat(s.unsavedLeftovers(), saved), func(l api.Leftover) bool {
		if recall.Name != "" {
			return l.Name != recall.Name
		}
		return l.Dir != dir
	})
	for _, candidate := range candidates {
		claimed, err := s.claim(candidate.Name)
		if !errors.Is(err, errTaken) { // by another lineup, since the scan
			return claimed, err
		}
	}
	return api.Leftover{}, errors.Join(errNoLeftover, scanError)
}

// unsavedLeftovers returns those that the disk has not taken, newest first.
func (s *Store) unsavedLeftovers() []api.Leftover {
	var unsaved []api.Leftover
	for _, j := range slices.Backward(s.journals) {
		if j.ended {
			unsaved = append(unsaved, j.describe(time.Now()))
		}
	}
	return unsaved
}

// claim keeps a leftover from everyone else, until it is restored or released.
func (s *Store) claim(name string) (api.Leftover, error) {
	l, err := s.take(name)
	if err != nil {
		return api.Leftover{}, err
	}
	s.claims[name] = l.journal
	s.stalls.add(name)
	return l.describe(l.modified), nil
}

// take returns a leftover from among the unsaved ones, or else from the disk.
func (s *Store) take(name string) (leftover, error) {
	i := slices.IndexFunc(s.journals, func(j *journal) bool { return j.name == name })
	if i < 0 {
		return s.dir.readLeftover(name, lockAsOwner)
	}
	unsaved := s.journals[i]
	s.journals = slices.Delete(s.journals, i, i+1)
	return leftover{journal: unsaved, modified: time.Now()}, nil
}

// release makes a claimed leftover available again.
func (s *Store) release(name string) {
	claim := s.claims[name]
	if claim == nil {
		return
	}
	s.dropClaim(name)
	if claim.backlog == upToDate {
		claim.close()
	} else {
		s.journals = append(s.journals, claim)
	}
}

func (s *Store) dropClaim(name string) {
	delete(s.claims, name)
	s.stalls.remove(name)
}

// Discard deletes a leftover.
func (d Dir) Discard(name string) error {
	s := d.Open()
	found, err := s.Recall("", api.Recall{Name: name})
	if err != nil {
		return err
	}
	claim := s.claims[found.Name]
	defer claim.close()
	return claim.remove()
}
