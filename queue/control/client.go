package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"lineup/internal/glyph"
)

// Ask sends one request to the lineup with this ID.
func (d Dir) Ask(id ID, request Request) (response Response, err error) {
	conn, err := net.DialTimeout("unix", d.socket(id), timeout)
	if err != nil {
		return response, err
	}
	defer func() { _ = conn.Close() }() // the answer has been read
	if err = errors.Join(conn.SetDeadline(time.Now().Add(timeout)), json.NewEncoder(conn).Encode(request)); err == nil {
		err = json.NewDecoder(conn).Decode(&response)
	}
	switch {
	case err != nil:
		return response, fmt.Errorf("lineup %d does not answer, and may be suspended: %w", id, err)
	case response.Error != "":
		return response, errors.New(response.Error)
	}
	return response, nil
}

// running returns the IDs that have a live socket, and removes the dead ones.
func (d Dir) running() (ids []ID, err error) {
	if err := d.check(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries, _ := os.ReadDir(string(d)) // there is none before the first lineup
	for _, entry := range entries {
		n, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if conn, err := net.DialTimeout("unix", d.socket(ID(n)), timeout); err == nil {
			ids, _ = append(ids, ID(n)), conn.Close()
		} else if errors.Is(err, syscall.ECONNREFUSED) && syscall.Kill(n, 0) != nil {
			_ = os.Remove(d.socket(ID(n))) // or else the next client will
		}
	}
	return ids, nil
}

// A Choice holds what tells a subcommand which lineup it is for.
type Choice struct {
	// To is an ID or an agent's name. Inside is the value of EnvID.
	To, Inside string
	Dir        string
}

// Choose returns the lineup named by To, else the one that the caller runs
// inside, else the only one in Dir, else the only one.
func (d Dir) Choose(c Choice) (ID, error) {
	ids, err := d.running()
	if err != nil {
		return 0, err
	}
	name := c.To
	if name == "" {
		name = c.Inside
	}
	if i := slices.IndexFunc(ids, func(id ID) bool { return id.String() == name }); i >= 0 {
		return ids[i], nil
	}
	switch {
	case len(ids) == 0:
		return 0, errors.New("no lineup is running: start one with `lineup AGENT`")
	case len(ids) == 1 && c.To == "":
		return ids[0], nil
	}
	return c.among(d.survey(ids))
}

// survey asks all at once, as one that is suspended does not answer.
func (d Dir) survey(ids []ID) []Status {
	const patience = time.Second
	all, answers := make([]Status, len(ids)), make(chan Status, len(ids))
	for i, id := range ids {
		all[i] = Status{ID: id, Agent: "(not answering)"}
		go func() {
			response, _ := d.Ask(id, Request{Op: Show}) // its zero ID matches none
			answers <- response.Status
		}()
	}
	late := time.After(patience)
	for range ids {
		select {
		case status := <-answers:
			if i := slices.Index(ids, status.ID); i >= 0 {
				all[i] = status
			}
		case <-late:
			return all
		}
	}
	return all
}

func (c Choice) among(all []Status) (ID, error) {
	named := slices.DeleteFunc(slices.Clone(all), func(s Status) bool { return c.To != "" && s.Agent != c.To })
	here := slices.DeleteFunc(slices.Clone(named), func(s Status) bool { return s.Dir != c.Dir })
	for _, found := range [][]Status{here, named} {
		if len(found) == 1 {
			return found[0].ID, nil
		}
	}
	var list strings.Builder
	for _, s := range all {
		fmt.Fprintf(&list, "\n  --to %d\t%s\t%s", s.ID, glyph.Inert(s.Agent), glyph.Inert(s.Dir))
	}
	if len(named) == 0 {
		return 0, fmt.Errorf("no lineup is called %q; these are running:%s", c.To, &list)
	}
	return 0, fmt.Errorf("several lineups are running; choose one:%s", &list)
}
