package cli

import (
	"errors"
	"fmt"

	"lineup/queue/api"
	"lineup/queue/store"
)

var errNoReceipt = errors.New("no row has ended in this directory: `lineup log --all` shows other directories")

// hasLaterTurn reports whether the agent has had a turn that was not a row since an entry.
func hasLaterTurn(entry api.Entry) bool {
	log, err := store.DefaultDir().Log()
	if err != nil { // it has only just been read
		return false
	}
	for e := range log {
		switch {
		case e.Receipt == entry.Receipt:
			return false
		case e.Event == api.OwnTurn && (e.Dir == entry.Dir || e.BelongsTo(workingDir())):
			return true
		}
	}
	return false
}

// findReceipt returns the log's entry with a receipt. Without a name, that is the last
// one in this directory that is wanted.
func findReceipt(name string, wanted func(api.Entry) bool) (api.Entry, error) {
	entries, err := store.DefaultDir().Log()
	if err != nil {
		return api.Entry{}, err
	}
	dir := workingDir()
	for e := range entries {
		isNamed := name != "" && e.Receipt == name
		isDefault := name == "" && e.Receipt != "" && e.BelongsTo(dir) && wanted(e)
		if isNamed || isDefault {
			return e, nil
		}
	}
	if name == "" {
		return api.Entry{}, errNoReceipt
	}
	return api.Entry{}, fmt.Errorf("there is no receipt %q: `lineup log` lists them", name)
}
