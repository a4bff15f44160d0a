package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"lineup/internal/config"
	"lineup/queue/api"
	"lineup/queue/control"
	"lineup/queue/store"
	"lineup/wrap/agent/profile"
)

func continueCommand() *cli.Command {
	return &cli.Command{
		Name:   "continue",
		Usage:  "Reopen this directory's last conversation and its queue",
		Flags:  []cli.Flag{shellFlag(), configFlag(), findFlag(queueFlags(), "--debug-log")},
		Before: arguments(0, 0),
		Action: continueAgent,
	}
}

func continueAgent(c *cli.Context) error {
	if isRemote(c) || text(c, "dir") != "" || text(c, "agent") != "" {
		return misuse(errors.New("continue cannot be used with --ssh, --via, --dir or --agent"))
	}
	settings, err := config.Load(text(c, "config"))
	if err != nil {
		return exit{misused, err}
	}
	last, err := store.DefaultDir().LastLaunch(workingDir())
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return errors.New("lineup has not run an agent in this directory: start one, as in `lineup claude`")
	case err != nil:
		return err
	case isRunning(last):
		return fmt.Errorf("%s is still running here, as conversation %s: `lineup ps` lists it", last.Agent, last.Conversation)
	case !terminal().Interactive():
		return exit{misused, errNeedsTerminal}
	}
	command, err := commandOf(c, settings.Catalog(), last)
	if err != nil {
		return err
	}
	returnTo(command, last.Worktree)
	if last.Session == "" {
		warn(fmt.Sprintf("the last session of %s is not known, so it starts with the same flags as last time", last.Agent))
	}
	return runSession(c, settings, command, nil)
}

// returnTo sends an agent back to a worktree that it has made, if that still exists. It reports
// whether it has.
func returnTo(command *profile.Command, worktree string) (returns bool) {
	_, err := os.Stat(worktree)
	if err == nil {
		*command, returns = command.ReturningTo(worktree)
	}
	return returns
}

func isRunning(last api.Launch) bool {
	response, err := control.DefaultDirs().Ask(last.Conversation, api.Request{Op: api.Show})
	return err == nil && response.Status.Agent == last.Agent
}

// commandOf also recognises a program that --agent had named.
func commandOf(c *cli.Context, catalog profile.Catalog, last api.Launch) (*profile.Command, error) {
	command, err := recognise(c, catalog, last.Args)
	if err != nil || command.Profile.Name == last.Agent {
		return command, err
	}
	named, err := catalog.Named(last.Agent)
	if err != nil {
		return nil, err
	}
	return new(named.Command(command.Args)), nil
}

// queueToContinue returns the name of the leftover that `lineup continue` restores, if any.
func queueToContinue(c *cli.Context) string {
	if c.Command.Name != "continue" {
		return ""
	}
	last, _ := store.DefaultDir().LastLaunch(workingDir()) // continueAgent has checked it
	if !store.DefaultDir().HasQueue(last.Queue) {
		return ""
	}
	leftovers, _ := store.DefaultDir().Leftovers() // damage to another queue is no obstacle
	if !slices.ContainsFunc(leftovers, func(l api.Leftover) bool { return l.Name == last.Queue }) {
		return ""
	}
	return last.Queue
}
