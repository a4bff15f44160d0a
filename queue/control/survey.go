package control

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"lineup/queue/api"
)

const (
	// surveyWait is how long the lineups have to describe themselves.
	surveyWait = 2 * time.Second
	// notAnswering stands for the agent's name in the status of a suspended lineup.
	notAnswering = "(not answering)"
)

// running returns the processes that have a socket. A directory that cannot be used is
// an error only if no process is found elsewhere.
func (dirs Dirs) running() ([]int, error) {
	var processes []int
	var failures []error
	for _, dir := range dirs {
		found, err := dir.running()
		processes = append(processes, found...)
		failures = append(failures, err)
	}
	if len(processes) == 0 {
		return nil, errors.Join(append([]error{ErrNone}, failures...)...)
	}
	slices.Sort(processes)
	return slices.Compact(processes), nil
}

func (d Dir) running() ([]int, error) {
	err := d.check()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(string(d))
	var processes []int
	for _, entry := range entries {
		process, err := strconv.Atoi(entry.Name())
		if err == nil {
			processes = append(processes, process)
		}
	}
	return processes, err
}

// survey returns the conversations of these processes. It asks them all at once,
// because one that is suspended does not answer.
func (dirs Dirs) survey(processes []int) []api.Status {
	answers := make([]chan []api.Status, len(processes))
	for i, process := range processes {
		answers[i] = make(chan []api.Status, 1)
		go func() { answers[i] <- dirs.conversations(process) }()
	}

	var all []api.Status
	deadline := time.Now().Add(surveyWait)
	for i, answer := range answers {
		select {
		case statuses := <-answer:
			all = append(all, statuses...)
		case <-time.After(max(time.Until(deadline), time.Millisecond)):
			all = append(all, api.Status{ID: api.ID{Process: processes[i]}, Agent: notAnswering})
		}
	}
	return all
}

// conversations asks one process. If it is dead, its sockets are removed.
func (dirs Dirs) conversations(process int) []api.Status {
	response, err := dirs.Ask(api.ID{Process: process}, api.Request{Op: api.Survey})
	if !errors.Is(err, syscall.ECONNREFUSED) || isAlive(process) {
		return response.All
	}
	for _, dir := range dirs {
		if dir.check() == nil {
			_ = os.Remove(dir.socket(process)) // the next client tries again
		}
	}
	return nil
}

func isAlive(process int) bool {
	return syscall.Kill(process, 0) == nil
}
