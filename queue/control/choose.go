package control

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lineup/internal/lib/glyph"
	"lineup/queue/api"
)

// ErrNone says that there is no lineup to choose.
var ErrNone = errors.New("no lineup is running: start one with `lineup AGENT`")

// A Choice holds what tells a subcommand which conversation it is for.
type Choice struct {
	// To is the value of --to: an ID or an agent's name.
	To string
	// Inside is the value of api.EnvID.
	Inside string
	// Dir is the caller's physical directory.
	Dir string
	// Changes is set if the subcommand changes a queue. It then takes To to reach
	// another project.
	Changes bool
}

// Choose returns the conversation named by To, else the one that the caller runs
// inside, else the only one in Dir, else the only one in Dir's project. A subcommand
// that changes nothing also gets the only one anywhere.
func (dirs Dirs) Choose(c Choice) (api.ID, error) {
	processes, err := dirs.running()
	if err != nil {
		return api.ID{}, err
	}
	id, isRunning := parseID(cmp.Or(c.To, c.Inside), processes)
	switch {
	case isRunning && c.To != "":
		return id, nil
	case isRunning && dirs.isInside(c, id):
		return dirs.chooseInside(c, id)
	}
	return c.among(dirs.survey(processes))
}

// All returns the status of every conversation.
func (dirs Dirs) All() ([]api.Status, error) {
	processes, err := dirs.running()
	if errors.Is(err, ErrNone) {
		return nil, nil
	}
	return dirs.survey(processes), err
}

// parseID reports whether text is an ID in one of these processes.
func parseID(text string, processes []int) (api.ID, bool) {
	var id api.ID
	err := id.UnmarshalText([]byte(text))
	return id, err == nil && slices.Contains(processes, id.Process)
}

// isInside reports whether to believe the variable. Every pane of a tmux server that
// was started under lineup has it too, whatever its project.
func (dirs Dirs) isInside(c Choice, id api.ID) bool {
	if !c.Changes || Descends(id.Process) {
		return true
	}
	return slices.ContainsFunc(dirs.survey([]int{id.Process}), func(s api.Status) bool {
		isMeant := id.Number == 0 || s.ID == id
		return isMeant && c.inProject(s)
	})
}

// chooseInside finds the conversation for a caller that runs under a lineup. In a
// wrapped shell, the ID names only the process.
func (dirs Dirs) chooseInside(c Choice, id api.ID) (api.ID, error) {
	if id.Number != 0 {
		return id, nil
	}
	response, err := dirs.Ask(id, api.Request{Op: api.Survey})
	if err != nil {
		return api.ID{}, err
	}
	if response.Inside != (api.ID{}) {
		return response.Inside, nil
	}
	return c.among(response.All)
}

func (c Choice) among(all []api.Status) (api.ID, error) {
	if len(all) == 0 {
		return api.ID{}, ErrNone
	}
	found := all
	if c.To != "" {
		found = filter(all, c.isNamed)
	}
	if len(found) == 0 {
		return api.ID{}, fmt.Errorf("no conversation is called %q; these are running:%s", c.To, listChoices(all))
	}

	mustBeInProject := c.Changes && c.To == ""
	if mustBeInProject && !slices.ContainsFunc(found, c.inProject) {
		return api.ID{}, errNotInProject(all)
	}
	best := prefer(found, c.inProject)
	best = prefer(best, isHost)
	best = prefer(best, hasAgent)
	best = prefer(best, c.inDir)
	if len(best) > 1 {
		return api.ID{}, fmt.Errorf("several conversations are running; choose one with --to:%s", listChoices(found))
	}
	return best[0].ID, nil
}

func errNotInProject(all []api.Status) error {
	problem := "no lineup is running in this project"
	if slices.ContainsFunc(all, isSilent) {
		problem = "no lineup answered in this project, and one may be suspended"
	}
	return fmt.Errorf("%s; to change another queue, choose it with --to:%s", problem, listChoices(all))
}

func (c Choice) isNamed(s api.Status) bool   { return nameOf(s) == c.To }
func (c Choice) inDir(s api.Status) bool     { return s.Dir == c.Dir }
func (c Choice) inProject(s api.Status) bool { return sameProject(s.Dir, c.Dir) }

func hasAgent(s api.Status) bool { return s.Agent != "" }
func isHost(s api.Status) bool   { return s.Host == api.ID{} }
func isSilent(s api.Status) bool { return s.Agent == notAnswering }
func nameOf(s api.Status) string { return cmp.Or(s.Agent, "shell") }

func filter(all []api.Status, wanted func(api.Status) bool) []api.Status {
	return slices.DeleteFunc(slices.Clone(all), func(s api.Status) bool { return !wanted(s) })
}

// prefer returns the wanted conversations or, if there are none, all of them.
func prefer(all []api.Status, wanted func(api.Status) bool) []api.Status {
	if slices.ContainsFunc(all, wanted) {
		return filter(all, wanted)
	}
	return all
}

func listChoices(all []api.Status) string {
	var list strings.Builder
	for _, s := range all {
		fmt.Fprintf(&list, "\n  --to %s\t%s\t%s", s.ID, glyph.Inert(nameOf(s)), glyph.Inert(s.Dir))
	}
	return list.String()
}
