package control

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
)

// ErrNone says that there is no lineup to choose.
var ErrNone = errors.New("no lineup is running: start one with `lineup AGENT`")

// A Choice holds what tells a subcommand which conversation it is for.
type Choice struct {
	// To is an ID or an agent's name. Inside is the value of api.EnvID.
	To, Inside string
	Dir        string
}

// Choose returns the conversation named by To, else the one that the caller runs
// inside, else the only one in Dir, else the only one.
func (d Dir) Choose(c Choice) (api.ID, error) {
	processes, err := d.running()
	if err != nil {
		return api.ID{}, err
	}
	var id api.ID
	if id.UnmarshalText([]byte(cmp.Or(c.To, c.Inside))) == nil && slices.Contains(processes, id.Process) {
		if c.To != "" || id.Number != 0 {
			return id, nil
		}
		processes = []int{id.Process}
		if response, err := d.Ask(id, api.Request{Op: api.Survey}); err != nil || response.Inside != (api.ID{}) {
			return response.Inside, err
		}
	}
	return c.among(d.survey(processes))
}

// running returns the processes that have a socket.
func (d Dir) running() (processes []int, err error) {
	if err := d.check(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries, _ := os.ReadDir(string(d)) // there is none before the first lineup
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil {
			processes = append(processes, n)
		}
	}
	return processes, nil
}

// survey asks all at once, as one that is suspended does not answer. It removes the
// sockets of the dead.
func (d Dir) survey(processes []int) (all []api.Status) {
	const patience = 2 * time.Second
	answers := make([]chan []api.Status, len(processes))
	for i, process := range processes {
		answers[i] = make(chan []api.Status, 1)
		go func() {
			response, err := d.Ask(api.ID{Process: process}, api.Request{Op: api.Survey})
			if errors.Is(err, syscall.ECONNREFUSED) && syscall.Kill(process, 0) != nil {
				_ = os.Remove(d.socket(process)) // or else the next client will
			}
			answers[i] <- response.All
		}()
	}
	late := time.Now().Add(patience)
	for i, answer := range answers {
		select {
		case statuses := <-answer:
			all = append(all, statuses...)
		case <-time.After(max(time.Until(late), time.Millisecond)):
			all = append(all, api.Status{ID: api.ID{Process: processes[i]}, Agent: "(not answering)"})
		}
	}
	return all
}

func (c Choice) among(all []api.Status) (api.ID, error) {
	if len(all) == 0 {
		return api.ID{}, ErrNone
	}
	keep := func(from []api.Status, wanted func(api.Status) bool) []api.Status {
		return slices.DeleteFunc(slices.Clone(from), func(s api.Status) bool { return !wanted(s) })
	}
	name := func(s api.Status) string { return cmp.Or(s.Agent, "shell") }
	named := keep(all, func(s api.Status) bool { return c.To == "" || name(s) == c.To })
	if agents := keep(named, func(s api.Status) bool { return s.Agent != "" }); len(agents) > 0 {
		named = agents // a wrapped shell is meant only if no agent can be
	}
	for _, found := range [][]api.Status{keep(named, func(s api.Status) bool { return s.Dir == c.Dir }), named} {
		if len(found) == 1 {
			return found[0].ID, nil
		}
	}
	if c.To != "" && len(named) > 0 {
		all = named
	}
	var list strings.Builder
	for _, s := range all {
		fmt.Fprintf(&list, "\n  --to %s\t%s\t%s", s.ID, glyph.Inert(name(s)), glyph.Inert(s.Dir))
	}
	if len(named) == 0 {
		return api.ID{}, fmt.Errorf("no conversation is called %q; these are running:%s", c.To, &list)
	}
	return api.ID{}, fmt.Errorf("several conversations are running; choose one:%s", &list)
}
